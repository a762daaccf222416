"""Makes a metric of a plain function of (truth, estimate)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparsedash.experiment import statistics
from sparsedash.experiment.metrics.base import Attempt, Metric
from sparsedash.experiment.own_file import origin_of
from sparsedash.experiment.own_function import OwnFunction, chosen
from sparsedash.linalg.arrays import Array, abs2, as_columns
from sparsedash.params import Choice, Values, quote

POOL = Choice("pool", "Pooling", "mean", "How trials are pooled.", {"mean": "Mean", "rms": "Root mean square"})
AXIS = Choice("scale", "Axis", "linear", "The scale of its axis.", {"linear": "Linear", "log": "Logarithmic"})
_KEYS = ("function", "label", "unit", POOL.name, AXIS.name)


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnMetric(Metric):
    function: OwnFunction
    reads: tuple[str, ...] = ()
    """The settings that its function takes as arguments."""

    def of_trial(self, truth: Any, estimate: Array, point: Values) -> float:
        answer = self.function(truth, estimate, **chosen(self.reads, point))
        return _checked(answer, self.function, self.unit == "positive")


def _checked(answer: Any, function: OwnFunction, is_logarithmic: bool) -> float:
    value = np.asarray(answer)
    if value.shape or value.dtype.kind not in "biuf" or not np.isfinite(value):
        raise ValueError(f"{function.role} must return one finite real number, not {quote(answer)}")
    if is_logarithmic and value < 0:
        raise ValueError(f"{function.role} has a logarithmic scale, so it cannot be {quote(answer)}")
    return float(value)


def _as_metric(name: str, given: Any, settings: Collection[str]) -> OwnMetric:
    table = given if isinstance(given, Mapping) else {"function": given}
    role = f"the metric {quote(name)}"
    if unknown := [key for key in table if key not in _KEYS]:
        raise ValueError(f"{role} has the unknown key {quote(unknown[0])}; expected one of {', '.join(_KEYS)}")
    if not callable(table.get("function")):
        raise ValueError("metrics must be a dict from names to functions of (x, estimate)")
    label, unit = table.get("label", name), table.get("unit", "")
    if not (isinstance(label, str) and label.strip() and isinstance(unit, str)):
        raise ValueError(f"the label and the unit of {role} must be text")
    function = OwnFunction(table["function"], role, leading=2)
    is_rms, is_log = POOL.parse(table.get("pool", "mean")) == "rms", AXIS.parse(table.get("scale", "linear")) == "log"

    def score(attempt: Attempt) -> Array:
        pairs = zip(attempt.truth.x, attempt.solution.x, strict=True)
        return np.array([_checked(function(*map(as_columns, pair)), function, is_log) for pair in pairs])

    return OwnMetric(
        key=name,
        label=label,
        score=score,
        pool=statistics.root_mean_square if is_rms else statistics.positive_mean if is_log else statistics.mean,
        unit="positive" if is_log else "",
        symbol=unit,
        scores=f"own {name}",
        named=(name, f"{name}_low", f"{name}_high"),
        supplied_by_user=True,
        origin=origin_of(function.function),
        function=function,
        reads=function.asked(settings),
    )


def as_metrics(functions: Any, settings: Collection[str] = ()) -> tuple[OwnMetric, ...]:
    """Each is a function, or a table with the function and how to show it. It may name any of `settings`."""
    if not isinstance(functions, Mapping) or not all(isinstance(name, str) for name in functions):
        raise ValueError("metrics must be a dict from names to functions of (x, estimate)")
    return tuple(_as_metric(name, given, settings) for name, given in functions.items())


def _squared_error(truth: Any, estimate: Array) -> float:
    if np.shape(truth) != estimate.shape:
        raise ValueError(f"the truth has shape {np.shape(truth)} and the estimate {estimate.shape}; give metrics")
    return float(abs2(estimate - truth).sum())


SQUARED_ERROR = {"squared_error": {"function": _squared_error, "label": "MSE", "scale": "log"}}
"""The metrics of a user's problem that comes with none."""
