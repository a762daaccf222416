"""How much the unit-norm columns of a matrix overlap."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import betainccinv

from sparsedash.linalg.arrays import Array, column_energy, with_unit_columns
from sparsedash.linalg.matrix import Matrix

_BLOCK = 128
_SMALL = 10**6
_MARGIN = 1.3
_ROUNDING = 1e-10
_FEW_ROWS = 64
"""Up to here the Gaussian level can put an overlap near 1 down to chance."""

_clustered: WeakKeyDictionary[Matrix, bool] = WeakKeyDictionary()


def real_dimensions(matrix: Matrix) -> int:
    """Of each entry. A complex array can hold a real matrix."""
    return 2 if matrix.is_complex and matrix.A.imag.any() else 1


def _strips(A: Array) -> Iterator[tuple[int, Array]]:
    """The upper triangle of |AᴴA|, never held whole: each strip's first row, and the strip from that column on."""
    for first in range(0, A.shape[1], _BLOCK):
        strip = np.abs(A[:, first : first + _BLOCK].conj().T @ A[:, first:])
        np.fill_diagonal(strip, 0)
        yield first, strip


def closest_overlaps(A: Array) -> Array:
    """Each column's largest |a_iᴴa_j|."""
    closest = np.zeros(A.shape[1])
    for first, strip in _strips(Matrix(A).single.A if A.size > _SMALL else A):
        own = slice(first, first + _BLOCK)
        closest[own] = np.maximum(closest[own], strip.max(axis=1))
        closest[first:] = np.maximum(closest[first:], strip.max(axis=0))
    return closest


def has_close_neighbours(A: Array, closest: Array) -> bool:
    """Whether a typical column's closest overlap is well above what independent entries give by chance."""
    M, N = A.shape
    by_chance = math.sqrt((1 if A.dtype.kind == "c" else 2) * math.log(N + 1) / M)
    return bool(np.median(closest) > _MARGIN * by_chance)


def _squared_overlaps(A: Array) -> tuple[float, float]:
    """The greatest and the mean of |a_iᴴa_j|² over all pairs of columns."""
    greatest, total, N = 0.0, 0.0, A.shape[1]
    for _, strip in _strips(A):
        # The square at the left of a strip already holds each of its pairs twice.
        squares = column_energy(strip)
        total += float(2 * squares.sum() - squares[:_BLOCK].sum())
        greatest = max(greatest, float(strip.max()) ** 2)
    return greatest, total / (N * (N - 1))


def _has_outlying_pair(matrix: Matrix) -> bool:
    M, N, dimensions = matrix.M, matrix.N, real_dimensions(matrix)
    greatest, mean = _squared_overlaps(Matrix(with_unit_columns(matrix.A)).single.A)
    # The greatest of so many Gaussian overlaps passes this level in one matrix of a thousand.
    if greatest > max(2 / dimensions * math.log(500 * N * (N - 1)) * mean, _ROUNDING):
        return True
    if not 1 < M <= _FEW_ROWS or greatest <= 0.5:
        return False
    # Two columns share over half their energy. Random directions stay under this level in 99 matrices of 100.
    return bool(greatest > betainccinv(dimensions / 2, dimensions / 2 * (M - 1), 0.01 / math.comb(N, 2)))


def is_clustered(matrix: Matrix) -> bool:
    """Whether some columns, of any norms, are much closer in direction than the rest."""
    if matrix not in _clustered:
        _clustered[matrix] = matrix.N > 1 and _has_outlying_pair(matrix)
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
