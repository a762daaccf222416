"""The Method page. It alone loads MathJax, which `dcc.Markdown` fetches from this server on demand."""

from collections.abc import Sequence
from importlib.resources import files

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.catalogue.departures import FROM_SLIDES, FROM_THESIS, Departure
from sparsedash.catalogue.index import SOURCES
from sparsedash.experiments.settings import methods
from sparsedash.web import panels
from sparsedash.web.content import table
from sparsedash.web.screen import Screen


def _text(name: str) -> Component:
    return dcc.Markdown((files("sparsedash.catalogue") / name).read_text(encoding="utf-8"), mathjax=True)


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
    parts = [
        html.H1("Method"),
        html.P("What is computed, and how. Equation numbers are those of the thesis."),
        panels.card("diagram", tools=[panels.status_bar()]),
        _text("thesis.md"),
        html.H2("Where we depart from the printed text"),
        html.P("Recomputing a thesis turns up small slips and unstated choices. Each link draws the evidence live."),
        _departures(FROM_THESIS),
        _text("slides.md"),
        html.H2("Where we depart from the slides"),
        _departures(FROM_SLIDES),
        html.H2("Every solver and bound"),
        html.Div(table(listed), className="table prose", tabIndex=0),
        html.H2("Sources"),
        *(html.P(f"{source}.") for source in SOURCES),
    ]
    return html.Div(parts, className="document")
