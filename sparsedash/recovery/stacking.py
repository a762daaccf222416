"""A complex problem whose x is real, as a real one with the imaginary parts for further rows."""

import numpy as np
from scipy.sparse.linalg import LinearOperator

from sparsedash.linalg.arrays import Array
from sparsedash.recovery.fields import Fields, first_columns
from sparsedash.recovery.findings import LIKELY

_CONSTANTS = np.array([1, -1, 1j, -1j])
_DEVIATIONS = 4


def stacked(values: Array, axis: int) -> Array:
    return np.concatenate([values.real, values.imag], axis)


def stacked_matrix(A: Array | LinearOperator) -> Array | LinearOperator:
    if not isinstance(A, LinearOperator):
        return stacked(A, 0)
    M, N = A.shape

    def adjoint(parts: Array) -> Array:
        return A.rmatvec(parts[:M] + 1j * parts[M:] if A.dtype.kind == "c" else parts[:M]).real

    return LinearOperator((2 * M, N), lambda x: stacked(A.matvec(x), 0), adjoint, dtype=float)


def shows_offset(A: Array, Y: Array, kept: Array, fields: Fields) -> bool:
    """Whether either part of y seems to have one. A solver can only find a constant that both parts share."""
    residual = ((Y - fields["x"] @ A.T) * kept[:, None]).reshape(*Y.shape[:2], 2, -1)
    spread = np.sqrt(fields["noise_var"] * kept.sum(axis=1) / 2)[:, None, None]
    return bool(fields["offset"].any() or (np.abs(residual.sum(axis=3)) > _DEVIATIONS * spread).any())


def with_constants(A: Array) -> Array:
    """Four further columns, from which entries that are not negative can make any complex offset."""
    return np.c_[A, stacked(np.tile(_CONSTANTS, (len(A) // 2, 1)), 0)]


def unstacked(fields: Fields, N: int) -> Fields:
    """For the complex problem, with what any columns beyond the N found as part of its offset."""
    offset = (1 + 1j) * fields["offset"]
    if fields["x"].shape[2] > N:
        in_use = fields["support_probability"][..., N:].max(axis=2) >= LIKELY
        offset += in_use * (fields["x"][..., N:] @ _CONSTANTS)
        fields = first_columns(fields, N)
    return fields | {"noise_var": 2 * fields["noise_var"], "offset": offset}
