"""A block's sliders, each as a Parameter that takes only its stops."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from sparsedash.params import Choice, Choices, Number, Parameter, Values, quote, spell, split
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.fences import Fence

MOST_STATES = 5000
"""Of one block. Each is checked when the study is read, and is a frame to publish."""
_FIXED = (*Exhibit.locked, "view", "claim", "pin", "A")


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


def _authors_own(name: str, values: list[Any]) -> Parameter:
    """For a setting of the author's functions, of which only the values are known."""
    if all(isinstance(value, str) for value in values):
        return Choice(name, name, None, "", {value: value for value in values})
    return Number(name, name, None, "", (-math.inf, math.inf), whole=all(type(value) is int for value in values))


def _slider(name: str, listed: Any, settings: Values, known: Mapping[str, Parameter]) -> Parameter:
    if not isinstance(listed, list) or not listed:
        raise ValueError(f"the slider {name} needs a list of its stops, such as [2, 4, 6]")
    own = split(settings.get(name, []))
    # A list is swept, and the slider moves along it.
    values = [*own, *listed] if len(own) == 1 else listed
    parameter = known.get(name) or _authors_own(name, values)
    is_code = any(callable(value) or ".py:" in str(value) for value in values)
    if name in _FIXED or is_code or isinstance(parameter, Choices):
        raise ValueError(f"{name} cannot be a slider; give each of its values a figure of its own")
    start, *others = map(parameter.parse, values)
    if isinstance(parameter, Number):
        stops = tuple(sorted({start, *others}))
        common = {field.name: getattr(parameter, field.name) for field in fields(Number)}
        return replace(Stops(**common, stops=stops), default=start, limits=(stops[0], stops[-1]), page_limits=None)
    assert isinstance(parameter, Choice)
    keys = [parameter.parse(value) for value in listed]
    keys = keys if start in keys else [start, *keys]
    return replace(parameter, default=start, options={key: parameter.options[key] for key in keys})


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
