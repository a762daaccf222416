"""The record of a metric: a value for each trial, how to pool the values, and its axis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sparsedash.experiment import statistics
from sparsedash.experiment.statistics import Interval
from sparsedash.linalg.arrays import Array
from sparsedash.model.scenario import Truth
from sparsedash.solvers.base import Solution


@dataclass(frozen=True)
class Attempt:
    """A solver's answers to a block of trials, beside the truth."""

    truth: Truth
    solution: Solution
    seconds: Array
    target: str = "x"


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    key: str
    label: str
    score: Callable[[Attempt], Array | None]
    """One number for each trial, or None where the metric has no meaning."""
    pool: Callable[[Array, int], Interval] = statistics.mean
    """(values, number of matrices) -> the statistic."""
    unit: Literal["error", "share", "seconds", "positive", ""] = ""
    """An error is shown in dB on the chosen scale, a share from 0 to 1, and the next two on a logarithmic axis."""
    symbol: str = ""
    """What follows a plain or positive number, such as "°"."""
    scores: str = ""
    """The name of its values in the per-trial rows, if not its key. Metrics that share the name share the values."""
    named: tuple[str, str, str] | None = None
    """Its `columns`, if they do not follow from its key."""
    against: Metric | None = None
    """What its chart has on the x axis, in place of the swept setting."""
    needs_support: bool = False
    supplied_by_user: bool = False
    origin: str = ""
    """A hash of the user's code behind it, for cache keys."""

    @property
    def sample(self) -> str:
        return self.scores or self.key

    @cached_property
    def columns(self) -> tuple[str, str, str]:
        """In a row: the statistic, and the ends of its interval."""
        name, ending = self.key.replace("-", "_"), "_db" if self.unit == "error" else ""
        return self.named or (name + ending, f"{name}_low{ending}", f"{name}_high{ending}")
