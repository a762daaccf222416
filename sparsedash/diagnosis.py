"""What a matrix is like for sparse recovery."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve, get_blas_funcs, svdvals
from scipy.sparse.linalg import LinearOperator, eigsh

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.linalg.overlaps import closest_overlaps, has_close_neighbours
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.recovery.inputs import matrix_and_rows
from sparsedash.recovery.units import Columns

_FULL_SVD_UP_TO = 500
_PEAKED = 2
"""How far the top eigenvalue may exceed that of a matrix of independent entries."""


def _greatest_eigenvalue(product: Callable[[Array], Array], square: Array) -> float:
    start = gaussian(stream(0, Purpose.MATRIX), (len(square),), square.dtype.kind == "c")
    operator = LinearOperator(square.shape, product, dtype=square.dtype)
    return float(eigsh(operator, 1, v0=start, tol=1e-3, return_eigenvectors=False)[0])


def _extreme_eigenvalues(A: Array) -> tuple[float, float]:
    """The least and greatest squared singular value. The least is zero if it is lost in rounding."""
    if min(A.shape) <= _FULL_SVD_UP_TO:
        greatest, least = svdvals(A)[[0, -1]] ** 2
        return (least if least > DEPENDENT**2 * greatest else 0), greatest
    # Lanczos on the Gram matrix and on its inverse costs a fraction of the whole spectrum.
    gram, multiply = get_blas_funcs(("herk", "hemv") if A.dtype.kind == "c" else ("syrk", "symv"), (A,))
    square = gram(1.0, A.T, trans=2 if len(A) < A.shape[1] else 0, lower=1)
    greatest = _greatest_eigenvalue(lambda v: multiply(1.0, square, v, lower=1), square)
    try:
        factor = cho_factor(square, lower=True, overwrite_a=True)
    except np.linalg.LinAlgError:
        return 0, greatest
    least = 1 / _greatest_eigenvalue(lambda v: cho_solve(factor, v, check_finite=False), square)
    return (least if least > DEPENDENT * greatest else 0), greatest


def diagnose(A: Any) -> dict[str, Any]:
    """Describe how well a matrix suits sparse recovery, and GAMP in particular.

    Parameters
    ----------
    A : array_like, shape (M, N)
        The matrix. Masked rows and columns of zeros are left out, and the other columns are scaled to norm 1.

    Returns
    -------
    dict
        - `coherence`: the largest overlap |aᵢᴴaⱼ| between two columns.
        - `welch_bound`: the least coherence that a matrix of this size can have.
        - `condition`: the largest singular value over the smallest.
        - `suits_gamp`: whether A is like the random matrices that GAMP assumes.
        - `why`: a sentence that explains `suits_gamp`.

    Raises
    ------
    ValueError
        If A is not a valid matrix, or is a LinearOperator that is too large to write out.

    References
    ----------
    docs/solving.md, under "Is GAMP suited?".
    """
    columns = Columns.of(*matrix_and_rows(A), rescale=True)
    if not isinstance(columns.A, np.ndarray):
        raise ValueError("a diagnosis needs the entries of A, and this LinearOperator is too large to write out")
    matrix = columns.matrix(columns.A.dtype)
    M, N = matrix.M, matrix.N
    closest, (least, greatest) = closest_overlaps(matrix.A), _extreme_eigenvalues(matrix.A)
    peak = greatest / (1 + math.sqrt(N / M)) ** 2
    suits, why = False, "Its singular values and column overlaps are like those of the random matrices GAMP assumes."
    if peak > _PEAKED:
        why = (
            f"Its largest singular value is {math.sqrt(peak):.1f} times a random matrix's, which can make GAMP diverge."
        )
    elif has_close_neighbours(matrix.A, closest):
        usual = np.median(closest)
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
