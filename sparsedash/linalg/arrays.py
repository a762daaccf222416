"""Norms, sums and blocks of real or complex arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
SAFE_TO_SQUARE = 1e140
"""Numbers between this and its inverse can be squared and summed without overflow or loss of digits."""


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2 if z.dtype.kind == "c" else z * z


def inner(u: Array, v: Array) -> Array:
    """Re⟨u, v⟩ along the last axis, which is kept with length 1."""
    return np.vecdot(u, v).real[..., None]


def energy(z: Array) -> Array:
    return inner(z, z)


def trial_energy(z: Array) -> Array:
    """Of a (trials, T, n) array, over all of each trial's snapshots, as (trials, 1, 1)."""
    flat = z if z.ndim == 3 and z.shape[1] == 1 else z.reshape(len(z), 1, -1)
    return np.vecdot(flat, flat).real[..., None]


def smallest(values: Array) -> float:
    """NaN if there is one. On a short array this takes a quarter of the time of `min`."""
    return values.item(values.argmin())


def largest(values: Array) -> float:
    return values.item(values.argmax())


def positive_or(values: Array, fallback: float) -> Array:
    """With the fallback in place of each value that is not positive."""
    return values if smallest(values) > 0 else np.where(values > 0, values, fallback)


def row_energy(x: Array) -> Array:
    """Σ_t|x_ti|² for each entry of a (trials, T, N) array, as (trials, 1, N)."""
    return abs2(x) if x.shape[1] == 1 else abs2(x).sum(axis=1, keepdims=True)


def as_columns(snapshots: Array) -> Array:
    """A copy of one trial's (T, n) array as users hold it: a vector, or one column for each snapshot."""
    return snapshots[0].copy() if len(snapshots) == 1 else snapshots.T.copy()


def total(values: Array) -> Array:
    """The sum along the last axis, which is kept with length 1."""
    return np.add.reduce(values, axis=-1, keepdims=True)


def divided(z: Array, unit: Array) -> Array:
    """z over a real unit, part by part: complex division overflows on a subnormal divisor."""
    if z.dtype.kind != "c":
        return z / unit
    return (np.ascontiguousarray(z).view(float) / unit).view(complex)


def column_energy(A: Array) -> Array:
    if A.dtype.kind != "c":
        return np.einsum("ij,ij->j", A, A)
    parts = column_energy(np.ascontiguousarray(A).view(A.real.dtype))
    return parts[::2] + parts[1::2]


def column_norms(A: Array) -> Array:
    """In any units: a column whose squares overflow or vanish is summed again, slowly, without squaring."""
    norms = np.sqrt(column_energy(A))
    if not (smallest(norms) > 1 / SAFE_TO_SQUARE and largest(norms) < SAFE_TO_SQUARE):
        safe = (norms > 1 / SAFE_TO_SQUARE) & (norms < SAFE_TO_SQUARE)
        norms[~safe] = np.hypot.reduce(np.abs(A[:, ~safe]), axis=0)
    return norms


def with_unit_columns(A: Array) -> Array:
    """A column of zeros stays as it is."""
    unit = positive_or(column_norms(A), 1)
    return np.ascontiguousarray(divided(A, unit.repeat(2) if A.dtype.kind == "c" else unit))


def blocks(square: Array, supports: Array) -> Array:
    """The L×L block of an N×N matrix on each row of `supports`."""
    return square.take(block_places(supports, len(square)))


def block_places(supports: Array, N: int) -> Array:
    """Where the entries of those blocks lie in the flattened matrix."""
    return supports[:, :, None] * N + supports[:, None, :]
