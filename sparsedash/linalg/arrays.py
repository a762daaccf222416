"""Norms, sums and blocks of real or complex arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2 if z.dtype.kind == "c" else z * z


def inner(u: Array, v: Array) -> Array:
    """Re⟨u, v⟩ along the last axis, which is kept with length 1."""
    return np.vecdot(u, v).real[..., None]


def energy(z: Array) -> Array:
    return inner(z, z)


def trial_energy(z: Array) -> Array:
    """Of a (trials, T, n) array, over all of each trial's snapshots, as (trials, 1, 1)."""
    flat = z.reshape(len(z), 1, -1)
    return inner(flat, flat)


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
    if not (safe := (norms > 1e-140) & (norms < 1e140)).all():
        norms[~safe] = np.hypot.reduce(np.abs(A[:, ~safe]), axis=0)
    return norms


def with_unit_columns(A: Array) -> Array:
    """A column of zeros stays as it is."""
    norms = column_norms(A)
    unit = np.where(norms > 0, norms, 1)
    return np.ascontiguousarray(divided(A, unit.repeat(2) if A.dtype.kind == "c" else unit))


def blocks(square: Array, supports: Array) -> Array:
    """The L×L block of an N×N matrix on each row of `supports`."""
    return square.take(block_places(supports, len(square)))


def block_places(supports: Array, N: int) -> Array:
    """Where the entries of those blocks lie in the flattened matrix."""
    return supports[:, :, None] * N + supports[:, None, :]
