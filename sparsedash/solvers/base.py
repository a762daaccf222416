"""The record of a solver, and what it returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.method import Method
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values


class Status(StrEnum):
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration limit"
    DIVERGED = "diverged"
    POOR_FIT = "poor fit"
    """The residual is larger than the noise can explain."""
    UNDETERMINED = "cannot tell noise from signal"
    """An exact fit and a noisy one both explain the data."""


class Group(NamedTuple):
    """Nearly parallel columns, or a single one, and the probability that at least one of them is in use."""

    columns: tuple[int, ...]
    probability: float


def overflowed(x: Array) -> Array:
    flat = x.reshape(len(x), -1)
    return ~np.isfinite(np.vecdot(flat, flat))


@dataclass
class Solution:
    """x is (trials, T, N), and holds zeros, never NaN, where a trial diverged. Variances broadcast against it."""

    x: Array
    variance: Array | None
    iterations: Array
    status: Array
    history: list[tuple[Array, Array]] = field(default_factory=list)
    """(x, variance) after each step, for the trials that were still running."""
    gamma: Array | None = None
    """The learned prior variances, (trials, 1, N), from solvers that report them."""
    noise_var: Array | None = None
    """The noise variance that those solvers ended with, (trials, 1, 1)."""
    support_probability: Array | None = None
    extrinsic_mean: Array | None = None
    """What the data say of each entry before its own prior acts: x plus Gaussian noise of `extrinsic_var`."""
    extrinsic_var: Array | None = None
    offset: Array | None = None
    """(trials, T, 1): a constant that was taken out of y, and zero where none was."""
    outliers: Array | None = None
    """(trials, T, M): what was taken out of single measurements, and zero for all the others."""
    groups: Array | None = None
    """For each trial, a tuple of Groups, or None where the support probabilities say it all."""
    route: str = ""
    """The acceleration that ran, or what a cascade chose. Empty for the plain loop."""
    seconds: Array | None = None
    """The CPU time of each trial, from a solver that takes them one by one."""

    @classmethod
    def direct(cls, x: Array, variance: Array | None = None) -> Self:
        """The result of a solver that does not iterate."""
        solution = cls(x, variance, np.ones(len(x), int), np.full(len(x), Status.CONVERGED, object))
        solution.reject(overflowed(x))
        return solution

    def outcome(self) -> dict[str, Array]:
        """Which trials diverged, and which hit the iteration limit, as columns of 0 and 1."""
        return {
            "failed": (self.status == Status.DIVERGED).astype(float),
            "unsettled": (self.status == Status.ITERATION_LIMIT).astype(float),
        }

    def reject(self, diverged: Array) -> None:
        if not np.count_nonzero(diverged):
            return
        self.status[diverged] = Status.DIVERGED
        for estimate in (self.x, self.gamma, self.noise_var, self.support_probability, self.extrinsic_mean):
            if estimate is not None:
                estimate[diverged] = 0
        for spread in (self.variance, self.extrinsic_var):
            if spread is not None:
                spread[diverged] = np.inf

    def only(self, trial: int) -> Self:
        """A copy of one trial's part."""
        arrays: dict[str, Any] = {
            name: array[[trial]] for name, array in vars(self).items() if isinstance(array, np.ndarray)
        }
        return replace(self, history=[], **arrays)

    def put(self, trial: int, other: Solution) -> None:
        """Replace one trial's part by a solution of that trial alone."""
        for name, array in vars(self).items():
            if isinstance(array, np.ndarray) and (part := getattr(other, name)) is not None:
                array[trial] = part[0]

    def retry(self, problem: Problem, rows: Array, solve: Callable[[Problem], Solution]) -> Self:
        """Replace the trials that `rows` marks by a second run, unless that diverges. Their steps add up."""
        if rows.any():
            second = solve(problem.only(rows))
            second.iterations += self.iterations[rows]
            self.history += second.history
            sound = second.status != Status.DIVERGED
            for name, array in vars(self).items():
                if isinstance(array, np.ndarray):
                    array[np.flatnonzero(rows)[sound]] = getattr(second, name)[sound]
        return self


@dataclass(frozen=True, kw_only=True, eq=False)
class Solver(Method):
    """`compute` takes a Problem and returns a Solution."""

    told: tuple[str, ...] = ()
    """The side information it takes, of "L", "support" and "prior". Labels and rows declare it."""
    estimates: tuple[str, ...] = ("x",)
    """Of "x", "gamma" and "noise"."""
    bound: str = "bcrb"
    """The bound that its penalty is measured from, in the thesis's model."""
    operations: Callable[[Values], float] | None = None
    """Its operation count in the sense of Table 4.1, from which the gain follows."""
    stand_in: str | None = None
    """The solver whose chance of failure its band allows for, if it must not be run on harder problems."""
    learns: bool = False
    """Whether it learns a missing L or noise variance itself. In `solve`, the rest get them from a pilot run."""
    has_kernel: bool = False
    """Whether its steps are compiled. They are loaded before its trials are timed."""
    walks_chain: bool = False
    """Whether it needs the compiled chain over supports."""
    may_sample: bool = False
    """Whether it may need the chain that learns its prior, on a problem that does not come with one."""
    takes_joint: bool = False
    takes_operator: bool = False
    takes_nonnegative: bool = False
    takes_any_noise: bool = False
    """Whether a given noise variance may be under QUIETEST of the power of y, or zero. If not, `solve` raises it."""

    @property
    def can_learn_noise(self) -> bool:
        """A user's function is given the guess that learning would start from."""
        return self.learns or "noise" in self.estimates or self.supplied_by_user

    def told_in(self, scenario: Scenario) -> tuple[str, ...]:
        """The part of `told` that exists there."""
        exists = ("prior",) if scenario.L is None else ("L", "support")
        return tuple(name for name in self.told if name in exists)

    def label_at(self, point: Values) -> str:
        """With the side information that it has at a point of a sweep. A user's own name for it stands as it is."""
        sparse = point["model"] == "sparse"
        if self.alias is None and "prior" in self.told and not sparse:
            return f"{self.label}, told the prior"
        if self.alias is None and "support" in self.told:
            hint = {"exact": "told the support", "partial": "told a partial support", "none": "blind"}
            return f"{self.label}, {hint[point['support'] if sparse else 'none']}"
        return self.label
