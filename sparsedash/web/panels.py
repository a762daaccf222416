"""The pieces that live pages are made of. The scripts in `assets/` fill them in."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from sparsedash.web.controls import aria, button, data

LIVE = data(live="")
"""Marks what dims while it is out of date."""
TERMS = data(terms="")
"""Marks plain text whose terms link to the glossary."""


def route(children: Any, address: str, **more: Any) -> Component:
    """A link within the site, followed without reloading. `address` is relative to the site's root."""
    return html.A(children, href=address or "./", **data(route=""), **more)


def chart(name: str) -> Component:
    return html.Div(id=f"{name}-chart", className="chart", role="group", **aria(labelledby=f"{name}-title"), **LIVE)


def title(name: str, **more: Any) -> Component:
    return html.H2("\N{NO-BREAK SPACE}", id=f"{name}-title", **LIVE, **more)


def export_button(name: str) -> Component:
    return button(
        "Export",
        "export",
        value=name,
        className="quiet export",
        title="Files, and the numbers as a table",
        **aria(describedby=f"{name}-title"),
    )


def card(
    name: str,
    *below: Component,
    is_table: bool = False,
    is_main: bool = False,
    tools: Sequence[Component] = (),
    **more: Any,
) -> Component:
    body = html.Div(id=f"{name}-table", className="table", tabIndex=0, **LIVE) if is_table else chart(name)
    bar = html.Div([title(name, **({} if is_main else TERMS)), *tools, export_button(name)], className="bar")
    return html.Section([bar, body, *below], className="card main-card" if is_main else "card", **more)


def evidence() -> list[Component]:
    return [
        html.P(id="evidence", className="caption", **LIVE, **TERMS),
        html.Div(id="remarks", className="remarks", **LIVE),
    ]


def finding() -> Component:
    return html.P(id="finding", className="finding", **LIVE, **TERMS)


def status_bar() -> Component:
    parts = [
        html.Span(id="status-text", className="status-text", role="status"),
        button("Run", "run", id="run", className="primary run"),
        button("Stop", "stop", id="stop", className="stop"),
        html.Div(id="progress", className="progress"),
    ]
    return html.Div(parts, id="status", className="status", **data(state="running"))
