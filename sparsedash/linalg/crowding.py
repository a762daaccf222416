"""Whether a matrix's columns overlap their neighbours, judged from a sample so that any size is quick."""

import math
from functools import lru_cache

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream

_SAMPLED = 64
"""Columns, which is enough for a median."""
_MARGIN = 1.3
"""Over the closest overlap that independent entries give by chance."""
_CLOSE = 0.6
"""An overlap that is large even if chance explains it, as it does with few rows."""
_STILL_CLOSE = 0.2
"""Steering vectors on a grid twice as fine as the array resolves have 0.64, at any size."""
_WEAK = 0.02
"""Directions under this share of the mean squared singular value are taken to be lost in the noise."""


def columns_overlap(matrix: Matrix) -> bool:
    """Whether a typical column is close to another, and stays so once A's strongest directions are evened out.

    A common mean or a large condition number also brings columns close, but an exact linear step undoes those.
    """
    M, N = matrix.M, matrix.N
    sample = _sample(N)
    columns, norms = matrix.columns(sample), np.sqrt(matrix.column_energy)
    by_chance = math.sqrt((1 if matrix.is_complex else 2) * math.log(N + 1) / M)
    if typical(largest_overlaps(matrix.adjoint(columns), sample, norms)) <= min(_MARGIN * by_chance, _CLOSE):
        return False
    s2, _, D = matrix.spectrum
    weight = 1 / (s2 + _WEAK * s2.mean())
    products = D.adjoint(weight * D.columns(sample))
    return typical(largest_overlaps(products, sample, np.sqrt(weight @ D.power))) > _STILL_CLOSE


@lru_cache(maxsize=8)
def _sample(N: int) -> Array:
    return stream(0, Purpose.MATRIX).permutation(N)[:_SAMPLED].copy()


def largest_overlaps(products: Array, columns: Array, norms: Array) -> Array:
    """The largest |a_iᴴa_j|/(‖a_i‖‖a_j‖) of each of these columns with another, given their `products` Aᴴa_i.

    It is NaN for a column of zeros, which no other column counts.
    """
    overlaps = np.abs(products)
    overlaps /= norms
    overlaps[np.arange(len(columns)), columns] = 0
    return np.asarray(np.fmax.reduce(overlaps, axis=1) / norms[columns])


def typical(overlaps: Array) -> float:
    """Their median, with NaN as the largest. On so few values, NumPy's own takes five times as long."""
    ordered = np.sort(overlaps).tolist()
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
