"""Turns a view's drawing into what the browser puts on the page, by element id."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from sparsedash.io.tables import Rows, as_cells
from sparsedash.study.claim import Departure
from sparsedash.study.explore import Explore
from sparsedash.study.views.base import Drawing
from sparsedash.study.views.pinned import pin_text
from sparsedash.study.views.sweeps import SweepView, as_shown
from sparsedash.web.controls import button
from sparsedash.web.links import write_link
from sparsedash.web.screen import Screen
from sparsedash.web.shell import tab_title


def table(rows: Rows) -> Component:
    names, *lines = as_cells(rows)
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in names]))
    return html.Table([head, html.Tbody([html.Tr([html.Td(cell) for cell in line]) for line in lines])])


def departure(row: Departure, evidence: Component | None) -> Component:
    parts = [
        html.H3(row.where),
        html.P([html.Span("Printed"), row.printed]),
        html.P([html.Span("Used here"), row.used]),
        html.P([row.why, " ", evidence]),
    ]
    return html.Div(parts, className="departure")


def explore_link(screen: Screen) -> str:
    explore = Explore()
    known = explore.parameters()
    given = {name: value for name, value in as_shown(screen.view.settings).items() if name in known}
    return write_link(explore.complete(given | dict(screen.exhibit.explore or {})), explore)


def wording(screen: Screen) -> dict[str, Any]:
    """What is said of an exhibit at these settings, by element id."""
    exhibit, settings = screen.exhibit, screen.view.settings
    groups = [
        html.Div([html.H2(heading), html.P("; ".join(items) + ".", className="caption")], className="provenance")
        for heading, items in exhibit.provenance(settings).items()
    ]
    return {"heading": exhibit.title_at(settings), "explanation": exhibit.caption_at(settings), "provenance": groups}


def present(screen: Screen, drawing: Drawing) -> dict[str, Any]:
    settings = screen.view.settings
    content: dict[str, Any] = {f"{name}-title": panel.title for name, panel in drawing.panels.items()}
    content |= {f"{name}-table": table(panel.table()) for name, panel in drawing.panels.items() if not panel.chart}
    if drawing.finding is not None:
        remarks: list[Component] = [html.P(remark) for remark in drawing.remarks]
        remarks += [button(label, "set", value=query) for label, query in drawing.offers.items()]
        content |= {"finding": drawing.finding, "evidence": drawing.evidence, "remarks": remarks}
    if isinstance(screen.exhibit, Explore):
        content["question"] = screen.exhibit.question_at(settings)
        targets = {"pin": pin_text(settings)}
    else:
        content |= wording(screen)
        targets = {} if screen.exhibit.explore is None else {"explore": explore_link(screen)}
        modified = content["heading"] != screen.exhibit.title
        targets["title"] = tab_title(screen.exhibit.name_at(settings)) if modified else ""
    return {
        "has_trials": isinstance(screen.view, SweepView) and bool(screen.view.sweep.trials),
        "charts": {f"{name}-chart": panel.chart for name, panel in drawing.panels.items() if panel.chart},
        "content": content,
        "pending": drawing.pending,
        "tops": drawing.tops,
        "targets": targets,
    }
