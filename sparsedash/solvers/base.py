"""What a solver receives and returns, and the one loop that all iterative solvers share."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self, TypeVar

import numpy as np

from sparsedash.method import Method
from sparsedash.model.matrix import Array, Matrix, energy
from sparsedash.model.operator import Operator
from sparsedash.params import Number, Values

TOL = Number(
    "tol",
    "Stopping tolerance",
    None,
    "Stop at this relative change in the estimate. Unset, stop within 0.1 dB of the fixed point's MSE.",
    (0, 1),
)
MAX_ITER = Number("max_iter", "Iteration limit", None, "Most steps in one run.", (1, 1_000_000), (1, 5000), whole=True)
QUIETEST = 1e-12
"""The least noise assumed, relative to the power of y. Below it, double precision cannot factor C."""
_SINGLE_RESOLVES = 1e-6
_LARGE = 2**15


class Status(StrEnum):
    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration limit"
    DIVERGED = "diverged"


@dataclass(frozen=True)
class Prior:
    """Each variance of x is InvGamma(ν/2, ν/(2λ)). `lam` is one number, or one for each trial and entry."""

    nu: float
    lam: float | Array
    noise: tuple[float, float] | None = None
    """(c, d) of an InvGamma prior on the noise variance."""


@dataclass(frozen=True)
class Problem:
    """A batch of problems that share A: Y is (trials, M) and noise_var is (trials, 1).

    The compressible model's solvers also take a Y of (trials, T, M): snapshots that share their variances.
    `L`, `support` (a mask shaped like x) and `prior` are side information, set only for solvers that declare them.
    """

    matrix: Matrix
    Y: Array
    noise_var: Array
    L: int | None = None
    support: Array | None = None
    keep_history: bool = False
    prior: Prior | None = None
    noise_known: bool = True
    """If not, `noise_var` is only where learning it starts."""
    joint: bool = False
    """Whether the rows of Y are snapshots with one support. They then stop together."""

    @property
    def fully_told(self) -> bool:
        """Whether message passing has its whole prior, with nonzeros of unit variance, and so nothing to learn."""
        return self.L is not None and self.noise_known and not self.joint

    @property
    def suits_single_precision(self) -> bool:
        """Whether the noise is far above the rounding error of single precision, and the units within its range."""
        power, gain = self.mean_power(), self.matrix.total_power / self.matrix.N
        in_range = 1e-8 < gain < 1e8 and self.noise_var.min() > 1e-16 and power.max() < 1e16
        return bool(self.noise_known and in_range and (self.noise_var >= _SINGLE_RESOLVES * power).all())

    def in_single_precision(self) -> Self:
        single = self.matrix.single
        return replace(self, matrix=single, Y=self.Y.astype(single.A.dtype), noise_var=self.noise_var.astype("f"))

    def quickened(self) -> Self:
        """In single precision if A is so large that products take most of the time, and the noise hides the change."""
        large = self.matrix.M * self.matrix.N >= _LARGE and not isinstance(self.matrix, Operator)
        return self.in_single_precision() if large and self.suits_single_precision else self

    def only(self, rows: Array) -> Self:
        """Some of the trials, for a problem without a support or a prior."""
        return replace(self, Y=self.Y[rows], noise_var=self.noise_var[rows])

    def mean_power(self) -> Array:
        """Of one measurement, as (trials, 1)."""
        return energy(self.Y.reshape(len(self.Y), -1)) / self.Y[0].size

    def without_noise_var(self) -> Self:
        """The same data, with the noise variance replaced by a guess from y alone."""
        power = self.mean_power()
        if self.joint:
            power[:] = power.mean()
        return replace(self, noise_var=0.1 * np.where(power > 0, power, 1), noise_known=False)

    def blank(self) -> Array:
        """An estimate of zero for every trial."""
        return np.zeros((*self.Y.shape[:-1], self.matrix.N), self.Y.dtype)


def _overflowed(x: Array) -> Array:
    return ~np.isfinite(np.vecdot(x, x))


@dataclass
class Solution:
    """One row per trial. A diverged row holds zeros, never NaN. With snapshots, x is (trials, T, N)."""

    x: Array
    variance: Array | None
    iterations: Array
    status: Array
    history: list[tuple[Array, Array]] = field(default_factory=list)
    """(x, variance) after each step, for the trials that were still running."""
    gamma: Array | None = None
    """The learned prior variances, (trials, N), from solvers that report them."""
    noise_var: Array | None = None
    """The noise variance that those solvers ended with, (trials, 1)."""
    support_probability: Array | None = None
    unshrunk: Array | None = None
    """What the data say of each entry before its own prior acts: x plus Gaussian noise of variance `unshrunk_var`."""
    unshrunk_var: Array | None = None

    @classmethod
    def direct(cls, x: Array, variance: Array | None = None) -> Self:
        """The result of a solver that does not iterate."""
        solution = cls(x, variance, np.ones(len(x), int), np.full(len(x), Status.CONVERGED, object))
        solution.reject(_overflowed(x))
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
        for estimate in (self.x, self.gamma, self.noise_var, self.support_probability, self.unshrunk):
            if estimate is not None:
                estimate[diverged] = 0
        for spread in (self.variance, self.unshrunk_var):
            if spread is not None:
                spread[diverged] = np.inf

    def retry(self, problem: Problem, rows: Array, solve: Callable[[Problem], "Solution"]) -> Self:
        """Replace the trials that `rows` marks by a second run. Their steps add up."""
        if rows.any():
            second = solve(problem.only(rows))
            second.iterations += self.iterations[rows]
            self.history += second.history
            for name, array in vars(self).items():
                if isinstance(array, np.ndarray):
                    array[rows] = getattr(second, name)
        return self


@dataclass(frozen=True, kw_only=True, eq=False)
class Solver(Method):
    """`compute` takes a Problem and returns a Solution."""

    told: tuple[str, ...] = ()
    """The side information it is given, of "L", "support" and "prior". Labels declare it."""
    bound: str = "bcrb"
    """The bound that its penalty is measured from."""
    operations: Callable[[Values], float] | None = None
    """Its operation count in the sense of Table 4.1, from which the gain follows."""
    learns: bool = False
    """Whether it learns a missing L or noise variance itself. The rest get them from a pilot run."""
    takes_joint: bool = False
    takes_operator: bool = False

    def label_at(self, point: Values) -> str:
        if "prior" in self.told:
            return f"{self.label}, told the prior"
        if "support" not in self.told:
            return self.label
        hint = {"exact": "told the support", "partial": "told a partial support", "none": "blind"}
        return f"{self.label}, {hint[point['support']]}"


@dataclass
class State:
    """A solver's working arrays. The first axis of every field runs over the trials still in progress."""

    x: Array
    variance: Array

    def learned(self) -> dict[str, Array]:
        """Further fields of the Solution, by name."""
        return {}

    def keep(self, rows: Array) -> Self:
        return type(self)(**{name: array.take(rows, axis=0) for name, array in vars(self).items()})


