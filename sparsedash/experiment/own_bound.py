"""A user's bound on the metric of the main chart, and the task that works it out."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from sparsedash.bounds.base import Bound
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.own_function import OwnFunction, chosen
from sparsedash.experiment.own_problem import Instance
from sparsedash.experiment.statistics import Interval
from sparsedash.experiment.task import Samples, Task
from sparsedash.linalg.arrays import as_columns
from sparsedash.method import Style
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values, quote

_STYLES = (Style("ink", "dash"), Style("grey", "dot"), Style("olive", "dashdot"), Style("teal", "longdash"))
_WORK = 1e5


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnBound(Bound):
    compute: OwnFunction
    metric: Metric
    """What it bounds. It is in that metric's unit, and an MSE is a total that is not in dB."""
    settings: tuple[str, ...]
    of_draw: tuple[str, ...]
    """The fields of `Instance` that it takes. If there are any, it is computed for each trial and averaged."""


def as_bounds(functions: Any, metric: Metric, settings: Collection[str]) -> tuple[OwnBound, ...]:
    if not isinstance(functions, Mapping) or not all(
        isinstance(label, str) and label.strip() and callable(each) for label, each in functions.items()
    ):
        raise ValueError("bounds must be a dict from labels to functions; ours are listed among the methods")
    bounds = []
    for (label, each), style in zip(functions.items(), cycle(_STYLES), strict=False):
        function = OwnFunction(each, f"the bound {quote(label)}")
        names = function.asked({*settings, *Instance._fields})
        bounds.append(
            OwnBound(
                key=f"own {label}",
                label=label,
                alias=label,
                supplied_by_user=True,
                style=style,
                compute=function,
                metric=metric,
                settings=tuple(name for name in names if name not in Instance._fields),
                of_draw=tuple(name for name in names if name in Instance._fields),
            )
        )
    return tuple(bounds)


@dataclass(frozen=True, eq=False)
class OwnBoundValues(Task):
    bound: OwnBound
    point: Values

    supplied_by_user, work = True, _WORK

    @property
    def label(self) -> str:
        return self.bound.label

    @property
    def lanes(self) -> int:
        return 1 if "problem" in self.point else Scenario.at(self.point).source.count

    @property
    def varies_by_trial(self) -> bool:
        """In our problems, A and the noise variance are usually shared by many trials."""
        shared = set() if "problem" in self.point else {"A"} if self.point["noise"] == "random" else {"A", "noise_var"}
        return not shared.issuperset(self.bound.of_draw)

    @property
    def units(self) -> int:
        return int(self.point["trials"]) if self.varies_by_trial else self.lanes if "A" in self.bound.of_draw else 1

    def block_from(self, start: int) -> range:
        return range(start, start + (10 if self.varies_by_trial else 1))

    def identity(self) -> object:
        point, draws = self.point, None
        if self.bound.of_draw:
            draws = point["problem"].identity(point) if "problem" in point else Scenario.at(point)
        return self.bound.compute.identity, chosen(self.bound.settings, point), draws

    def _draws(self, block: range) -> Iterator[Values]:
        for trial in block:
            if not self.bound.of_draw:
                yield {}
            elif "problem" in self.point:
                yield self.point["problem"].draw(self.point, trial)._asdict()
            else:
                scenario = Scenario.at(self.point).on_matrix(trial % self.lanes)
                truth = scenario.draw(range(trial, trial + 1))
                y, x = as_columns(truth.Y[0]), as_columns(truth.x[0])
                yield Instance(scenario.matrix.A.copy(), y, truth.noise_var.item(), x)._asdict()

    def _value(self, draw: Values) -> float:
        bound = self.bound
        answer = bound.compute(**chosen(bound.settings, self.point), **chosen(bound.of_draw, draw))
        value = np.asarray(math.nan if answer is None else answer)
        if value.shape or value.dtype.kind not in "iuf":
            raise ValueError(f"{bound.compute.role} must return one real number or None, not {quote(answer)}")
        if value < 0 and bound.metric.unit:
            raise ValueError(f"{bound.compute.role} cannot be {quote(answer)}: give it as a plain number, not in dB")
        return float(value)

    def run(self, block: range) -> Samples:
        return {"value": np.array([self._value(draw) for draw in self._draws(block)])}

    def pooled(self, samples: Samples) -> Interval | None:
        """The average over draws, or None if it is not finite. A value that never varies has no interval."""
        values = samples["value"][: self.units]
        if not np.isfinite(values).all():
            return None
        return self.bound.metric.pool(values, self.lanes) if np.ptp(values) else Interval(float(values[0]))
