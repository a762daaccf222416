"""Widgets, built from parameter records. `assets/controls.js` finds them by their `data-setting`."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.charts.text import SYMBOLS, with_minus
from sparsedash.params import Choice, Choices, Number, Parameter, Values, spell
from sparsedash.web.links import CEILINGS


def data(**attributes: object) -> dict[str, Any]:
    return {f"data-{name}": str(value) for name, value in attributes.items()}


def when(condition: str) -> dict[str, Any]:
    """Shows an element only while settings have one of some values: "view=curves,draw&model=sparse". "|" is or."""
    return data(when=condition) if condition else {}


def both(*conditions: str) -> str:
    """The condition that holds when all of these do. An empty one always holds."""
    return "|".join(map("&".join, product(*(condition.split("|") for condition in conditions if condition))))


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def _box(parameter: Parameter, value: Any, key: str) -> Component:
    return dcc.Input(
        id=f"box-{key}",
        type="text",
        value="" if value is None else spell(value),
        placeholder="auto" if parameter.default is None else None,
        autoComplete="off",
        className="box",
    )


def _label(parameter: Parameter, key: str) -> Component:
    return html.Label(parameter.label, htmlFor=f"box-{key}", title=parameter.help)


def slider(parameter: Number, settings: Values, **more: Any) -> Component:
    name = parameter.name
    low, high = parameter.page_limits or parameter.limits
    high = settings[CEILINGS[name]] if name in CEILINGS else high
    place = math.log10 if parameter.log else float
    track = dcc.Slider(
        id={"slider": name},
        min=place(low),
        max=place(high),
        step=parameter.step,
        value=place(settings[name]),
        marks=None,
        updatemode="drag",
        allow_direct_input=False,
    )
    ends = [
        html.Span(with_minus(spell(low))),
        html.Span(id=f"share-{name}"),
        html.Span(spell(high), id=f"top-{name}"),
    ]
    return html.Div(
        [
            _label(parameter, name),
            html.Span(parameter.unit, className="unit"),
            _box(parameter, settings[name], name),
            track,
            html.Div(ends, className="ends", **aria(hidden="true")),
        ],
        id=f"control-{name}",
        className="slider",
        **more,
        **data(
            setting=name,
            log=int(parameter.log),
            low=low,
            step=parameter.step,
            ceiling=CEILINGS.get(name, ""),
            high=(parameter.page_limits or parameter.limits)[1],
        ),
    )


def chip(parameter: Parameter, **more: Any) -> Component:
    name = parameter.name
    return button(SYMBOLS.get(name, name if len(name) == 1 else parameter.label), "chip", value=name, **more)


def slider_group(parameters: Sequence[Number], settings: Values, conditions: Mapping[str, str] = {}) -> Component:
    """On a phone, chips choose the one slider that shows."""
    chips, sliders = [], []
    for parameter in parameters:
        shown = when(conditions.get(parameter.name, ""))
        chips.append(chip(parameter, **shown))
        sliders.append(slider(parameter, settings, **shown))
    return html.Div([html.Div(chips, className="chips"), *sliders], className="sliders")


def select(
    name: str, label: str, options: Mapping[str, str], help: str = "", conditions: Mapping[str, str] = {}
) -> Component:
    """A native menu: light, and the phone's own picker."""
    choices = [html.Option(text, value=key, **when(conditions.get(key, ""))) for key, text in options.items()]
    return html.Div(
        [html.Label(label, htmlFor=f"select-{name}", title=help), html.Select(choices, id=f"select-{name}")],
        id=f"control-{name}",
        className="field",
        **data(setting=name),
    )


def checklist(name: str, label: str, options: Mapping[str, tuple[str, str]]) -> Component:
    """Each option has a label, and the condition under which it shows. The state ticks the boxes."""
    # Dash's own checklist nests its boxes in a listbox, which screen readers cannot use.
    boxes = [button(text, "tick", value=key, role="checkbox", **when(shown)) for key, (text, shown) in options.items()]
    children = [html.Legend(label), html.Div(boxes, className="checks")]
    return html.Fieldset(children, id=f"control-{name}", **data(setting=name))


def field(parameter: Parameter, settings: Values, conditions: Mapping[str, str] = {}, key: str = "") -> Component:
    """The plain control of any parameter. `conditions` are its options'. A box beside a slider needs its own `key`."""
    name, key = parameter.name, key or parameter.name
    if isinstance(parameter, Choices):
        options = {option: (label, conditions.get(option, "")) for option, label in parameter.options.items()}
        return checklist(name, parameter.label, options)
    if isinstance(parameter, Choice):
        # In the state, a setting with no value is empty.
        labels = {"" if parameter.parse(option) is None else option: text for option, text in parameter.options.items()}
        return select(name, parameter.label, labels, parameter.help, conditions)
    unit = [html.Span(parameter.unit, className="unit")] if isinstance(parameter, Number) and parameter.unit else []
    children = [_label(parameter, key), *unit, _box(parameter, settings[name], key)]
    return html.Div(children, id=f"control-{key}", className="field", **data(setting=name))


def fold(title: str, children: Sequence[Component]) -> Component:
    return html.Details([html.Summary(title), html.Div(list(children), className="folded")], className="fold")


def button(label: str, action: str, **more: Any) -> Component:
    """`action` names a function in `sparsedash.actions` in the browser."""
    return html.Button(label, type="button", **data(action=action), **more)
