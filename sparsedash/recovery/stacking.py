"""A complex problem whose x is real, as a real one with the imaginary parts for further rows."""

import numpy as np
from scipy.sparse.linalg import LinearOperator

from sparsedash.linalg.arrays import Array


def stacked(values: Array, axis: int) -> Array:
    return np.concatenate([values.real, values.imag], axis)


def stacked_matrix(A: Array | LinearOperator) -> Array | LinearOperator:
    if not isinstance(A, LinearOperator):
        return stacked(A, 0)
    M, N = A.shape

    def adjoint(parts: Array) -> Array:
        return A.rmatvec(parts[:M] + 1j * parts[M:] if A.dtype.kind == "c" else parts[:M]).real

    return LinearOperator((2 * M, N), lambda x: stacked(A.matvec(x), 0), adjoint, dtype=float)
