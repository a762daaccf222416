"""The Figures page, and the page of each figure."""

from dash import html
from dash.development.base_component import Component

from sparsedash.study.exhibit import Exhibit
from sparsedash.study.library import Library
from sparsedash.web.controls import aria
from sparsedash.web.pages.exhibit import exhibit_layout
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen


def _tile(exhibit: Exhibit) -> Component:
    picture = html.Img(src=f"assets/thumbnails/{exhibit.id}.png", alt="", width=440, height=240)
    return route(
        [picture, html.Strong(exhibit.label), html.Span(exhibit.title)], f"figures/{exhibit.id}", className="tile"
    )


def index(library: Library) -> Component:
    intro = (
        "Each is recomputed from the formulas by the engine behind Explore. Open one to change its settings or"
        " export it."
    )
    sections = [
        html.Section([html.H2(heading), html.Div([_tile(exhibit) for exhibit in exhibits], className="tiles")])
        for heading, exhibits in library.sections.items()
    ]
    credits = [html.P(f"Source: {source}.", className="caption") for source in library.sources]
    return html.Div(
        [
            html.H1("Figures and tables"),
            html.P(intro if sections else "This site has no figures."),
            *sections,
            *credits,
        ],
        className="document wide",
    )


def neighbours(library: Library, exhibit: Exhibit) -> Component:
    order = list(library.exhibits.values())
    place = order.index(exhibit)
    before = [
        route("← Previous", f"figures/{other.id}", title=other.title) for other in order[max(place - 1, 0) : place]
    ]
    after = [route("Next →", f"figures/{other.id}", title=other.title) for other in order[place + 1 : place + 2]]
    return html.Nav([*before, *after], className="neighbours", **aria(label="Other figures"))


def layout(library: Library, screen: Screen) -> Component:
    return exhibit_layout(screen, [neighbours(library, screen.exhibit)], [])
