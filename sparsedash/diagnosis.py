"""What a matrix is like for sparse recovery."""

import math
from typing import Any

import numpy as np
from scipy.linalg import eigvalsh, get_blas_funcs, svdvals

from sparsedash.estimate.units import Columns
from sparsedash.model.matrix import DEPENDENT, Array

_BLOCK = 256
_SMALL = 10**6
_PEAKED, _OVERLAPPING = 2, 1.3
"""How far the top eigenvalue, and a column's closest overlap, may exceed those of independent entries."""


def _closest_overlaps(A: Array) -> Array:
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


def _extreme_eigenvalues(A: Array) -> tuple[float, float]:
    """The least and greatest squared singular value. The least is zero if it is lost in rounding."""
    if A.size <= _SMALL:
        values, rounding = svdvals(A) ** 2, DEPENDENT**2
    else:
        gram = get_blas_funcs("herk" if A.dtype.kind == "c" else "syrk", (A,))
        square = gram(1.0, A.T, trans=2 if len(A) < A.shape[1] else 0, lower=1)
        values, rounding = eigvalsh(square, overwrite_a=True), DEPENDENT
    least, greatest = float(values.min()), float(values.max())
    return (least if least > rounding * greatest else 0), greatest


def diagnose(A: Any) -> dict[str, Any]:
    """Coherence, its Welch bound, the condition number, and whether GAMP suits A and why.

    All are of A with columns of zeros left out and the rest normalised.
    """
    columns = Columns.of(A, rescale=True)
    if not isinstance(columns.A, np.ndarray):
        raise ValueError("a diagnosis needs the entries of A, and this LinearOperator is too large to write out")
    matrix = columns.matrix(columns.A.dtype)
    M, N = matrix.M, matrix.N
    closest, (least, greatest) = _closest_overlaps(matrix.A), _extreme_eigenvalues(matrix.A)
    peak = greatest / (1 + math.sqrt(N / M)) ** 2
    by_chance = math.sqrt((1 if matrix.is_complex else 2) * math.log(N + 1) / M)
    suits, why = False, "Its singular values and column overlaps are like those of the random matrices GAMP assumes."
    if peak > _PEAKED:
        why = (
            f"Its largest singular value is {math.sqrt(peak):.1f} times a random matrix's, which can make GAMP diverge."
        )
    elif (usual := np.median(closest)) > _OVERLAPPING * by_chance:
        why = f"A typical column overlaps its closest neighbour by {usual:.2f}, too much for GAMP to tell them apart."
    else:
        suits = True
    return {
        "coherence": float(closest.max()),
        "welch_bound": math.sqrt((N - M) / (M * (N - 1))) if N > M else 0.0,
        "condition": math.sqrt(greatest / least) if least else math.inf,
        "suits_gamp": suits,
        "why": why,
    }
