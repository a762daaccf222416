"""The convex programmes of the ℓ1 family, in the form that their algorithms share."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.iteration import State, iterate


@dataclass
class Iterate(State):
    """`variance` holds NTσ² over a column's energy, the squared error against which a step counts as small."""

    trials: Array
    """Their places in the batch."""


@dataclass(frozen=True)
class Program:
    """With `penalties` λ, the least ½‖y − Ax‖² + Σλ_i‖x_i‖. Else the least Σ‖x_i‖ with ‖y − Ax‖² ≤ `allowance`.

    ‖x_i‖ is the norm of entry i over the snapshots. Without an allowance the constraint is Ax = y.
    """

    problem: Problem
    tol: float | None
    steps_left: Array
    """What remains of `max_iter`, for each trial."""
    penalties: Array | None = None
    """(trials, 1, 1) or (trials, 1, N)."""
    allowance: Array | None = None
    """(trials, 1, 1)."""

    @property
    def aims(self) -> Array:
        """The penalties or the allowance, whichever it has."""
        aims = self.allowance if self.penalties is None else self.penalties
        assert aims is not None
        return aims

    def only(self, trials: Array, steps_taken: Array) -> Self:
        terms = (None if term is None else term[trials] for term in (self.penalties, self.allowance))
        return type(self)(self.problem.only(trials), self.tol, (self.steps_left - steps_taken)[trials], *terms)

    def error_scale(self) -> Array:
        problem = self.problem
        return problem.noise_var * (problem.T * problem.matrix.N / problem.matrix.mean_column_energy)

    def in_singular_basis(self) -> tuple[Array, Array]:
        """s² and Uᴴy, for A = U·diag(s)·Vᴴ.

        Singular values that are rounding error are set to zero, with their parts of y.
        """
        spectrum, Y = self.problem.matrix.spectrum, self.problem.Y
        s2 = np.where(spectrum.s2 > DEPENDENT * spectrum.s2.max(), spectrum.s2, 0)
        return s2, (Y.reshape(-1, Y.shape[2]) @ spectrum.U.conj() * (s2 > 0)).reshape(*Y.shape[:2], -1)

    def run[AnyIterate: Iterate](
        self, start: AnyIterate, step: Callable[[AnyIterate], Array], most: int, route: str
    ) -> Solution:
        """`iterate` for `most` steps, or for as many as each trial has left."""
        steps, fewest, cut_short = count(1), self.steps_left.min(), np.zeros(len(start.x), bool)

        def limited_step(state: AnyIterate) -> Array:
            done = step(state).ravel()
            if (taken := next(steps)) < fewest:
                return done
            cut_short[state.trials] = out_of_steps = ~done & (self.steps_left[state.trials] <= taken)
            return done | out_of_steps

        solution = iterate(self.problem, start, limited_step, most)
        solution.status[cut_short] = Status.ITERATION_LIMIT
        solution.variance, solution.route = None, route
        return solution
