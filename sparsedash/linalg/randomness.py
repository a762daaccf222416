"""Random streams. Each depends on the seed, its purpose and the trial alone, never on the order of work."""

from enum import IntEnum

import numpy as np

from sparsedash.linalg.arrays import Array


class Purpose(IntEnum):
    MATRIX = 0
    SIGNAL = 1
    NOISE = 2
    HINT = 3
    BOUND = 4
    VARIANCES = 5
    NOISE_LEVEL = 6
    CHAIN = 7


def stream(seed: int, purpose: Purpose, trial: int = 0) -> np.random.Generator:
    return np.random.default_rng((seed, int(purpose), trial))


def gaussian(rng: np.random.Generator, shape: tuple[int, ...], is_complex: bool) -> Array:
    """Unit-variance entries. A longer first axis extends a shorter one, which pairs sweeps over M and L."""
    if not is_complex:
        return rng.standard_normal(shape)
    return (rng.standard_normal((*shape, 2)) * np.sqrt(0.5)).view(complex)[..., 0]
