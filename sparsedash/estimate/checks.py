"""Checks on what the user brings. Each raises ValueError with the cause."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from scipy.sparse.linalg import LinearOperator

from sparsedash import params
from sparsedash.model.arrays import Array, column_norms
from sparsedash.params import Number, Parameter, Values

NOISE_VAR = Number("noise_var", "Noise variance", None, "E|w|² of each measurement.", (0, 1e308))
PRIOR_OPTIONS: dict[str, Parameter] = {
    p.name: p
    for p in (
        Number("nu", "Tail ν", None, "Degrees of freedom of the prior on x.", (1e-6, 1e6)),
        Number("lam", "Inverse scale λ", None, "Of the prior on x; at τ = 2, the mean of 1/γ.", (1e-100, 1e100)),
        Number("c", "Shape c", None, "Of the inverse-gamma prior on the noise variance.", (1e-12, 1e12)),
        Number("d", "Scale d", None, "Of the inverse-gamma prior on the noise variance.", (1e-100, 1e100)),
    )
}
"""Wider than a sweep's limits, since a prior given by its scale need not have a finite mean."""


def _numbers(name: str, raw: Any) -> Array:
    try:
        array = np.asarray(raw.toarray() if issparse(raw) else raw)
    except ValueError:
        raise ValueError(f"{name} must be an array of numbers, with rows of equal length") from None
    if array.dtype.kind not in "biufc" or array.size == 0:
        raise ValueError(f"{name} must be a non-empty array of numbers")
    return np.asarray(array, complex if array.dtype.kind == "c" else float, order="C")


def not_finite_at(array: Array) -> str:
    """The index of the first NaN or infinity, as in a message. Empty if there is none."""
    if (finite := np.isfinite(array)).all():
        return ""
    return ", ".join(map(str, np.unravel_index(finite.argmin(), finite.shape or (1,))))


def numeric(name: str, raw: Any) -> Array:
    """`raw` as a finite float64 or complex128 array."""
    array = _numbers(name, raw)
    if index := not_finite_at(array):
        raise ValueError(f"{name} has NaN or infinity at index {index}")
    return array


def matrix_and_norms(raw: Any) -> tuple[Array, Array]:
    """A, checked, and the norms of its columns, which show a NaN without another pass over it."""
    A = _numbers("A", raw)
    if A.ndim != 2:
        raise ValueError(f"A must have two dimensions, not shape {A.shape}")
    with np.errstate(over="ignore"):
        norms = column_norms(A)
    if not np.isfinite(norms).all():
        numeric("A", A)
        raise ValueError("A has a column whose norm is beyond the range of a float")
    return A, norms


def checked_matrix(raw: Any) -> Array:
    return matrix_and_norms(raw)[0]


def checked_L(raw: Any, N: int) -> int:
    if (L := int(params.L.parse(raw))) > N:
        raise ValueError(f"L must not exceed the {N} columns of A, but is {L}")
    return L


def checked_noise_prior(given: Values) -> tuple[float, float] | None:
    if ("c" in given) != ("d" in given):
        raise ValueError("c and d must be given together")
    return (given["c"], given["d"]) if "c" in given else None


def measurements(raw: ArrayLike, M: int) -> Array:
    """One problem per row."""
    y = numeric("y", raw)
    if y.shape in ((M,), (1, M)):
        return y.reshape(1, M)
    if y.ndim != 2 or len(y) != M:
        raise ValueError(f"A has {M} rows, but y has shape {y.shape}; it must be ({M},) or ({M}, T)")
    return np.ascontiguousarray(y.T)


def support_mask(raw: ArrayLike, N: int) -> Array:
    indices = np.atleast_1d(np.array(sorted(raw)) if isinstance(raw, set) else raw)
    if indices.dtype == bool and indices.shape == (N,):
        return indices
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= N):
        raise ValueError(f"support must list column indices from 0 to {N - 1}")
    return np.isin(np.arange(N), indices)


def checked_operator(operator: LinearOperator) -> LinearOperator:
    if 0 in operator.shape:
        raise ValueError("A must not be empty")
    try:
        operator.rmatvec(np.zeros(operator.shape[0]))
    except NotImplementedError:
        raise ValueError("A is a LinearOperator without rmatvec, and products with Aᴴ are needed") from None
    return operator
