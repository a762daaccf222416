"""Whether VAMP's answer, with its prior learned, can be shown to have worked.

VAMP settles on wrong answers too, and its learned noise then grows to match. So its own status is not enough: the
answer must also be one that VAMP's model describes.
"""

import math

import numpy as np
from scipy.special import betainc

from sparsedash.chains.learning import QUIETEST as QUIETEST_SAMPLED
from sparsedash.linalg.arrays import Array, abs2, row_energy, smallest, total
from sparsedash.linalg.crowding import columns_overlap, largest_overlaps
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import QUIETEST, Problem, mean_power
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.uneven_noise import SURE

_PARALLEL, _CLOSE = 0.85, 0.5
"""Overlaps. Under the first, a common mean is taken out before the second applies, since VAMP undoes one."""
_HEAVY_TAIL, _MANY = 0.01, 8
"""The chance that Gaussian nonzeros pass for a heavy tail. Under so many, a tail must be a hundred times clearer."""
_SURPRISE = 12.0
"""A squared z-score."""


def worked(problem: Problem, solution: Solution, screened: bool = False) -> Array:
    """For each trial. One that was `screened` is known to have no offset, outliers or uneven noise left."""
    assert solution.support_probability is not None
    matrix, probability = problem.matrix, solution.support_probability[:, 0]
    found, rows = probability > 0.5, matrix.M * (2 - 1 / problem.T) ** 0.5
    sound = (solution.status == Status.CONVERGED) & (probability.max(axis=1) > 0.99)
    sound &= probability.sum(axis=1) <= 0.55 * rows - 1.5 * math.sqrt(rows)
    if problem.nonnegative:
        sound[:] = False
    if np.count_nonzero(sound):
        sound &= _sizes_are_alike(solution.x, found) & _leaves_only_noise(problem, solution, found, sound, screened)
    if np.count_nonzero(sound) and smallest(matrix.column_energy) > 0 and columns_overlap(matrix):
        sound[:] = False
    if np.count_nonzero(sound):
        (columns,) = found[sound].any(axis=0).nonzero()
        if len(rivalled := columns[have_rivals(matrix, columns)]):
            sound &= ~found[:, rivalled].any(axis=1)
    return np.asarray(sound | ~problem.Y.any(axis=(1, 2)))


def have_rivals(matrix: Matrix, columns: Array) -> Array:
    """Whether each of these columns is closer to some other than chance would make it."""
    M, N = matrix.M, matrix.N
    products, energies = matrix.adjoint(matrix.columns(columns)), np.maximum(matrix.column_energy, 1e-300)
    by_chance = math.sqrt(-math.expm1(-(1 if matrix.is_complex else 2) * math.log(1000 * N) / M))
    raw, close = largest_overlaps(products, columns, np.sqrt(energies)), max(_CLOSE, by_chance)
    if not np.count_nonzero(raw > close):
        return raw > _PARALLEL
    sums = _column_sums(matrix)
    norms = np.sqrt(np.maximum(energies - abs2(sums) / M, 1e-12 * energies))
    centred = largest_overlaps(products - np.outer(sums[columns], sums.conj()) / M, columns, norms)
    return np.asarray((raw > _PARALLEL) | ((raw > close) & (centred > close)))


def _column_sums(matrix: Matrix) -> Array:
    return matrix.adjoint(np.ones(matrix.M)).conj()


def _sizes_are_alike(x: Array, found: Array) -> Array:
    """Fisher's test of whether the largest nonzero has too large a share of their energy."""
    energies, L = row_energy(x)[:, 0] * found, found.sum(axis=1)
    shape = x.shape[1] * (1 if x.dtype.kind == "c" else 0.5)
    rest = 1 - energies.max(axis=1) / np.maximum(energies.sum(axis=1), 1e-300)
    chance = L * betainc(shape * np.maximum(L - 1, 1), shape, rest)
    return np.asarray((L < 2) | (chance > np.where(L < _MANY, _HEAVY_TAIL / 100, _HEAVY_TAIL)))


def is_clean(residual: Array) -> Array:
    """For each trial, whether it shows neither an offset nor an outlier."""
    M, squares = residual.shape[2], row_energy(residual)[:, 0]
    level, median = squares.sum(axis=1) / M, np.partition(squares, M // 2, axis=1)[:, M // 2]
    # Outliers raise the mean square and not the median, which is 1/2.2 of it. With few rows the median is too rough.
    typical = np.maximum(2.2 * median, level * (M < 40))
    no_offset = row_energy(total(residual)).ravel() <= _SURPRISE * M * level
    return np.asarray(no_offset & (squares.max(axis=1) <= (2 * math.log(M) + _SURPRISE) * typical))


def _rough_link(fit: Array, residual: Array) -> Array:
    """The z-score of the correlation between their sizes. It needs no sorting, and outliers are caught apart."""
    first, second = (sizes - total(sizes) / sizes.shape[1] for sizes in (abs(fit[:, 0]), abs(residual[:, 0])))
    scale = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second) / first.shape[1])
    return np.asarray(np.vecdot(first, second) / (scale + 1e-300))


def _leaves_only_noise(problem: Problem, solution: Solution, found: Array, wanted: Array, screened: bool) -> Array:
    """The residual has no more power than a given noise, is clean, and has no link to the signal."""
    matrix, M, power = problem.matrix, problem.matrix.M, problem.mean_power().ravel()
    residual = problem.Y - matrix.forward(solution.x)
    level, given = mean_power(residual).ravel(), problem.noise_var.ravel() * problem.noise_known
    sound = (level <= given * (1 + 6 / math.sqrt(M * problem.T))) | (not problem.noise_known)
    if not screened:
        sound &= is_clean(residual)
        if not problem.noise_known:
            sound &= _rough_link(matrix.forward(solution.x * found[:, None]), residual) < SURE
        if abs2(_column_sums(matrix)).sum() > 0.25 * M * matrix.total_power:
            # Columns that share a mean can stand in for an offset, and the price is more noise.
            sound &= level < 0.01 * problem.Y.var(axis=2).mean(axis=1)
        else:
            sound &= mean_power(total(problem.Y)).ravel() <= _SURPRISE * M * power
    # Small nonzeros can hide under the least noise that VAMP assumes. Least squares shows them.
    for trial in (wanted & (level < 10 * QUIETEST * power)).nonzero()[0]:
        columns, Y = matrix.columns(np.flatnonzero(found[trial])), problem.Y[trial]
        left = abs2(Y - np.linalg.lstsq(columns.T, Y.T)[0].T @ columns).mean()
        sound[trial] = left <= max(QUIETEST_SAMPLED * power[trial], 2 * given[trial])
    return np.asarray(sound)
