"""How much the unit-norm columns of a matrix overlap."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix

_BLOCK = 256
_SMALL = 10**6
_MARGIN = 1.3
_ROUNDING = 1e-10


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


def has_outlying_overlaps(matrix: Matrix) -> bool:
    """Whether some pair of unit-norm columns overlaps more than the greatest of so many Gaussian overlaps would."""
    if (pairs := matrix.N * (matrix.N - 1)) == 0:
        return False
    smaller = matrix.gram if matrix.M > matrix.N else Matrix(matrix.A.T).gram
    mean_square = (np.vdot(smaller, smaller).real - matrix.total_power) / pairs
    # The greatest passes this level in one matrix of a thousand.
    by_chance = (1 if matrix.A.imag.any() else 2) * math.log(500 * pairs) * mean_square
    return bool(closest_overlaps(matrix.A).max() ** 2 > max(by_chance, _ROUNDING))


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
