"""Stratified draws of x for the bounds that average over it. They are fixed, so a bound is repeatable."""

import math
from functools import lru_cache
from itertools import combinations

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.randomness import Purpose, stream

_ENUMERATE_UP_TO = 2048


def entries_needed(M: int, L: int) -> int:
    """Nonzeros to sample in all. Blocks of B grow ill-conditioned, and averages noisy, as L nears M."""
    return round(1500 * (1 + 7 * min(L / M, 1) ** 4))


@lru_cache(maxsize=32)
def draw_signals(N: int, L: int, entries: int, half: int = 0) -> tuple[Array, Array]:
    """Supports, and |x_k|² on them for complex x, as (draws, L) arrays with about `entries` values.

    Supports are cut from whole permutations, so that every column appears equally often, and there is one
    |x_k|² in each quantile of its distribution. Each `half` is independent of the others.
    """
    rng = stream(0, Purpose.BOUND, half)
    orders = rng.permuted(np.tile(np.arange(N), (math.ceil(entries / (N - N % L)), 1)), axis=1)
    supports = orders[:, : N - N % L].reshape(-1, L)
    quantiles = (rng.permutation(supports.size) + rng.random(supports.size)) / supports.size
    return supports, -np.log1p(-quantiles).reshape(supports.shape)


def draw_supports(N: int, M: int, L: int) -> Array:
    """Every support if there are few, which makes an average exact; otherwise a sample."""
    if math.comb(N, L) <= _ENUMERATE_UP_TO:
        return np.array(list(combinations(range(N), L)))
    return draw_signals(N, L, 3 * entries_needed(M, L))[0]
