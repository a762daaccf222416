"""Posterior moments of one entry x seen as r = x + noise of variance t."""

import numpy as np

from sparsedash.linalg.arrays import Array, abs2


def bernoulli_gaussian(r: Array, t: Array, rate: float) -> tuple[Array, Array]:
    """Mean and variance when x is N(0, 1) with probability `rate`, and otherwise zero (4.42–4.44)."""
    return spike_and_slab(r, t, rate)[:2]


def spike_and_slab(r: Array, t: Array, rate: float | Array, joint: bool = False) -> tuple[Array, Array, Array]:
    """The same, and the probability that x is nonzero.

    With `joint`, r is (trials, T, N) and the T snapshots share one support, so their evidence adds up.
    """
    shrink = 1 / (1 + t)
    slab_var = t * shrink
    power, half = abs2(r), 1 if r.dtype.kind == "c" else 0.5
    against = power * (-half * shrink / t) - half * np.log(slab_var)
    if joint:
        against = against.sum(axis=-2, keepdims=True)
    active = rate / (rate + (1 - rate) * np.exp(against))
    return active * shrink * r, active * (slab_var + (1.0 - active) * power * shrink**2), active


def gaussian_mixture(
    r: Array, t: Array, variances: Array, log_weights: Array, joint: bool = False
) -> tuple[Array, Array]:
    """Mean and variance when x is drawn from zero-mean Gaussians with these variances and weights.

    With `joint`, r is (trials, T, N) and the T snapshots of an entry come from the same Gaussian.
    """
    components = (-1, *(1,) * r.ndim)
    variances, power = variances.reshape(components), abs2(r)
    precision = 1 / (variances + t)
    evidence = np.log(precision) - power * precision
    if r.dtype.kind != "c":
        evidence *= 0.5
    if joint:
        evidence = evidence.sum(axis=-2, keepdims=True)
    evidence += log_weights.reshape(components)
    # The floor keeps exp out of the subnormal numbers, which are a hundred times slower.
    share = np.exp(np.maximum(evidence - evidence.max(axis=0), -200))
    total, shrink = share.sum(axis=0), variances * precision
    mean_shrink = (share * shrink).sum(axis=0) / total
    spread = (share * (shrink - mean_shrink) ** 2).sum(axis=0) / total
    return mean_shrink * r, mean_shrink * t + spread * power


def gamma_normal_components(b: float) -> tuple[Array, Array]:
    """Variances and log weights of the Gamma-Normal prior (3.9) with a = 1, on an even grid of log α.

    The grid runs from where the Gamma density has died out to variances far above that of a nonzero.
    """
    variances = np.exp(np.arange(np.log(b / 12), np.log(1e3 * max(b, 1)), 0.9))
    return variances, np.log(b / variances) - b / variances
