"""The layout that figures, lessons and a visitor's data share: a heading, a rail of controls, and the panels."""

from dash import html
from dash.development.base_component import Component

from sparsedash.params import Number
from sparsedash.web import glossary, panels
from sparsedash.web.content import wording
from sparsedash.web.controls import aria, button, field, slider_group
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen

_TYPED = ("seed", "trials", "noise_var")
"""Numbers that get a box and no slider."""


def _rail(screen: Screen, notes: list[Component]) -> Component:
    exhibit, settings, known = screen.exhibit, screen.view.settings, screen.exhibit.parameters()
    offered = [known[name] for name in (*(exhibit.controls or known), *screen.view.controls)]
    sliders = [p for p in offered if isinstance(p, Number) and p.name not in _TYPED]
    more: list[Component] = [html.Div([field(p, settings) for p in offered if p not in sliders], className="folded")]
    more += [button(label, "set", value=query, className="shortcut") for label, query in exhibit.shortcuts.items()]
    if exhibit.links:
        more.append(html.Div([route(label, to) for label, to in exhibit.links.items()], className="links"))
    more += notes
    if offered:
        more.append(button("Reset", "load", value="", className="quiet"))
    more.append(glossary.in_rail())
    parts = [*([slider_group(sliders, settings)] if sliders else []), html.Div(more, className="more")]
    return html.Aside(parts, className="rail", **aria(label="Settings"))


def exhibit_layout(screen: Screen, beside_title: list[Component], in_rail: list[Component]) -> Component:
    exhibit, view, words = screen.exhibit, screen.view, wording(screen)
    explore = [] if exhibit.explore is None else [route("Open in Explore", "", id="explore", className="button")]
    heading = html.H1([html.Strong(exhibit.label), " ", html.Span(words["heading"], id="heading")])
    caption = html.P(words["explanation"], id="explanation", className="explanation")
    lead = html.Div([html.Div([heading, *beside_title], className="bar"), caption], className="lead")
    first, *others = view.panel_names
    tools = [panels.status_bar(), *explore]
    main = panels.card(
        first, panels.finding(), *panels.evidence(), is_table=first in view.tables, is_main=True, tools=tools
    )
    lower = [html.Div([panels.card(name, is_table=name in view.tables) for name in others], className="lower")]
    notes = in_rail or [html.Div(words["provenance"], id="provenance")]
    rail = [_rail(screen, notes)] if exhibit.parameters() or exhibit.links else []
    return html.Div([lead, *rail, main, *(lower if others else [])], className="explore figure")