AnyState = TypeVar("AnyState", bound=State)


def iterate(problem: Problem, state: AnyState, step: Callable[[AnyState], Array], max_iter: int) -> Solution:
    """Call `step`, which advances the state and says which rows have converged, until none is left."""
    count = len(state.x)
    solution = Solution(
        np.zeros(state.x.shape, np.promote_types(state.x.dtype, float)),
        variance := np.zeros(state.variance.shape),
        np.zeros(count, int),
        np.full(count, Status.CONVERGED, object),
    )
    learned = {name: np.zeros_like(array) for name, array in state.learned().items()}
    vars(solution).update(learned)
    running = np.arange(count)
    # Overflow is how divergence shows itself; it becomes a status below.
    with np.errstate(all="ignore"):
        for iteration in range(1, max_iter + 1):
            converged = step(state).ravel()
            if problem.keep_history:
                solution.history.append((state.x.copy(), state.variance.copy()))
            if problem.joint:
                converged = np.full_like(converged, converged.all())
            leaving = converged | _overflowed(state.x)
            if problem.joint and leaving.any() and not converged.all():
                state.x[:], leaving[:] = np.nan, True
            if iteration == max_iter:
                solution.status[running[~leaving]] = Status.ITERATION_LIMIT
                leaving[:] = True
            if np.count_nonzero(leaving):
                finished = running[leaving]
                solution.x[finished] = state.x[leaving]
                variance[finished] = state.variance[leaving]
                for name, array in state.learned().items():
                    learned[name][finished] = array[leaving]
                solution.iterations[finished] = iteration
                if len(finished) == len(running):
                    break
                staying = np.flatnonzero(~leaving)
                running, state = running[staying], state.keep(staying)
        solution.reject(_overflowed(solution.x))
    return solution


def settled(moved: Array, x: Array, error: Array, tol: float | None, accuracy: float | Array) -> Array:
    """Whether a step of energy `moved` is small: against x if `tol` is given, else against `error`.

    That is the squared error to expect, such as the total posterior variance, so one threshold buys the same
    accuracy in dB at every SNR.
    """
    if tol is not None:
        return moved <= tol**2 * energy(x)
    return moved <= accuracy**2 * error
