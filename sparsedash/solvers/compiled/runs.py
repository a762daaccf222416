"""`iterate` for a compiled kernel: the same limits, statuses and history, with the loop inside the kernel."""

from collections.abc import Callable

import numpy as np

from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array
from sparsedash.solvers.base import Solution, Status

RUNNING, CONVERGED, DIVERGED, STOPPED = range(4)
_STATUS = np.array([Status.ITERATION_LIMIT, Status.CONVERGED, Status.DIVERGED, Status.ITERATION_LIMIT], object)
"""By code. A trial that is still running at the end has met the limit of all, and a stopped one its own."""
NO_TOL = -1.0
"""Stands for `tol=None` in a kernel, which Numba would compile again for that type."""
BURST = 10**9
"""Multiplications in one call of a kernel. Python can only act on Ctrl-C between calls."""


def run_record(*names: str) -> np.dtype:
    """The numbers that a kernel keeps for each trial, beside its count of steps and its state."""
    return np.dtype([("steps", "i8"), ("state", "i8"), *((name, "f8") for name in names)])


def plain(array: Array) -> Array:
    """In row order and writable. Numba would compile a kernel again for any other kind of array."""
    return array if array.flags.carray else array.copy()


@part
def behind(runs: Array, until: int) -> Array:
    """The trials that are running, and have not yet taken step `until`."""
    trials, count = np.empty(len(runs), np.int64), 0
    for trial in range(len(runs)):
        if runs[trial].state == RUNNING and runs[trial].steps < until:
            trials[count] = trial
            count += 1
    return trials[:count]


class Runs:
    """Calls a kernel as `advance(until, budget)`, until it returns True.

    The kernel moves the trials on towards step `until`, and returns False if it pauses after about `budget` steps in
    all. Where it pauses must not change its results.
    """

    def __init__(self, records: Array, advance: Callable[[int, int], bool], work: int, keep_history: bool) -> None:
        """`work` is the multiplications in one step of one trial."""
        self._records, self._advance, self._budget = records, advance, 1 + BURST // work
        self._keep_history = keep_history
        self._history: list[tuple[Array, Array]] = []

    def take(self, until: int, x: Array, variance: Array) -> None:
        """Up to step `until`. The kernel changes `x` and `variance` in place."""
        if not self._keep_history:
            self._catch_up(until)
            return
        while len(self._history) < until and (running := self._records["state"] == RUNNING).any():
            self._catch_up(len(self._history) + 1)
            self._history.append((x[running], variance[running]))

    def _catch_up(self, until: int) -> None:
        while not self._advance(until, self._budget):
            pass

    def solution(self, x: Array, variance: Array | None, route: str) -> Solution:
        states = self._records["state"]
        solution = Solution(x, variance, self._records["steps"].copy(), _STATUS[states], self._history, route=route)
        solution.reject(states == DIVERGED)
        return solution
