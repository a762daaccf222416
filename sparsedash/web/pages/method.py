"""The Method page. It alone loads MathJax, which `dcc.Markdown` fetches from this server on demand."""

import re
from collections.abc import Sequence
from importlib.resources import files

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.experiment.settings import methods
from sparsedash.study.catalogue.departures import FROM_SLIDES, FROM_THESIS, Departure
from sparsedash.study.catalogue.index import SOURCES
from sparsedash.web import panels
from sparsedash.web.content import table
from sparsedash.web.controls import aria
from sparsedash.web.screen import Screen


def _sections(name: str) -> dict[str, list[Component]]:
    """The parts of a Markdown file, by their headings."""
    text = (files("sparsedash.study.catalogue") / name).read_text(encoding="utf-8")
    parts = (part.partition("\n") for part in re.split(r"^## ", text, flags=re.MULTILINE)[1:])
    return {heading: [dcc.Markdown(body, mathjax=True)] for heading, _, body in parts}


def _anchor(heading: str) -> str:
    return "-".join(re.findall(r"\w+", heading.lower()))


def _departures(rows: Sequence[Departure]) -> Component:
    return html.Div(
        [
            html.Div(
                [
                    html.H3(row.where),
                    html.P([html.Span("Printed"), row.printed]),
                    html.P([html.Span("Used here"), row.used]),
                    html.P([row.why, " ", panels.route("See the evidence", row.evidence)]),
                ],
                className="departure",
            )
            for row in rows
        ],
        className="departures",
    )


def layout(screen: Screen) -> Component:
    listed = [{"Key": m.key, "Name": m.label, "What it is": m.summary} for m in methods().values() if m.listed]
    sections: dict[str, list[Component]] = {
        **_sections("thesis.md"),
        "Where we depart from the printed text": [
            html.P(
                "Recomputing a thesis turns up small slips and unstated choices. Each link draws the evidence live."
            ),
            _departures(FROM_THESIS),
        ],
        **_sections("slides.md"),
        "Where we depart from the slides": [_departures(FROM_SLIDES)],
        "Every solver and bound": [html.Div(table(listed), className="table prose", tabIndex=0)],
        "Sources": [html.P(f"{source}.") for source in SOURCES],
    }
    contents = [html.Li(panels.route(heading, f"method#{_anchor(heading)}")) for heading in sections]
    parts = [
        html.H1("Method"),
        html.P("What is computed, and how. Equation numbers are those of the thesis."),
        html.Nav(html.Ol(contents), className="contents", **aria(label="Contents")),
        panels.card("diagram", tools=[panels.status_bar()]),
        *(html.Section([html.H2(heading), *body], id=_anchor(heading)) for heading, body in sections.items()),
    ]
    return html.Div(parts, className="document")
