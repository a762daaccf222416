"""The user's A and y, from whichever library they come, as plain arrays or a SciPy operator."""

from typing import Any

import numpy as np
from scipy.sparse import eye_array, issparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from sparsedash.linalg.arrays import Array
from sparsedash.recovery.memory import fits, too_large

_WRITTEN_OUT = 2**20
"""An operator with no more entries than this is cheaper to write out than to probe, and that is exact."""


def _array(name: str, raw: Any) -> Array:
    """Masked, if `raw` or any of its rows is."""
    if isinstance(raw, np.ndarray):
        return raw
    if issparse(raw):
        M, N, is_complex = raw.shape[0], raw.shape[-1] if raw.ndim > 1 else 1, raw.dtype.kind == "c"
        if not fits(M * N, is_complex):
            raise too_large(f"{name} ({M}×{N}), made dense,", M * N, is_complex, "pass A as a LinearOperator")
        return raw.toarray()
    has_masked_rows = isinstance(raw, list | tuple) and any(map(np.ma.isMaskedArray, raw))
    try:
        array = np.ma.stack(raw) if has_masked_rows else np.asarray(raw)
        if array.dtype == object and hasattr(raw, "isna"):
            # pandas gives objects for columns of mixed or nullable types.
            return np.array(np.where(raw.isna(), np.nan, array).tolist())
    except ValueError:
        raise ValueError(f"{name} must be an array of numbers, with rows of equal length") from None
    return array


def numbers(name: str, raw: Any) -> tuple[Array, Array | None]:
    """As float64 or complex128, with zeros for masked entries; and the mask, if it hides any."""
    array, mask = _array(name, raw), None
    if (kind := array.dtype.kind) not in "biufc" or array.size == 0:
        raise ValueError(f"{name} must be a non-empty array of numbers")
    if np.ma.is_masked(array):
        array, mask = np.ma.filled(array, 0), np.ma.getmaskarray(array)
    return np.asarray(array, complex if kind == "c" else float, order="C"), mask


def is_operator(A: Any) -> bool:
    """PyLops's operators have the methods of SciPy's, but not its class."""
    return hasattr(A, "matvec") and hasattr(A, "shape")


def _operator(raw: Any) -> Array | LinearOperator:
    M, N = map(int, raw.shape)
    if not M * N:
        raise ValueError("A must not be empty")
    operator = raw
    if not isinstance(raw, LinearOperator):
        # SciPy passes columns, which other libraries' operators need not take.
        adjoint = (lambda v: raw.rmatvec(v.ravel())) if hasattr(raw, "rmatvec") else None
        operator = LinearOperator((M, N), lambda v: raw.matvec(v.ravel()), adjoint, dtype=getattr(raw, "dtype", None))
    try:
        operator.rmatvec(np.zeros(M))
    except NotImplementedError:
        raise ValueError("A is a LinearOperator without rmatvec, and products with Aᴴ are needed") from None
    if M * N > _WRITTEN_OUT:
        return operator
    return operator.rmatmat(np.eye(M)).conj().T if M < N else operator.matmat(np.eye(N))


def matrix_and_rows(raw: Any) -> tuple[Array | LinearOperator, Array | None]:
    """A, and which of its rows have no masked entry. None stands for all of them."""
    if is_operator(raw) and isinstance(raw := _operator(raw), LinearOperator):
        return raw, None
    A, mask = numbers("A", raw)
    if A.ndim != 2:
        raise ValueError(f"A must have two dimensions, not shape {A.shape}")
    if mask is None:
        return A, None
    if not (whole := np.logical_not(mask.any(axis=1))).any():
        raise ValueError("every row of A has a masked entry, so no measurement is left")
    return A, whole


def only_rows(A: Array | LinearOperator, kept: Array | None) -> Array | LinearOperator:
    if kept is None or kept.all():
        return A
    if isinstance(A, LinearOperator):
        return aslinearoperator(eye_array(len(kept), format="csr")[kept]) @ A
    return A[kept]
