"""Adaptive damping for message passing, and the checks that end a run.

A damped message moves only a share β of the way to its new value, which leaves the fixed points where they are.
"""

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Status

ACCURACY = 0.01
"""A step this small against the posterior deviation leaves the MSE within 0.1 dB of the fixed point's."""
LARGEST_BETA, SMALLEST_BETA = 0.9, 0.1
"""Undamped steps ring on small matrices, and much shorter ones look like convergence."""
_RETREAT, RECOVERY = 0.85, 1.02
"""β grows back far more slowly than it falls, so that it stays under the value at which the run rang."""


def adapted(beta: Array, step_grew: Array) -> Array:
    revised = np.where(step_grew, _RETREAT * beta, RECOVERY * beta)
    return np.maximum(np.minimum(revised, LARGEST_BETA), SMALLEST_BETA)


def trial_total(values: Array) -> Array:
    """As (trials, 1, 1). Of the posterior variances, it is the squared error that each trial expects."""
    return np.add.reduce(values, axis=(1, 2), keepdims=True)


def at_rest(moved: Array, error: Array, last_error: Array, beta: Array) -> Array:
    """The stopping rule without `tol`. It watches the variance too, since the mean can pause while that still falls."""
    return (moved <= ACCURACY**2 * error) & (np.abs(error - last_error) <= ACCURACY * beta * error)


def reject_misfits(problem: Problem, solution: Solution) -> Solution:
    """A run can also blow up without overflowing: its fit is then far worse than that of x = 0."""
    Y = problem.Y
    with np.errstate(over="ignore", invalid="ignore"):
        misfit = trial_energy(Y - problem.matrix.forward(solution.x.astype(Y.dtype, copy=False)))
    fits = misfit <= 2 * trial_energy(Y) + Y[0].size * problem.noise_var
    solution.reject(~fits.ravel() | (solution.status == Status.DIVERGED))
    return solution
