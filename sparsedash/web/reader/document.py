"""A whole study as one page."""

import re
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from dash import html
from markupsafe import Markup

from sparsedash.params import quote
from sparsedash.study.claim import Departure
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.lesson import Lesson
from sparsedash.study.record import Study, Text
from sparsedash.version import __version__
from sparsedash.web.content import departure
from sparsedash.web.controls import aria
from sparsedash.web.reader.figures import in_flow
from sparsedash.web.reader.images import image_files
from sparsedash.web.reader.markup import markup
from sparsedash.web.reader.mistakes import mistake_at
from sparsedash.web.reader.page import asset_files, page
from sparsedash.web.reader.text import inline, markdown, plain

_FEWEST_IN_CONTENTS = 4


def _taken_ids(study: Study) -> dict[str, Markup | None]:
    """Those that a heading such as "Notes" must not take. A figure that has one of the page's own is a mistake."""
    own = [*re.findall(r' id="([^"]+)"', page("", "", menu={"": ""})), "present", "mistake"]
    if clash := next((name for name in study.exhibits if name in own), None):
        cause = f"the page itself uses the id {quote(clash)}; choose another"
        raise mistake_at(study, rf"\bid\s*=\s*.{clash}\b", cause)
    return dict.fromkeys([*own, *study.exhibits])


def _contents(anchors: dict[str, Markup | None]) -> Any:
    items = [html.Li(html.A(words, href=f"#{anchor}")) for anchor, words in anchors.items() if words]
    if len(items) < _FEWEST_IN_CONTENTS:
        return None
    sections = html.Nav(html.Ol(items), **aria(label="Contents"))
    return html.Details([html.Summary("Contents"), sections], className="contents fold")


def _part(part: Any, root: str, anchors: dict[str, Markup | None]) -> Any:
    if isinstance(part, Text):
        return html.Div(markdown(part.markdown, root, anchors), className="text")
    if isinstance(part, Departure):
        shown = part.evidence.removeprefix("?claim=").removeprefix("figures/")
        link = html.A("See the evidence", href=f"#{shown}") if shown in anchors else None
        return html.Div(departure(Departure(*(inline(words, root) for words in astuple(part))), link), className="text")
    if isinstance(part, Lesson):
        answer = html.Details([html.Summary("Show the answer"), markdown(part.answer, root)], className="fold answer")
        return in_flow(part, root=root, below=answer)
    assert isinstance(part, Exhibit)
    return in_flow(part, root=root)


def study_body(study: Study, root: str = "") -> Markup:
    """Each figure's address in the source of frames is its id."""
    anchors = _taken_ids(study)
    parts = [_part(part, root, anchors) for part in study.parts]
    author = study.header.get("author")
    top = [html.H1(inline(study.title, root)), html.P(author, className="byline") if author else None]
    footer = html.Footer(f"Made with sparsedash {__version__}.", className="caption")
    return markup(html.Article([*top, _contents(anchors), *parts, footer], className="study"))


def study_page(study: Study, scripts: Sequence[str], root: str = "", above: Any = None, **more: Any) -> str:
    """The HTML document. `scripts`, `root` and `more` are as for `page`, and `above` comes before the title."""
    description = study.header.get("description", "")
    return page(
        plain(study.title), [above, study_body(study, root)], root, scripts=scripts, description=description, **more
    )


def study_files(study: Study, document: str) -> dict[str, Path]:
    """What a document from `study_page` needs, by address from the site's root, apart from its `scripts`."""
    return asset_files(document) | image_files(study)
