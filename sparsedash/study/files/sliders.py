"""A block's sliders, each as a Parameter that takes only its stops."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from sparsedash.params import Choice, Choices, Number, Parameter, Values, quote, spell, split
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.mistakes import unknown
from sparsedash.study.files.own import FILE_KEYS

MOST_STATES = 5000
"""Of one block. Each is checked when the study is read, and is a frame to publish."""


@dataclass(frozen=True, eq=False)
class Stops(Number):
    stops: tuple[float, ...] = ()

    def number(self, raw: Any) -> float:
        if (value := super().number(raw)) not in self.stops:
            raise ValueError(f"{self.name} must be one of {spell(self.stops)}, not {spell(value)}")
        return value


def stops_of(slider: Parameter) -> tuple[Any, ...]:
    assert isinstance(slider, Stops | Choice)
    return tuple(map(slider.parse, slider.stops if isinstance(slider, Stops) else slider.options))


def _number_slider(parameter: Number, own: Any, listed: list[Any]) -> Stops:
    # A list of the block's own is swept, and the slider moves along it.
    start, *others = map(parameter.parse, [*split(own), *listed] if len(split(own)) == 1 else listed)
    stops = tuple(sorted({start, *others}))
    common = {field.name: getattr(parameter, field.name) for field in fields(Number)}
    return replace(Stops(**common, stops=stops), default=start, limits=(stops[0], stops[-1]), page_limits=None)


def _choice_slider(parameter: Parameter, own: Any, listed: list[Any]) -> Choice:
    """Also for the words and switches of the author's own problem, which have no list of options."""
    values = list(map(parameter.parse, listed if own == [] else [own, *listed]))
    start, *keys = (str(value).lower() if isinstance(value, bool) else value for value in values)
    keys = keys if own != [] and start in keys else [start, *keys]
    labels = parameter.options if isinstance(parameter, Choice) else {}
    options = {key: labels.get(key, key) for key in keys}
    return Choice(parameter.name, parameter.label, start, parameter.help, options)


def _slider(name: str, listed: Any, settings: Values, known: Mapping[str, Parameter]) -> Parameter:
    if name in (*Exhibit.locked, "view", "claim", "pin", *FILE_KEYS) or isinstance(known.get(name), Choices):
        raise ValueError(f"{name} cannot be a slider; give each of its values a figure of its own")
    if name not in known:
        raise ValueError(unknown("slider", name, known))
    if not isinstance(listed, list) or not listed:
        raise ValueError(f"the slider {name} needs a list of its stops, such as [2, 4, 6]")
    parameter, own = known[name], settings.get(name, [])
    if isinstance(parameter, Number):
        return _number_slider(parameter, own, listed)
    return _choice_slider(parameter, own, listed)


def sliders_of(fence: Fence, settings: Values, known: Mapping[str, Parameter]) -> dict[str, Parameter]:
    """Each starts, by its default, at the block's own value, or else at its first stop."""
    table, sliders = fence.values.get("sliders", {}), {}
    if not isinstance(table, dict):
        raise fence.error(f"sliders must be a table, such as {{ L = [2, 4, 6] }}, not {quote(table)}", "sliders")
    for name, listed in table.items():
        try:
            sliders[name] = _slider(name, listed, settings, known)
        except ValueError as error:
            raise fence.error(error, "sliders", name) from None
    if (states := math.prod(len(stops_of(slider)) for slider in sliders.values())) > MOST_STATES:
        raise fence.error(f"these sliders have {states:,} states, and a figure may have {MOST_STATES:,}", "sliders")
    return sliders
