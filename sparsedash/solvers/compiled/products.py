"""Norms and products for the kernels. A batch is (trials, T, n), as everywhere else."""

from typing import Any

import numpy as np

from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array


@part
def abs2(z: Any) -> Any:
    return z.real * z.real + z.imag * z.imag


@part
def energy(values: Array) -> float:
    """Of one trial's (T, n) array."""
    total = 0.0
    for t in range(values.shape[0]):
        for i in range(values.shape[1]):
            total += abs2(values[t, i])
    return total


@part
def row_energy(x: Array, out: Array) -> None:
    """Σ_t|x_ti|² for each entry of one trial's (T, N) array."""
    for i in range(len(out)):
        out[i] = abs2(x[0, i])
    for t in range(1, len(x)):
        for i in range(len(out)):
            out[i] += abs2(x[t, i])


@part
def _times(batch: Array, trials: Array, factor: Array, conjugate: bool, out: Array) -> None:
    """All the trials' snapshots share one product, in the precision of `factor`."""
    T, (inner, outer) = batch.shape[1], factor.shape
    rows = np.empty((len(trials) * T, inner), factor.dtype)
    for row in range(len(rows)):
        given = batch[trials[row // T], row % T]
        for i in range(inner):
            rows[row, i] = given[i].conjugate() if conjugate else given[i]
    product = np.empty((len(rows), outer), factor.dtype)
    if len(rows) == 1:
        np.dot(rows[0], factor, product[0])
    else:
        np.dot(rows, factor, product)
    for row in range(len(rows)):
        result = out[trials[row // T], row % T]
        for i in range(outer):
            result[i] = product[row, i].conjugate() if conjugate else product[row, i]


@part
def forward(A: Array, X: Array, trials: Array, out: Array) -> None:
    """Ax, for these trials alone."""
    _times(X, trials, A.T, False, out)


@part
def adjoint(A: Array, Y: Array, trials: Array, out: Array) -> None:
    """Aᴴy, for these trials alone."""
    _times(Y, trials, A, True, out)


@part
def set_residual(A: Array, X: Array, Y: Array, trials: Array, out: Array) -> None:
    """y − Ax, for these trials alone."""
    forward(A, X, trials, out)
    for k in trials:
        for t in range(Y.shape[1]):
            for m in range(Y.shape[2]):
                out[k, t, m] = Y[k, t, m] - out[k, t, m]
