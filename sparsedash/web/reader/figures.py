"""A figure's place in a page. `assets/reader/figures.js` fills it with frames."""

from collections.abc import Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from sparsedash.study.exhibit import Exhibit
from sparsedash.web import panels
from sparsedash.web.controls import aria, button, data
from sparsedash.web.reader.markup import markup
from sparsedash.web.reader.sliders import sliders
from sparsedash.web.reader.text import inline, markdown, plain


def _panels(exhibit: Exhibit) -> dict[str, bool]:
    """Whether each panel is a table. A choice can change the panels, so there is a place for those of each."""
    start = exhibit.complete({})
    choices = [{name: stop} for name, stops in exhibit.sliders.items() for stop in stops if isinstance(stop, str)]
    views = [exhibit.open(start), *(exhibit.open(exhibit.complete(choice)) for choice in choices)]
    return {name: name in view.tables for view in views for name in view.panel_names}


def _cards(exhibit: Exhibit, *below: Component, tools: Sequence[Any] = ()) -> tuple[Component, Component | None]:
    """The main card, and the row of lower ones."""
    (first, is_table), *others = _panels(exhibit).items()
    main = panels.card(first, *below, is_table=is_table, is_main=True, tools=[panels.status_bar(), *tools])
    lower = [panels.card(name, is_table=is_table) for name, is_table in others]
    return main, html.Div(lower, className="lower") if lower else None


def _marks(exhibit: Exhibit, path: str | None) -> dict[str, Any]:
    return {"tabIndex": -1, **data(figure=exhibit.id if path is None else path, label=exhibit.label)}


def in_flow(exhibit: Exhibit, path: str | None = None, root: str = "", below: Any = None) -> Markup:
    """A figure among text, in an element of class `study`. Its anchor is its id.

    `path` is its address in the source of frames, by default its id. `below` follows the caption.
    """
    main, lower = _cards(exhibit)
    # A frame's words follow the sliders, but are plain text. Those with marks or mathematics stay as they were written.
    title: Any = inline(exhibit.title, root)
    if plain(exhibit.title) == exhibit.title:
        title = html.Span(exhibit.title, id="heading")
    words: Any = markdown(exhibit.caption, root)
    if exhibit.caption and plain(exhibit.caption) == exhibit.caption:
        words = html.P(exhibit.caption, id="explanation")
    name = html.P([html.Strong(exhibit.label), " ", title], id="name", className="name")
    turning = [button("Previous", "turn", value="-1"), button("Next", "turn", value="1"), button("Leave", "present")]
    tools = [
        button(label, label.lower(), className="quiet", **aria(describedby="name")) for label in ("Present", "Share")
    ]
    parts = [
        html.Div([name, html.Div(turning, className="turning"), *tools], className="lead"),
        main,
        sliders(exhibit),
        html.Div([panels.finding(), *panels.evidence()], className="words"),
        lower,
        html.Figcaption([words, below]) if exhibit.caption or below else None,
    ]
    marks = _marks(exhibit, path) | aria(labelledby=f"{exhibit.id}--name")
    return markup(html.Figure(markup(parts, f"{exhibit.id}--"), id=exhibit.id, className="inline", **marks))


def alone(
    exhibit: Exhibit,
    path: str | None = None,
    *,
    lead: Any = None,
    beside_title: Any = None,
    in_rail: Any = None,
    under_rail: Any = None,
) -> Markup:
    """A figure that fills the page, in the dashboard's grid and with its ids, such as `mse-chart`.

    `path` is its address in the source of frames, by default its id. The others are components or Markup: `lead` takes
    the place of the heading and caption, and `in_rail` that of the provenance. `under_rail` ends the rail. Any element
    with the id of some content of a frame is filled with it. If `lead` has the finding, the main card does not.
    """
    if lead is None:
        heading = html.H1([html.Strong(exhibit.label), " ", html.Span(exhibit.title, id="heading")])
        caption = html.P(exhibit.caption, id="explanation", className="explanation")
        lead = [html.Div([heading, markup(beside_title, "")], className="bar"), caption]
    lead = markup(lead, "")
    finds_first = 'data-part="finding"' in lead
    main, lower = _cards(exhibit, *([] if finds_first else [panels.finding()]), *panels.evidence())
    more: list[Any] = [html.Div(id="provenance") if in_rail is None else markup(in_rail, "")]
    more += [button("Reset", "reset", className="quiet")] * bool(exhibit.sliders) + [under_rail]
    rail = html.Aside([sliders(exhibit), html.Div(more, className="more")], className="rail", **aria(label="Settings"))
    has_rail = exhibit.sliders or in_rail or exhibit.provenance()
    parts = markup([html.Div(lead, className="lead"), rail if has_rail else None, main, lower], "")
    layout = "explore" if finds_first else "explore figure"
    return markup(html.Div(parts, id=exhibit.id, className=layout, **_marks(exhibit, path)))
