"""The axes of the main chart: how each unit of metric is drawn and said, and the axis of a swept setting."""

import math
from collections.abc import Mapping, Sequence

from sparsedash.charts.parts import Part
from sparsedash.charts.text import as_text, db, duration, power_of_ten, unit_suffix, with_minus
from sparsedash.charts.theme import Look
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.settings import numeric_settings
from sparsedash.params import Number, Parameter

_BY_RATIO = ("N", "T", "trials", "matrices", "max_iter", "tol")
"""Their controls are linear, but it is their ratios that matter on a chart."""
_MOST_TICKS = 10


def _log_ticks(low: float, high: float) -> list[float]:
    """At 1, 2 and 5 while those are few, and then at decades. The ends are logarithms."""
    decades = range(math.floor(low), math.ceil(high) + 1)
    for digits, stride in (((1, 2, 5), 1), ((1,), 1), ((1,), 2), ((1,), 3)):
        ticks = [float(f"{digit}e{power}") for power in decades if power % stride == 0 for digit in digits]
        if len(ticks := [tick for tick in ticks if low <= math.log10(tick) <= high]) <= _MOST_TICKS:
            break
    return ticks


def _swept(name: str, known: Mapping[str, Parameter] | None) -> Number:
    parameter = (known or numeric_settings())[name]
    assert isinstance(parameter, Number)
    return parameter


def _tick_names(ticks: Sequence[float]) -> list[str]:
    plain = ticks[0] >= 1e-3 and ticks[-1] <= 1e4
    return [f"{tick:g}" if plain else power_of_ten(tick) for tick in ticks]


def setting_title(name: str, known: Mapping[str, Parameter] | None = None) -> str:
    """`known` has the settings of a user's problem beside ours."""
    parameter = _swept(name, known)
    return as_text(f"{parameter.label} ({parameter.unit})" if parameter.unit else parameter.label)


def setting_axis(name: str, values: Sequence[float], look: Look, known: Mapping[str, Parameter] | None = None) -> Part:
    parameter, title = _swept(name, known), setting_title(name, known)
    logarithmic = (parameter.log or name in _BY_RATIO) and min(values) > 0
    low, high = (math.log10(end) if logarithmic else end for end in (min(values), max(values)))
    pad = 0.02 * (high - low) or 1
    more: Part = {"range": [low - pad, high + pad], "unifiedhovertitle": {"text": f"{title}: %{{x}}"}}
    if logarithmic:
        ticks = _log_ticks(*more["range"])
        ticks = ticks if len(ticks) > 2 else sorted({min(values), *ticks, max(values)})
        more |= {"type": "log", "tickvals": ticks, "ticktext": _tick_names(ticks), "hoverformat": "~g"}
    elif parameter.whole and high - low < _MOST_TICKS:
        more["tickvals"] = list(range(round(low), round(high) + 1))
    return look.axis(title, **more)


class Scale:
    """For plain numbers."""

    zero = -math.inf
    """What an error or a time of exactly zero is here. No axis can show it."""

    def __init__(self, symbol: str = "") -> None:
        self.suffix = unit_suffix(symbol)
        """Follows a number that `number` has spelled."""

    def number(self, value: float) -> str:
        return with_minus(f"{value:,.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:.3g}")

    def say(self, value: float) -> str:
        return "zero" if value == self.zero else self.number(value) + self.suffix

    def between(self, low: float, high: float) -> str:
        if high == self.zero:
            return "zero"
        return f"up to {self.say(high)}" if low == self.zero else f"{self.number(low)} to {self.say(high)}"

    def plotted(self, value: float | None) -> float | None:
        return None if value is None or value == self.zero else float(f"{value:.5g}")

    def room(self, value: float, low: float, high: float) -> list[float]:
        """How much of a band the axis makes room for. The rest runs off the edge."""
        return [low, high]

    def axis(self, name: str, levels: Sequence[float], look: Look) -> Part:
        """What an axis that shows these levels needs besides its title. It is held steady under `name`."""
        low, high = min(levels, default=0), max(levels, default=1)
        span = high - low or abs(high) or 1
        step = 10 ** math.floor(math.log10(span / 2))
        return {"range": look.steady_range(name, [low - span / 30, high + span / 30], step / 2), "exponentformat": "e"}


class _Decibels(Scale):
    def number(self, value: float) -> str:
        return db(value)

    def plotted(self, value: float | None) -> float | None:
        return None if value is None or value == self.zero else round(value, 3)

    def room(self, value: float, low: float, high: float) -> list[float]:
        """The bands of the first few trials are very wide, and the axis must not jump as they narrow."""
        return []

    def axis(self, name: str, levels: Sequence[float], look: Look) -> Part:
        return {"range": look.steady_range(name, [level + pad for level in levels for pad in (-1, 1)], 5)}


class _Share(Scale):
    def number(self, value: float) -> str:
        """Adds decimals, so that a share strictly between 0 and 1 never prints as 0 or 1."""
        decimals = next((n for n in range(2, 7) if value in (0, 1) or 0 < round(value, n) < 1), 7)
        return f"{value:.{decimals}f}"

    def between(self, low: float, high: float) -> str:
        """Rounded outwards."""
        return f"{math.floor(100 * low) / 100:.2f} to {math.ceil(100 * high) / 100:.2f}"

    def axis(self, name: str, levels: Sequence[float], look: Look) -> Part:
        return {"range": [-0.03, 1.03], "tickvals": [0, 0.2, 0.4, 0.6, 0.8, 1]}


class _Positive(Scale):
    """On a logarithmic axis."""

    zero = 0.0

    def tick_names(self, ticks: Sequence[float]) -> list[str]:
        return _tick_names(ticks)

    def room(self, value: float, low: float, high: float) -> list[float]:
        return [max(low, value / 3), min(high, 3 * value)]

    def axis(self, name: str, levels: Sequence[float], look: Look) -> Part:
        span = look.steady_range(name, [math.log10(t) + pad for t in levels or [1e-3] for pad in (-0.2, 0.2)], 0.25)
        ticks = _log_ticks(*span)
        return {"type": "log", "range": span, "tickvals": ticks, "ticktext": self.tick_names(ticks)}


class _Seconds(_Positive):
    def number(self, value: float) -> str:
        return duration(value)

    def tick_names(self, ticks: Sequence[float]) -> list[str]:
        return [f"{1e3 * tick:g} ms" if tick < 1 else f"{tick:g} s" for tick in ticks]


DECIBELS = _Decibels("dB")
_SCALES = {"error": DECIBELS, "share": _Share(), "seconds": _Seconds()}


def scale_of(metric: Metric) -> Scale:
    return _SCALES.get(metric.unit) or (_Positive if metric.unit == "positive" else Scale)(metric.symbol)


def to_position(axis: Part, value: float) -> float:
    """In the units of the axis's range, which are logarithms on a logarithmic axis."""
    return math.log10(value) if axis.get("type") == "log" else value


def to_value(axis: Part, position: float) -> float:
    return 10**position if axis.get("type") == "log" else position
