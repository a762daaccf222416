"""The Figures page, and the page of each figure."""

from dash import html
from dash.development.base_component import Component

from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.catalogue.index import EXHIBITS, SECTIONS, SOURCES
from sparsedash.params import Number
from sparsedash.web import panels
from sparsedash.web.controls import aria, button, field, slider_group
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen

_TYPED = ("seed", "trials", "noise_var")


def _tile(exhibit: Exhibit) -> Component:
    picture = html.Img(src=f"assets/thumbnails/{exhibit.id}.png", alt="", width=440, height=240)
    return route(
        [picture, html.Strong(exhibit.label), html.Span(exhibit.title)], f"figures/{exhibit.id}", className="tile"
    )


def index() -> Component:
    intro = (
        "Each is recomputed from the formulas by the engine behind Explore. Open one to change its settings or"
        " export it."
    )
    sections = [
        html.Section([html.H2(heading), html.Div([_tile(exhibit) for exhibit in exhibits], className="tiles")])
        for heading, exhibits in SECTIONS.items()
    ]
    credits = [html.P(f"Source: {source}.", className="caption") for source in SOURCES]
    return html.Div([html.H1("Figures and tables"), html.P(intro), *sections, *credits], className="document wide")


def _neighbours(exhibit: Exhibit) -> Component:
    order = list(EXHIBITS.values())
    place = order.index(exhibit)
    before = [
        route("← Previous", f"figures/{other.id}", title=other.title) for other in order[max(place - 1, 0) : place]
    ]
    after = [route("Next →", f"figures/{other.id}", title=other.title) for other in order[place + 1 : place + 2]]
    return html.Nav([*before, *after], className="neighbours", **aria(label="Other figures"))


def _rail(screen: Screen, extras: list[Component]) -> Component:
    exhibit, settings, known = screen.exhibit, screen.view.settings, screen.exhibit.parameters()
    offered = [known[name] for name in (*(exhibit.controls or known), *screen.view.controls)]
    sliders = [p for p in offered if isinstance(p, Number) and p.name not in _TYPED]
    more: list[Component] = [html.Div([field(p, settings) for p in offered if p not in sliders], className="folded")]
    more += [button(label, "set", value=query, className="shortcut") for label, query in exhibit.shortcuts.items()]
    more += (
        [html.Div([route(label, to) for label, to in exhibit.links.items()], className="links")]
        if exhibit.links
        else []
    )
    more += extras
    for heading, items in ({} if extras else exhibit.provenance()).items():
        more.append(
            html.Div([html.H2(heading), html.P("; ".join(items) + ".", className="caption")], className="provenance")
        )
    more += [button("Reset", "load", value="", className="quiet")] if offered else []
    parts = [*([slider_group(sliders, settings)] if sliders else []), html.Div(more, className="more")]
    return html.Aside(parts, className="rail", **aria(label="Settings"))


def layout(screen: Screen) -> Component:
    return exhibit_layout(screen, [_neighbours(screen.exhibit)], [])


def exhibit_layout(screen: Screen, beside_title: list[Component], in_rail: list[Component]) -> Component:
    exhibit, view = screen.exhibit, screen.view
    explore = [] if exhibit.explore is None else [route("Open in Explore", "", id="explore", className="button")]
    heading = html.Div([html.H1([html.Strong(exhibit.label), f" {exhibit.title}"]), *beside_title], className="bar")
    lead = html.Div([heading, html.P(exhibit.caption, className="explanation")], className="lead")
    first, *others = (*view.charts, *view.tables)
    tools = [panels.status_bar(), *explore]
    main = panels.card(first, panels.finding(), *panels.evidence(), is_table=first in view.tables, tools=tools)
    main.className = "card main-card"  # type: ignore[attr-defined]
    lower = [html.Div([panels.card(name, is_table=name in view.tables) for name in others], className="lower")]
    rail = [_rail(screen, in_rail)] if exhibit.parameters() or exhibit.links else []
    return html.Div([lead, *rail, main, *(lower if others else [])], className="explore figure")
