"""One number for each trial: a (trials, 1, 1) array, or a scalar when there is only one trial.

Either broadcasts against (trials, T, n), so a formula is written once for both. NumPy's arithmetic is ten times
quicker on a scalar than on an array of one, and such numbers are half of the operations in a step of message passing.
"""

from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array, inner

PerTrial = Any


def per_trial(values: PerTrial) -> PerTrial:
    """Other shapes stay as they are."""
    return values[0, 0, 0] if values.shape == (1, 1, 1) else values


def places(trials: Array) -> Array | tuple[int, int, int]:
    """The index that reads or writes these trials' numbers in a (trials, 1, 1) array."""
    return (trials.item(), 0, 0) if len(trials) == 1 else trials


def sum_of(values: Array) -> PerTrial:
    return np.add.reduce(values, None) if len(values) == 1 else np.add.reduce(values, (1, 2), keepdims=True)


def inner_of(u: Array, v: Array) -> PerTrial:
    """Re⟨u, v⟩ over all of a trial's snapshots. One v may serve every trial."""
    if len(u) == 1:
        return np.vdot(u, v).real
    return inner(u.reshape(len(u), 1, -1), v.reshape(len(v), 1, -1))


def energy_of(z: Array) -> PerTrial:
    return inner_of(z, z)


def clipped(values: PerTrial, low: PerTrial = -np.inf, high: PerTrial = np.inf) -> PerTrial:
    """NaN stays NaN."""
    if isinstance(values, float):
        return low if values < low else high if values > high else values
    return np.minimum(np.maximum(values, low), high)
