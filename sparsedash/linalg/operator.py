"""A measurement matrix known only through its products."""

from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import Pooled
from sparsedash.linalg.randomness import Purpose, gaussian, stream

_PROBES, _AT_ONCE = 256, 16


def probed_norms(operator: Any) -> Array:
    """The column norms of a SciPy LinearOperator, to about 5%, since E|a_iᴴz|² = ‖a_i‖² for white z."""
    rng, is_complex = stream(0, Purpose.MATRIX), operator.dtype.kind == "c"
    norms = np.zeros(operator.shape[1])
    for _ in range(_PROBES // _AT_ONCE):
        matched = operator.rmatmat(gaussian(rng, (operator.shape[0], _AT_ONCE), is_complex))
        norms = np.hypot(norms, np.hypot.reduce(np.abs(matched), axis=1))
    norms /= np.sqrt(_PROBES)
    if norms.all() and np.log(norms).var() < 1.2 / (_PROBES * (4 if is_complex else 2)):
        # They differ no more than probing alone makes them, so their common value is the better estimate.
        norms[:] = np.exp(np.log(norms).mean())
    return norms


class Operator(Pooled):
    """The `seen` columns of a LinearOperator, each divided by its `unit`. It has no entries or factorisations."""

    def __init__(self, operator: Any, seen: Array, unit: Array, norm: Array, is_complex: bool) -> None:
        self.operator, self.seen, self.unit, self.is_complex = operator, seen, unit, is_complex
        self.M, self.N = operator.shape[0], len(unit)
        self.column_energy = abs2(norm / unit)

    def _apply(self, product: Any, batch: Array) -> Array:
        if batch.dtype.kind == "c" and self.operator.dtype.kind != "c":
            # A real operator's code need not expect complex vectors.
            return self._apply(product, batch.real) + 1j * self._apply(product, batch.imag)
        vectors = batch.reshape(-1, batch.shape[-1])
        return np.asarray(product(vectors.T), batch.dtype).T.reshape(*batch.shape[:-1], -1)

    def forward(self, X: Array) -> Array:
        full = np.zeros((*X.shape[:-1], len(self.seen)), X.dtype)
        full[..., self.seen] = X / self.unit
        return self._apply(self.operator.matmat, full)

    def adjoint(self, Y: Array) -> Array:
        return self._apply(self.operator.rmatmat, Y)[..., self.seen] / self.unit
