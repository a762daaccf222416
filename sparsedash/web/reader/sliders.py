"""Sliders that stop at a figure's listed values. `assets/reader/sliders.js` moves them."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from dash import html
from dash.development.base_component import Component
from markupsafe import Markup

from sparsedash.charts.text import power_of_ten, text_width, unit_suffix, with_minus
from sparsedash.params import Choice, Number, Parameter, spell
from sparsedash.study.exhibit import Exhibit
from sparsedash.web.controls import aria, chip, data

_MOST_WITHOUT_CHIPS = 3
"""A phone has room for this many sliders under a chart. Of more, it shows one at a time."""
_MOST_DOTS = 21
_TRACK_PIXELS, _THUMB_PIXELS, _LABEL_PIXELS = 170, 18, 11
"""At the narrowest."""


def _shown(parameter: Parameter, value: Any) -> str:
    if isinstance(parameter, Choice):
        return parameter.options["none" if value is None else value]
    is_extreme = value and not 0.01 <= abs(value) < 1e5
    return power_of_ten(value) if is_extreme and float(f"{value:.2e}") == value else with_minus(spell(value))


def _fit(texts: Sequence[str]) -> bool:
    """Whether labels fit, evenly spaced along the track. Those at its ends lie wholly within it."""
    reach = [text_width(text, _LABEL_PIXELS) / 2 for text in texts]
    reach[0], reach[-1] = (max(end, 2 * end - _THUMB_PIXELS / 2) for end in (reach[0], reach[-1]))
    return all(left + right + 3 <= _TRACK_PIXELS / (len(texts) - 1) for left, right in pairwise(reach))


def _labelled(texts: Sequence[str]) -> range:
    """The stops that get a label: as many as fit, evenly spaced from end to end."""
    gaps = len(texts) - 1
    strides = (stride for stride in range(1, gaps + 1) if gaps % stride == 0 and _fit(texts[::stride]))
    return range(0, gaps + 1, stride) if (stride := next(strides, 0)) else range(0)


def _slider(parameter: Parameter, stops: Sequence[Any], start: Any, is_chosen: bool) -> Component:
    values = ["none" if stop is None else spell(stop) for stop in stops]
    texts = [_shown(parameter, stop) for stop in stops]
    unit = unit_suffix(parameter.unit) if isinstance(parameter, Number) else ""
    place, labelled = list(stops).index(start), _labelled(texts)
    dot = "·" if len(stops) <= _MOST_DOTS else ""
    marks = [
        html.Span(html.Span(text if at in labelled else dot), **data(text=text + unit)) for at, text in enumerate(texts)
    ]
    # Without autocomplete="off", Firefox would put the thumb back where it was before a reload.
    thumb = Markup(
        '<input type="range" role="slider" min="0" max="{}" value="{}" aria-label="{}" aria-valuetext="{}"'
        ' autocomplete="off">'
    ).format(len(stops) - 1, place, parameter.label, texts[place] + unit)
    return html.Div(
        [
            html.Label(parameter.label, title=parameter.help, **aria(hidden="true")),
            html.Span(texts[place] + unit, className="value", **aria(hidden="true")),
            html.Div([thumb, html.Div(marks, className="stops", **aria(hidden="true"))], className="track"),
        ],
        id=f"control-{parameter.name}",
        className="slider chosen" if is_chosen else "slider",
        **data(setting=parameter.name, stops=json.dumps(values), start=values[place]),
    )


def sliders(exhibit: Exhibit) -> Component | None:
    if not exhibit.sliders:
        return None
    known, start, first = exhibit.parameters(), exhibit.complete({}), next(iter(exhibit.sliders))
    parts = [_slider(known[name], stops, start[name], name == first) for name, stops in exhibit.sliders.items()]
    if len(parts) > _MOST_WITHOUT_CHIPS:
        chips = [chip(known[name], **aria(pressed=str(name == first).lower())) for name in exhibit.sliders]
        parts.insert(0, html.Div(chips, className="chips"))
    return html.Div(parts, className="sliders")
