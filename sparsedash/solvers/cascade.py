"""Message passing for a problem that comes with its whole prior: the cheapest of three methods that is enough.

1. VAMP, which is all that a matrix with unrelated columns usually needs.
2. EP, for each trial that VAMP did not settle and whose entries need variances of their own.
3. If the columns overlap, a search for a more probable support, and EP again from any that it finds.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.crowding import columns_overlap
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.model.problem import Problem
from sparsedash.solvers import ep, vamp
from sparsedash.solvers.accelerated.low_rank_ep import low_rank_cavities, low_rank_pays
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.support_search import better_supports

_MOST_STEPS = 1000
"""More than all the stages take together, unless a tight `tol` keeps one going."""
_LEAST_PATIENCE, _MOST_PATIENCE, _RETRY_PATIENCE = 80, 300, 150
"""A stage that has not come to rest in so many steps is given up."""
_EVEN = 0.12
"""The spread of log γ1 over the entries under which EP gains nothing on VAMP. Steering vectors have 0.6."""


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """`max_iter` limits a trial's steps over all stages."""
    matrix, limit = problem.matrix, max_iter or _MOST_STEPS
    cavities, ep_name = (low_rank_cavities, "low-rank ep") if low_rank_pays(matrix) else (ep.cavities, "ep")

    def then(name: str, wanted: Array, stage: Callable[[Problem, Array, Array], Solution]) -> None:
        """Run a stage on the wanted trials that have steps left. It is given their problem, limits and mask."""
        if (rows := wanted & (solution.iterations < limit)).any():
            solution.retry(problem, rows, lambda rest: stage(rest, limit - solution.iterations[rows], rows))
            solution.route += f", {name}"

    overlapping = columns_overlap(matrix)
    # A step of EP costs about M of VAMP's, so a larger problem waits longer unless it is known to need EP.
    patience = max(_LEAST_PATIENCE, 0 if overlapping else min(matrix.M, matrix.N, _MOST_PATIENCE))
    solution = replace(vamp.run(problem, tol, limit, patience), route="vamp")
    wanted: Array = np.asarray((solution.status != Status.CONVERGED) & (solution.iterations < limit))
    if not overlapping and (unsettled := wanted & (solution.status == Status.ITERATION_LIMIT)).any():
        wanted[unsettled] = ~(_precision_spread(problem, solution, unsettled) < _EVEN)
    then(ep_name, wanted, lambda rest, left, _: ep.run(rest, tol, left, _RETRY_PATIENCE, cavities))

    if overlapping and problem.T == 1:
        guess = better_supports(problem, solution)
        then(
            f"support search, {ep_name}",
            np.count_nonzero(guess, axis=(1, 2)) > 0,
            lambda rest, left, rows: ep.run(rest, tol, left, _RETRY_PATIENCE, cavities, guess[rows]),
        )
    return solution


def _precision_spread(problem: Problem, solution: Solution, rows: Array) -> Array:
    """The standard deviation of log γ1 over the entries, after one step of EP from where VAMP ended."""
    assert solution.variance is not None and solution.extrinsic_var is not None
    tau1 = solution.extrinsic_var[rows, 0]
    alpha1 = np.minimum(solution.variance[rows].mean(axis=1) / tau1, vamp.LARGEST_ALPHA)
    tau2 = tau1 * alpha1 / (1 - alpha1)
    with np.errstate(all="ignore"):
        S = project(problem.matrix, problem.Y[rows], problem.noise_var[rows, 0], tau2)[0]
        return np.log(1 / S - tau2).std(axis=1)
