"""The units in which solvers work: columns of norm 1, nonzeros near 1, and real numbers where the data allow."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from sparsedash.estimate.checks import checked_matrix, checked_operator, numeric
from sparsedash.model.matrix import Array, Matrix, column_norms, divided, energy
from sparsedash.model.operator import Operator, probed_norms

_WRITTEN_OUT = 2**20
"""An operator with no more entries than this is cheaper to write out than to probe, and that is exact."""
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Columns:
    """A as given, which of its columns are not zero, and the norm and unit of those."""

    A: Any
    seen: Array
    norm: Array
    unit: Array

    @classmethod
    def of(cls, A: Any, rescale: bool) -> Self:
        if not isinstance(A, LinearOperator):
            A = checked_matrix(A)
        elif np.prod(checked_operator(A).shape) <= _WRITTEN_OUT:
            M, N = A.shape
            A = checked_matrix(A.rmatmat(np.eye(M)).conj().T if M < N else A.matmat(np.eye(N)))
        norms = numeric("A", probed_norms(A)) if isinstance(A, LinearOperator) else column_norms(A)
        if not (seen := norms > 0).any():
            raise ValueError("A is all zeros")
        return cls(A, seen, norms[seen], norms[seen] if rescale else np.ones(seen.sum()))

    def matrix(self, dtype: np.dtype) -> Matrix:
        if isinstance(self.A, LinearOperator):
            return Operator(self.A, self.seen, self.unit, self.norm, dtype.kind == "c")
        return Matrix(np.asarray(divided(self.A[:, self.seen], self.unit), dtype, order="C"))


def peaks(Y: Array, joint: bool) -> Array:
    """The entry of largest modulus in each row, or in all of them if they are joint, as (trials, 1)."""
    rows = Y.reshape(1, -1) if joint else Y
    return np.broadcast_to(np.take_along_axis(rows, np.abs(rows).argmax(axis=1)[:, None], axis=1), (len(Y), 1))


def real_phases(Y: Array, joint: bool) -> tuple[Array, Array]:
    """Which rows are one phase times a real vector, and that phase. Joint rows must all be."""
    peak = peaks(Y, joint=False)
    size = np.where(peak != 0, np.abs(peak), 1)
    phase = np.where(peak != 0, divided(peak, size), 1)
    real = (np.abs((Y * phase.conj()).imag) <= _ROUNDING * size).all(axis=1)
    return (np.full_like(real, real.all()) if joint else real), phase


def signal_unit(Y: Array, noise_var: Array, L: float, joint: bool) -> Array:
    """The size of a nonzero, if there are L of them and the columns have norm 1."""
    signal = np.maximum(energy(Y) - Y.shape[1] * noise_var, 0.1 * energy(Y))
    if joint:
        signal[:] = signal.mean()
    return np.sqrt(np.where(signal > 0, signal, np.where(noise_var > 0, noise_var, 1)) / L)
