"""The default solver, and its estimate of what another solver was not told."""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.model.problem import Problem
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Status

DEFAULT_SOLVER = "auto"
"""The most dependable in `python -m benchmarks default_solver`."""


def pilot(problem: Problem) -> tuple[Array, Array]:
    """Each trial's noise variance, as (trials, 1, 1), and its number of nonzeros.

    SBL's own evidence rises as its noise goes to zero when M < N. A prior with exact zeros has no such pull.
    """
    solution = SOLVERS[DEFAULT_SOLVER].compute(replace(problem, L=None), tol=None, max_iter=None)
    if (solution.status == Status.DIVERGED).any():
        raise ValueError(f"{solution.route} diverged while estimating the noise and the sparsity: give noise_var and L")
    return solution.noise_var, np.maximum((solution.support_probability > 0.5).sum(axis=(1, 2)), 1)
