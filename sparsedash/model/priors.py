"""Posterior moments of one entry x seen as r = x + noise of variance t."""

import numpy as np

from sparsedash.model.matrix import Array, abs2


def bernoulli_gaussian(r: Array, t: Array, rate: float) -> tuple[Array, Array]:
    """Mean and variance when x is N(0, 1) with probability `rate`, and otherwise zero (4.42–4.44)."""
    shrink = 1 / (1 + t)
    slab_var = t * shrink
    signal = abs2(r) * shrink
    evidence = signal / t + np.log(slab_var)
    if r.dtype.kind != "c":
        evidence *= 0.5
    active = rate / (rate + (1 - rate) * np.exp(-evidence))
    return active * shrink * r, active * (slab_var + (1 - active) * signal * shrink)
