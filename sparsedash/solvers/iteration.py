"""The one loop that all iterative solvers share, and its stopping rule."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.model.problem import Problem
from sparsedash.params import Number
from sparsedash.solvers.base import Solution, Status, overflowed

TOL = Number(
    "tol",
    "Stopping tolerance",
    None,
    "Stop at this relative change in the estimate. Unset, stop within 0.1 dB of the fixed point's MSE.",
    (0, 1),
    grid=(0.1, 0.03, 0.01, 0.003, 0.001, 1e-4),
)
MAX_ITER = Number(
    "max_iter",
    "Iteration limit",
    None,
    "Most steps in one run.",
    (1, 1_000_000),
    (1, 5000),
    whole=True,
    grid=(1, 2, 5, 10, 20, 50, 100),
)


@dataclass
class State:
    """A solver's working arrays. The first axis of every field runs over the trials still in progress."""

    x: Array
    variance: Array

    def learned(self) -> dict[str, Array]:
        """Further fields of the Solution, by name."""
        return {}

    def last_step(self, max_iter: Array) -> Array:
        """The step after which each trial stops unconverged. It may rise during a run, up to `max_iter`."""
        return max_iter

    def keep(self, rows: Array) -> Self:
        return type(self)(**{name: array.take(rows, axis=0) for name, array in vars(self).items()})


def iterate[AnyState: State](
    problem: Problem, state: AnyState, step: Callable[[AnyState], Array], max_iter: int | Array
) -> Solution:
    """Call `step`, which advances the state and says which trials have converged, until none is left.

    `max_iter` is one limit, or one for each trial.
    """
    count = len(state.x)
    solution = Solution(
        np.zeros(state.x.shape, np.promote_types(state.x.dtype, float)),
        variance := np.zeros(state.variance.shape),
        np.zeros(count, int),
        np.full(count, Status.CONVERGED, object),
    )
    learned = {name: np.zeros_like(array) for name, array in state.learned().items()}
    vars(solution).update(learned)
    running, diverged = np.arange(count), np.zeros(count, bool)
    limits = np.full(count, max_iter)
    soonest = min(state.last_step(limits).tolist(), default=0)
    # Overflow is how divergence shows itself; it becomes a status below.
    with np.errstate(all="ignore"):
        for iteration in range(1, max(limits.tolist(), default=0) + 1):
            converged = step(state).ravel()
            if problem.keep_history:
                solution.history.append((state.x.copy(), state.variance.copy()))
            leaving = converged | overflowed(state.x)
            if iteration >= soonest:
                spent = state.last_step(limits) <= iteration
                solution.status[running[spent & ~leaving]] = Status.ITERATION_LIMIT
                leaving |= spent
            if np.count_nonzero(leaving):
                finished = running[leaving]
                solution.x[finished] = last = state.x[leaving]
                diverged[finished] = overflowed(last)
                variance[finished] = state.variance[leaving]
                for name, array in state.learned().items():
                    learned[name][finished] = array[leaving]
                solution.iterations[finished] = iteration
                if len(finished) == len(running):
                    break
                staying = np.flatnonzero(~leaving)
                running, limits, state = running[staying], limits[staying], state.keep(staying)
        solution.reject(diverged)
    return solution


def settled(moved: Array, x: Array, error: Array, tol: float | None, accuracy: float | Array) -> Array:
    """Whether a step of energy `moved` is small: against x if `tol` is given, else against `error`.

    That is the squared error to expect, such as the total posterior variance, so one threshold buys the same
    accuracy in dB at every SNR.
    """
    if tol is not None:
        return moved <= tol**2 * trial_energy(x)
    return moved <= accuracy**2 * error
