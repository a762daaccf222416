"""Whether a run that came to rest may be called converged: its residual must agree with the noise that it reports."""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.operator import Operator
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.l1 import LASSO, lasso_penalty
from sparsedash.solvers.row_norms import noise_energy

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
    fit, misfit = _fit(problem.matrix, solution.x, Y)
    if poor := _poor_fits(method, problem, solution, misfit, stated):
        solution = _demoted(solution, poor, Status.POOR_FIT)
    if stated is None and (unexplained := _unexplained(problem, solution, Y, fit, misfit)):
        solution = _demoted(solution, unexplained, Status.UNDETERMINED)
    return solution


def _demoted(solution: Solution, trials: list[int], verdict: Status) -> Solution:
    status = solution.status.copy()
    status[trials] = verdict
    return replace(solution, status=status)


@np.errstate(all="ignore")
def _fit(matrix: Matrix, x: Array, Y: Array) -> tuple[Array, Array]:
    """Ax, and the energy of the residual."""
    fit = matrix.forward_once(x)
    return fit, trial_energy(Y - fit)


def _poor_fits(method: Solver, problem: Problem, solution: Solution, misfit: Array, stated: Array | None) -> list[int]:
    """The converged trials whose residual is more than noise, shrinkage and rounding can explain."""
    learned = problem.noise_var if solution.noise_var is None else solution.noise_var
    noise_var, matrix = learned if stated is None else stated, problem.matrix
    allowed = noise_var * (_LEEWAY * noise_energy(problem.T * matrix.M, matrix.is_complex, _BY_CHANCE))
    if np.count_nonzero(misfit <= allowed) == len(misfit):
        return []
    if method is LASSO:
        allowed = allowed + _LEEWAY * _shrinkage(replace(problem, noise_var=noise_var), solution.x)
    exact = _EXACT if stated is None else np.where(stated > 0, _ROUNDING, _EXACT)
    fits = (misfit <= allowed + exact * trial_energy(problem.Y)).ravel()
    return np.flatnonzero(~fits & (solution.status == Status.CONVERGED)).tolist()


@np.errstate(over="ignore", invalid="ignore")
def _unexplained(problem: Problem, solution: Solution, Y: Array, fit: Array, misfit: Array) -> list[int]:
    """The converged trials that explain next to nothing of a y which may be more than noise."""
    idle = np.flatnonzero(trial_energy(fit) < _NOTHING * misfit).tolist()
    return [trial for trial in idle if solution.status[trial] == Status.CONVERGED and not _is_noise(problem, Y[trial])]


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
