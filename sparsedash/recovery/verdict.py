"""Whether a run that came to rest may be called converged: its residual must agree with the noise that it reports."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc, gammainccinv

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.linalg.operator import Operator
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.l1 import LASSO, lasso_penalty

_BY_CHANCE = 1e-4
"""How often noise alone passes a test's threshold."""
_LEEWAY = 2
"""A noise variance, given or learned, may be too low by this factor without spoiling the fit."""
_EXACT = 1e-9
"""A residual with this share of y's energy is an exact fit, where no noise variance was stated to hold it to."""
_ROUNDING = 1e-26
_NOTHING = 0.01
"""A fit with under this share of the residual's energy explains nothing."""


def cleaned(Y: Array, solution: Solution) -> Array:
    """Less the offset and the outliers."""
    for part in (solution.offset, solution.outliers):
        if part is not None:
            Y = Y - part
    return Y


def judged(method: Solver, problem: Problem, solution: Solution, stated: Array | None) -> Solution:
    """With a status that the residual bears out. `stated` is the user's noise variance, before any floor."""
    Y = cleaned(problem.Y, solution)
    with np.errstate(all="ignore"):
        fit = problem.matrix.forward(solution.x)
        misfit, explained = trial_energy(Y - fit), trial_energy(fit)
    noise_var = problem.noise_var if solution.noise_var is None else solution.noise_var
    exact = _EXACT
    if stated is not None:
        noise_var, exact = stated, np.where(stated > 0, _ROUNDING, _EXACT)  # type: ignore[assignment]
    per_value = 1 if problem.matrix.is_complex else 0.5
    allowed = noise_var * gammainccinv(per_value * Y[0].size, _BY_CHANCE) / per_value
    if method is LASSO:
        allowed = allowed + _shrinkage(replace(problem, noise_var=noise_var), solution.x)
    status, at_rest = solution.status.copy(), solution.status == Status.CONVERGED
    if stated is None:
        for trial in np.flatnonzero(at_rest & (explained < _NOTHING * misfit).ravel()):
            if not _is_noise(problem, Y[trial]):
                status[trial] = Status.UNDETERMINED
    status[at_rest & ~(misfit <= _LEEWAY * allowed + exact * trial_energy(problem.Y)).ravel()] = Status.POOR_FIT
    return replace(solution, status=status)


def _shrinkage(problem: Problem, x: Array) -> Array:
    """The LASSO leaves λ of correlation with each column in use, and so λ²/‖a‖² in the residual, on purpose."""
    in_use = x.any(axis=1, keepdims=True)
    return lasso_penalty(problem) ** 2 * (in_use / problem.matrix.column_energy).sum(axis=2, keepdims=True)


def _is_noise(problem: Problem, y: Array) -> bool:
    """Whether least squares explains no more of y than of noise, by the F test. Without spare rows, none can say."""
    matrix = problem.matrix
    if isinstance(matrix, Operator) or matrix.M <= matrix.N:
        return False
    x, _, rank, _ = np.linalg.lstsq(matrix.A, y.T)
    fit, values = matrix.forward(x.T), len(y) * (2 if matrix.is_complex else 1)
    used, spare = values * rank, values * (matrix.M - rank)
    with np.errstate(divide="ignore"):
        ratio = np.vdot(fit, fit).real / np.vdot(y - fit, y - fit).real
    return bool(fdtrc(used, spare, ratio * spare / used) > _BY_CHANCE)
