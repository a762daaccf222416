"""The compressible prior as a mixture of Gaussians, which it is for τ ≤ 2.

Its density is a gamma mixture over w of exp(−w·λ|x|^τ/ν), and exp(−t^α) = E exp(−tS) for a positive stable S of index
α = τ/2. Given w and S, x is therefore Gaussian, with 1/γ = 2S·(wλ/ν)^(1/α). At τ = 2, S is 1.
"""

import numpy as np
from numpy.random import Generator

from sparsedash.linalg.arrays import Array


def _log_stable(rng: Generator, alpha: float, size: int) -> Array:
    """By Kanter's formula (1975)."""
    angle, exponential = np.pi * (1 - rng.random(size)), rng.standard_exponential(size)
    ratio = np.sin((1 - alpha) * angle) / exponential
    return np.asarray(np.log(np.sin(alpha * angle)) + ((1 - alpha) * np.log(ratio) - np.log(np.sin(angle))) / alpha)


def _tilted_stable(rng: Generator, alpha: float, tilt: Array) -> Array:
    """S with its density weighted by exp(−tS), where `tilt` is t^α.

    Rejection would keep a share exp(−tilt) of its draws, so S is summed from pieces that each keep at least 1/e.
    """
    pieces = np.floor(tilt).astype(int) + 1
    owners, total = np.repeat(np.arange(len(tilt)), pieces), np.zeros(len(tilt))
    t = tilt ** (1 / alpha)
    while len(owners):
        drawn = np.exp(_log_stable(rng, alpha, len(owners)) - np.log(pieces[owners]) / alpha)
        kept = rng.standard_exponential(len(owners)) > t[owners] * drawn
        total += np.bincount(owners[kept], drawn[kept], len(tilt))
        owners = owners[~kept]
    return total


def variances_given(rng: Generator, x: Array, nu: float, lam: float, tau: float) -> Array:
    """A draw of γ given x, which is (T, N). Only at τ = 2 can T be above 1."""
    size, alpha = lam / nu * np.square(x).sum(axis=0) ** (tau / 2), tau / 2
    w = rng.standard_gamma((nu + len(x)) / tau, len(size)) / (1 + size)
    stable = 1 if tau == 2 else _tilted_stable(rng, alpha, w * size)
    return np.asarray(0.5 / (stable * (w * lam / nu) ** (1 / alpha)))
