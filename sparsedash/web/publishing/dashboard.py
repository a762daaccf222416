"""The dashboard as a static site: Explore on a coarse grid, every figure, the claims, the lessons and Method."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import ClaimFigure
from sparsedash.study.library import Library
from sparsedash.web import glossary, panels
from sparsedash.web.controls import aria
from sparsedash.web.pages import figures, lessons, method
from sparsedash.web.panels import route
from sparsedash.web.publishing.site import SCRIPTS, Site
from sparsedash.web.reader.figures import alone, in_flow
from sparsedash.web.reader.page import asset_files, page
from sparsedash.web.reader.text import markdown
from sparsedash.web.shell import DESCRIPTION, tab_title
from sparsedash.web.static import ASSETS

EXPLORE_STOPS: Mapping[str, tuple[float, ...]] = {
    "snr": tuple(range(-10, 41, 5)),
    "N": (50, 100, 200),
    "M": (15, 25, 35, 50),
    "L": (2, 5, 10),
    "b": (1e-6, 1e-3, 0.1),
}
_MENU = {"": "Explore", "figures": "Figures", "claims": "Claims", "lessons": "Lessons", "method": "Method"}


@dataclass(frozen=True)
class _Page:
    address: str
    """As on the live site."""
    name: str
    body: Any = None
    exhibit: Exhibit | None = None
    """With no `body`, it fills the page, amid the components in `around`."""
    around: Mapping[str, Any] = field(default_factory=dict)

    @property
    def root(self) -> str:
        return "../" * len(self.address.split("/")) if self.address else ""


def _file(address: str) -> str:
    """The page's file name, since a link to a folder does not open its index.html from disk."""
    place, mark, anchor = address.removeprefix("./").replace("?claim=", "claims/").partition("#")
    return f"{place}/index.html".lstrip("/") + mark + anchor


def _relinked(content: Any, root: str) -> Any:
    """Makes links and images relative to the page, since the live site gives them from its root."""
    if isinstance(content, list):
        return [_relinked(each, root) for each in content]
    if isinstance(content, Component):
        part: Any = content
        if hasattr(part, "data-route"):
            part.href = root + _file(part.href)
        if hasattr(part, "src"):
            part.src = root + part.src
        else:
            part.children = _relinked(part.children, root)
    return content


def _explore(library: Library, stops: Mapping[str, tuple[float, ...]]) -> _Page:
    explore = replace(library.explore, sliders=stops)
    about = "These states were computed ahead. To choose any other setting, run the dashboard: sparsedash serve."
    links = [route("Check the claims", "claims"), route("Method and sources", "method")]
    around = {
        "lead": [html.H1(explore.title, id="question"), panels.finding()],
        "in_rail": [html.Div(links, className="links"), html.P(about, className="caption")],
    }
    return _Page("", "", exhibit=explore, around=around)


def _claims(library: Library) -> Iterator[_Page]:
    shown = {f"claims/{claim.key}": ClaimFigure.of(claim) for claim in library.claims}

    def listed(wanted: bool) -> Component:
        items = [html.Li(route(figure.title, to)) for to, figure in shown.items() if figure.claim.listed == wanted]
        return html.Ol(items, className="lessons")

    intro = "Questions that a committee will ask. Each is answered from the charts that it opens."
    listing = [html.H1("Claims"), html.P(intro), listed(True), html.H2("On the printed text"), listed(False)]
    yield _Page("claims", "Claims", html.Div(listing, className="document"))
    for address, figure in shown.items():
        alike = {to: other for to, other in shown.items() if other.claim.listed == figure.claim.listed}
        links = [
            route(other.title, to, **(aria(current="page") if to == address else {})) for to, other in alike.items()
        ]
        around = {
            "lead": [html.H1(figure.title, id="question"), panels.finding()],
            "in_rail": html.Nav(
                [*links, route("All claims", "claims")], className="links", **aria(label="Other claims")
            ),
        }
        yield _Page(address, figure.title, exhibit=figure, around=around)


def _method(library: Library) -> _Page:
    def text(source: str) -> Markup:
        return Markup('<div class="text">{}</div>').format(markdown(source, "../"))

    figure = library.method_figure
    diagram = html.Div(in_flow(figure, root="../"), className="study") if figure else None
    return _Page("method", "Method", method.document(library, diagram, text), figure)


def _pages(library: Library, stops: Mapping[str, tuple[float, ...]]) -> Iterator[_Page]:
    yield _explore(library, stops)
    yield _Page("figures", "Figures", figures.index(library))
    for key, exhibit in library.exhibits.items():
        around = {"beside_title": figures.neighbours(library, exhibit)}
        yield _Page(f"figures/{key}", exhibit.name_at({}), exhibit=exhibit, around=around)
    yield from _claims(library)
    yield _Page("lessons", "Lessons", lessons.index(library))
    for lesson in library.lessons:
        around = {"beside_title": lessons.following(library, lesson), "in_rail": lessons.answer(lesson)}
        yield _Page(f"lessons/{lesson.id}", lesson.name_at({}), exhibit=lesson, around=around)
    yield _method(library)


def _document(each: _Page) -> str:
    body = _relinked(each.body, each.root)
    if body is None and each.exhibit:
        around = {**each.around, "under_rail": glossary.in_rail()}
        body = alone(each.exhibit, **{name: _relinked(part, each.root) for name, part in around.items()})
    return page(
        tab_title(each.name),
        [body, _relinked(glossary.index(), each.root) if each.exhibit else None],
        each.root,
        {_file(address): name for address, name in _MENU.items()},
        SCRIPTS if each.exhibit else (),
        current=_file(each.address.partition("/")[0]),
        description=(each.exhibit and each.exhibit.caption) or DESCRIPTION,
    )


def dashboard_site(library: Library, stops: Mapping[str, tuple[float, ...]] = EXPLORE_STOPS) -> Site:
    """`stops` are those of Explore's sliders."""
    pages = list(_pages(library, stops))
    documents = {_file(each.address): _document(each) for each in pages}
    files = {name: file for document in documents.values() for name, file in asset_files(document).items()}
    files |= {f"assets/thumbnails/{key}.png": ASSETS / "thumbnails" / f"{key}.png" for key in library.exhibits}
    return Site(documents, list(dict.fromkeys(each.exhibit for each in pages if each.exhibit)), files)
