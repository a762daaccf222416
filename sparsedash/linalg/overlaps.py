"""How much the unit-norm columns of a matrix overlap."""

import math
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import betainccinv

from sparsedash.linalg.arrays import Array, with_unit_columns
from sparsedash.linalg.matrix import Matrix

_BLOCK = 256
_SMALL = 10**6
_MARGIN = 1.3
_ROUNDING = 1e-10
_FEW_ROWS = 64
"""Up to here `_has_outlying_overlaps` can put an overlap near 1 down to chance."""

_clustered: WeakKeyDictionary[Matrix, bool] = WeakKeyDictionary()


def real_dimensions(matrix: Matrix) -> int:
    """Of each entry. A complex array can hold a real matrix."""
    return 2 if matrix.is_complex and matrix.A.imag.any() else 1


def closest_overlaps(A: Array) -> Array:
    """Each column's largest |a_iᴴa_j|, from strips of the upper triangle so that the Gram matrix is never held."""
    if A.size > _SMALL:
        A = A.astype(np.complex64 if A.dtype.kind == "c" else np.float32)
    closest = np.zeros(A.shape[1])
    for first in range(0, len(closest), _BLOCK):
        own = slice(first, first + _BLOCK)
        strip = np.abs(A[:, own].conj().T @ A[:, first:])
        np.fill_diagonal(strip, 0)
        closest[own] = np.maximum(closest[own], strip.max(axis=1))
        closest[first:] = np.maximum(closest[first:], strip.max(axis=0))
    return closest


def has_close_neighbours(A: Array, closest: Array) -> bool:
    """Whether a typical column's closest overlap is well above what independent entries give by chance."""
    M, N = A.shape
    by_chance = math.sqrt((1 if A.dtype.kind == "c" else 2) * math.log(N + 1) / M)
    return bool(np.median(closest) > _MARGIN * by_chance)


def _has_outlying_overlaps(matrix: Matrix) -> bool:
    """Whether some pair of unit-norm columns overlaps more than the greatest of so many Gaussian overlaps would."""
    if (pairs := matrix.N * (matrix.N - 1)) == 0:
        return False
    smaller = matrix.gram if matrix.M > matrix.N else Matrix(matrix.A.T).gram
    mean_square = (np.vdot(smaller, smaller).real - matrix.total_power) / pairs
    # The greatest passes this level in one matrix of a thousand.
    by_chance = 2 / real_dimensions(matrix) * math.log(500 * pairs) * mean_square
    return bool(closest_overlaps(matrix.A).max() ** 2 > max(by_chance, _ROUNDING))


def _has_close_pair(unit: Matrix) -> bool:
    """Whether two columns share over half their energy, and more than random directions do in 99 matrices of 100."""
    half = real_dimensions(unit) / 2
    by_chance = betainccinv(half, half * (unit.M - 1), 0.01 / math.comb(unit.N, 2))
    return bool(closest_overlaps(unit.A).max() ** 2 > max(by_chance, 0.5))


def is_clustered(matrix: Matrix) -> bool:
    """Whether some columns, of any norms, are much closer in direction than the rest."""
    if matrix not in _clustered:
        unit = Matrix(with_unit_columns(matrix.A)).single
        few_rows = 1 < unit.M <= _FEW_ROWS and unit.N > 1
        _clustered[matrix] = _has_outlying_overlaps(unit) or (few_rows and _has_close_pair(unit))
    return _clustered[matrix]


@dataclass(frozen=True)
class Neighbours:
    """For each column i, the two `columns` j that overlap it most, and the `products` a_iᴴa_j."""

    columns: Array
    products: Array

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        columns, products, norms = [], [], np.sqrt(matrix.column_energy)
        for first in range(0, matrix.N, _BLOCK):
            strip = matrix.A[:, first : first + _BLOCK].conj().T @ matrix.A
            overlap = np.abs(strip) / norms
            np.fill_diagonal(overlap[:, first:], -1)
            columns.append(np.argsort(-overlap, axis=1)[:, : min(2, matrix.N - 1)])
            products.append(np.take_along_axis(strip, columns[-1], axis=1))
        return cls(np.concatenate(columns), np.concatenate(products))
