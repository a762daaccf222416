"""The MMSE of one entry x seen in Gaussian noise, when |x| is log-uniform and its sign or phase is uniform.

In units of the noise, let s = |x| and let ρ be the modulus of what is seen. Given both, x has mean sκ along the
observation, with κ = tanh(sρ) for real data and I₁(2sρ)/I₀(2sρ) for complex. So

    Var(x | ρ) = E[s²(1 − κ²) | ρ] + Var(sκ | ρ),

which is integrated over s and then ρ. Nothing is subtracted from E|x|², so a tiny MMSE keeps its digits.
"""

import math
from functools import lru_cache

import numpy as np
import scipy

from sparsedash.linalg.arrays import Array

_REACH = 9
"""Standard deviations, beyond which the noise has no weight."""
_SETTLED = 1e20
"""Past this noise variance the MMSE is E|x|², and under its inverse it is proportional to the variance."""
_ONE_SIZE = 1e-10
"""A relative range of sizes that is too narrow to integrate over."""
_AT_ONCE = 2048
"""Observations in one quadrature, which bounds its memory."""

_legendre = lru_cache(np.polynomial.legendre.leggauss)


def _nodes(starts: Array, ends: Array, order: int) -> tuple[Array, Array]:
    """Gauss-Legendre nodes and weights, with a row for each interval."""
    nodes, weights = _legendre(order)
    half = (ends - starts)[:, None] / 2
    return starts[:, None] + half * (nodes + 1), half * weights


def _moduli(low: float, high: float) -> tuple[Array, Array]:
    """Nodes for ρ: close together near both ends of the range of s, and near zero, where signs are confused."""
    near = np.linspace(-_REACH, _REACH, 13)
    octaves = 2.0 ** np.arange(-6, math.log2(high + _REACH))
    edges = np.unique(np.concatenate([octaves, low + near, high + near, [0]]).clip(0))
    rho, weights = _nodes(edges[:-1], edges[1:], 8)
    return rho.ravel(), weights.ravel()


def _sizes(rho: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Nodes for s within reach of each ρ, and their prior probabilities."""
    if (high <= low * (1 + _ONE_SIZE)).all():
        return low[:, None], np.ones((1, 1))
    # With s = log(1 + eᵘ), steps in u follow the prior where s is small and the noise where it is large.
    ends = ((rho.clip(low, high) + side).clip(low, high) for side in (-_REACH, _REACH))
    first, last = (end + np.log(-np.expm1(-end)) for end in ends)
    u, weights = _nodes(first, last, 48)
    s = np.logaddexp(0, u)
    return s, weights * -np.expm1(-s) / (s * np.log(high / low)[:, None])


def _given_size(rho: Array, s: Array, is_complex: bool) -> tuple[Array, Array, Array]:
    """The density of ρ, κ and 1 − κ²."""
    z = 2 * s * rho
    if not is_complex:
        odds = np.exp(-z)
        density = np.exp(-((rho - s) ** 2) / 2) * (1 + odds) / math.sqrt(2 * math.pi)
        return density, np.tanh(z / 2), 4 * odds / (1 + odds) ** 2
    bessel = scipy.special.i0e(z)
    kappa = scipy.special.i1e(z) / bessel
    # 1 − κ² = 1/z + O(1/z³), which takes over before the subtraction loses its digits.
    return 2 * rho * np.exp(-((rho - s) ** 2)) * bessel, kappa, np.where(z > 1e5, 1 / z.clip(1), 1 - kappa**2)


def _given_modulus(rho: Array, low: Array, high: Array, is_complex: bool) -> tuple[Array, Array, Array]:
    """The density of ρ, the mean of x along the observation, and its variance."""
    s, prior = _sizes(rho, low, high)
    density, kappa, doubt = _given_size(rho[:, None], s, is_complex)
    joint = prior * density
    evidence = joint.sum(axis=1, keepdims=True)
    posterior = joint / np.where(evidence > 0, evidence, 1)
    mean = (posterior * s * kappa).sum(axis=1, keepdims=True)
    return evidence[:, 0], mean[:, 0], (posterior * (s**2 * doubt + (s * kappa - mean) ** 2)).sum(axis=1)


def log_uniform_posterior(smallest: float, largest: float, weighted: Array, precision: Array) -> tuple[Array, Array]:
    """The mean and variance of x, from observations times their precisions. A precision may be zero."""
    root = np.sqrt(np.maximum(np.broadcast_to(precision, weighted.shape), 1 / _SETTLED)).ravel()
    # The density of a complex observation's modulus vanishes at zero, where the posterior has a limit.
    rho = np.maximum(np.abs(weighted).ravel() / root, 1 / _SETTLED)
    parts = (slice(first, first + _AT_ONCE) for first in range(0, len(rho), _AT_ONCE))
    is_complex = weighted.dtype.kind == "c"
    _, mean, variance = np.hstack(
        [_given_modulus(rho[part], smallest * root[part], largest * root[part], is_complex) for part in parts]
    )
    return np.sign(weighted) * (mean / root).reshape(weighted.shape), (variance / root**2).reshape(weighted.shape)


@lru_cache(maxsize=256)
def log_uniform_mmse(smallest: float, largest: float, noise_var: float, is_complex: bool) -> float:
    """For sizes from `smallest` to `largest`, which may be equal."""
    noise_var = min(noise_var, _SETTLED)
    deviation = math.sqrt(max(noise_var, 1 / _SETTLED))
    low, high = smallest / deviation, largest / deviation
    rho, widths = _moduli(low, high)
    density, _, variance = _given_modulus(rho, np.array([low]), np.array([high]), is_complex)
    return noise_var * float(widths @ (density * variance))
