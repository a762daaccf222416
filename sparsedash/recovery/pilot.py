"""The default solver's estimate of what another solver was not told."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.model.problem import Problem
from sparsedash.recovery.default import run_default
from sparsedash.recovery.findings import groups_of
from sparsedash.recovery.verdict import cleaned
from sparsedash.solvers.base import Solution, Status

_ASSUMED_NOISE, _ASSUMED_LOAD = 0.01, 0.1
"""Where the pilot fails: the noise's share of the power of y, and nonzeros per measurement."""


class Pilot(NamedTuple):
    solution: Solution
    Y: Array
    """Without the offset and outliers that it found. No other solver allows for them, and its noise leaves them out."""
    noise_var: Array
    counts: Array
    """Of nonzeros."""
    notes: Array
    """For each trial, what was assumed because the pilot failed, or nothing."""


def pilot(problem: Problem, stated: Array | None) -> Pilot:
    """SBL's own evidence rises as its noise goes to zero when M < N. A prior with exact zeros has no such pull."""
    matrix = problem.matrix
    try:
        solution = run_default(replace(problem, L=None), stated)
    except np.linalg.LinAlgError:
        solution = Solution.direct(problem.zeros())
        solution.reject(np.ones(len(problem.Y), bool))
    Y, failed = cleaned(problem.Y, solution), solution.status == Status.DIVERGED
    counts = np.maximum([len(groups) for groups in groups_of(solution)], 1)
    counts[failed] = guess = min(max(round(_ASSUMED_LOAD * matrix.M), 1), matrix.N)
    noise_var, assumed = problem.noise_var.copy(), f"L = {guess}"
    if stated is None:
        assumed = f"noise at {_ASSUMED_NOISE:.0%} of the power of y"
        if solution.noise_var is not None:
            noise_var[:] = solution.noise_var
        if (poor := solution.status == Status.POOR_FIT).any():
            noise_var[poor] = trial_energy(Y[poor] - matrix.forward(solution.x[poor])) / Y[0].size
        noise_var[failed] = _ASSUMED_NOISE * problem.mean_power()[failed]
    return Pilot(solution, Y, noise_var, counts, np.where(failed, f"pilot diverged, assumed {assumed}", ""))
