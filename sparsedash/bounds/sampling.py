"""Draws of x for the bounds that average over it, and the error of such an average.

The draws are fixed, so a bound is repeatable.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import scipy

from sparsedash.bounds.base import Sampled
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream


def generator(number: int) -> np.random.Generator:
    """All the randomness in the bounds comes from here."""
    return stream(0, Purpose.BOUND, number)


def standard_error(deviations: Array) -> float:
    """The standard error of a sum of independent parts, from how far each lies from its expected share.

    It is widened by Student's factor, so that 1.96 of it make a 95% interval however few the parts are.
    """
    parts = len(deviations)
    widening = scipy.special.stdtrit(parts - 1, 0.975) / scipy.special.ndtri(0.975)
    return float(widening * np.hypot.reduce(deviations) * math.sqrt(parts / (parts - 1)))


@dataclass(frozen=True)
class Draws:
    """A weighted sample of x. Each array has a row for each draw."""

    supports: Array
    powers: Array
    """|x_k|² on the support, for complex Gaussian x."""
    weights: Array
    """They sum to 1."""
    batches: Array
    """Numbers from 0. Draws in different batches count as independent."""

    @classmethod
    def unweighted(cls, supports: Array, powers: Array) -> Self:
        return cls(supports, powers, np.full(len(supports), 1 / len(supports)), np.arange(len(supports)))

    def __len__(self) -> int:
        return len(self.supports)

    def deviations(self, values: Array) -> Array:
        """What each batch adds to the error of the weighted mean."""
        return np.bincount(self.batches, self.weights * (values - self.weights @ values))

    def mean(self, values: Array) -> Sampled:
        return Sampled(float(self.weights @ values), standard_error(self.deviations(values)))


def entries_needed(M: int, L: int) -> int:
    """Nonzeros to sample in all. Blocks of B grow ill-conditioned, and averages noisy, as L nears M."""
    return round(1500 * (1 + 7 * min(L / M, 1) ** 4))


def stratified_supports(rng: np.random.Generator, N: int, L: int, entries: int) -> Array:
    """At least two supports, cut from whole permutations so that every column appears equally often."""
    count = math.ceil(max(entries, 2 * L) / (N - N % L))
    return rng.permuted(np.tile(np.arange(N), (count, 1)), axis=1)[:, : N - N % L].reshape(-1, L)


def stratified_powers(rng: np.random.Generator, supports: Array) -> Array:
    """One |x_k|² from each quantile of its distribution, in a random order."""
    quantiles = (rng.permutation(supports.size) + rng.random(supports.size)) / supports.size
    return -np.log1p(-quantiles).reshape(supports.shape)


@lru_cache(maxsize=32)
def plain_draws(N: int, L: int, entries: int, half: int = 0) -> Draws:
    """With about `entries` nonzeros in all. Each `half` is independent of the other."""
    rng = generator(half)
    supports = stratified_supports(rng, N, L, entries)
    return Draws.unweighted(supports, stratified_powers(rng, supports))


def block_eigenvalues(matrix: Matrix, supports: Array) -> Array:
    """The eigenvalues of B_SS in ascending order, for each row of `supports`."""
    parts = np.array_split(supports, min(len(supports), 1 + supports.size * supports.shape[1] // 2**20))
    return np.concatenate([np.linalg.eigvalsh(matrix.gram_blocks(part, len(supports))) for part in parts])
