"""The Method page. It alone loads MathJax, which `dcc.Markdown` fetches from this server on demand."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.experiment.settings import methods
from sparsedash.study.claim import Departure
from sparsedash.study.library import Library, Topic
from sparsedash.web import glossary, panels
from sparsedash.web.content import departure, table
from sparsedash.web.controls import aria
from sparsedash.web.screen import Screen


def _anchor(heading: str) -> str:
    return "-".join(re.findall(r"\w+", heading.lower()))


def _departures(rows: Sequence[Departure]) -> Component:
    cards = [departure(row, panels.route("See the evidence", row.evidence)) for row in rows]
    return html.Div(cards, className="departures")


def _topic(topic: Topic, text: Callable[[str], Any]) -> list[Component]:
    parts = [text(topic.markdown)] if topic.markdown else []
    return [*parts, _departures(topic.departures)] if topic.departures else parts


def layout(library: Library, screen: Screen | None = None) -> Component:
    figure = panels.card(screen.view.panel_names[0], tools=[panels.status_bar()]) if screen else None
    return document(library, figure, partial(dcc.Markdown, mathjax=True))


def document(library: Library, figure: Component | None, text: Callable[[str], Any]) -> Component:
    """`text` sets Markdown."""
    listed = [{"Key": m.key, "Name": m.label, "What it is": m.summary} for m in methods().values() if m.listed]
    sections: dict[str, list[Component]] = {
        **{topic.heading: _topic(topic, text) for topic in library.method},
        "Glossary": [glossary.definitions()],
        "Every solver and bound": [html.Div(table(listed), className="table prose", tabIndex=0)],
    }
    if library.sources:
        sections["Sources"] = [html.P(f"{source}.") for source in library.sources]
    contents = [html.Li(panels.route(heading, f"method#{_anchor(heading)}")) for heading in sections]
    parts = [
        html.H1("Method"),
        html.P(f"What is computed, and how. {library.method_note}".strip()),
        html.Nav(html.Ol(contents), className="contents", **aria(label="Contents")),
        *([] if figure is None else [figure]),
        *(html.Section([html.H2(heading), *body], id=_anchor(heading)) for heading, body in sections.items()),
    ]
    return html.Div(parts, className="document")
