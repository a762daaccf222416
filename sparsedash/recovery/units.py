"""The units in which solvers work: columns of norm 1, nonzeros near 1, and real numbers where the data allow."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from sparsedash.linalg.arrays import Array, divided, positive_or, smallest, trial_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.operator import Operator, probed_norms
from sparsedash.linalg.scaled import Scaled
from sparsedash.recovery.checks import checked_norms, numeric
from sparsedash.recovery.inputs import only_rows

_ROUNDING = 1e-14


class Columns(NamedTuple):
    """A as given, the norms of all its columns, and the norm and unit of those that are not zero."""

    A: Any
    norms: Array
    norm: Array
    unit: Array

    @classmethod
    def of(cls, A: Array | LinearOperator, kept: Array | None, rescale: bool) -> Self:
        """Of the `kept` rows alone."""
        if isinstance(A, LinearOperator):
            norms = numeric("A", probed_norms(A := only_rows(A, kept)))
        else:
            A, norms = checked_norms(A, kept)
        if not len(norm := norms if smallest(norms) > 0 else norms[norms > 0]):
            raise ValueError("A is all zeros")
        return cls(A, norms, norm, norm if rescale else np.ones(len(norm)))

    @property
    def seen(self) -> Array:
        return self.norms > 0

    @property
    def all_seen(self) -> bool:
        return len(self.norm) == len(self.norms)

    def matrix(self, dtype: np.dtype) -> Matrix:
        if isinstance(self.A, LinearOperator):
            return Operator(self.A, self.seen, self.unit, self.norm, dtype.kind == "c")
        return Scaled(
            self.A if self.all_seen else self.A.compress(self.seen, 1), self.norm, self.unit, dtype.kind == "c"
        )


def data_unit(Y: Array, deviation: float) -> Array:
    """The largest modulus in each problem, or the noise's deviation if that is more, as (problems, 1, 1)."""
    peaks = np.maximum.reduce(np.abs(Y), axis=(1, 2), keepdims=True, initial=deviation)
    return peaks if deviation else positive_or(peaks, 1)


def real_phases(Y: Array) -> tuple[Array, Array]:
    """The problems in which each snapshot is one phase times a real vector, and those phases."""
    peak = np.take_along_axis(Y, np.abs(Y).argmax(axis=2, keepdims=True), axis=2)
    size = np.where(peak != 0, np.abs(peak), 1)
    phase = np.where(peak != 0, divided(peak, size), 1)
    return (np.abs((Y * phase.conj()).imag) <= _ROUNDING * size).all(axis=(1, 2)), phase


def signal_unit(Y: Array, noise_var: Array | float, L: float) -> Array:
    """The size of a nonzero, if there are L of them and the columns have norm 1."""
    _, T, M = Y.shape
    power = trial_energy(Y) if T == 1 else trial_energy(Y) / T
    signal = np.maximum(power - float(M) * noise_var, 0.1 * power)
    if smallest(signal) == 0:
        signal = np.where(signal > 0, signal, np.where(noise_var > 0, noise_var, 1))
    return np.sqrt(signal / float(L))
