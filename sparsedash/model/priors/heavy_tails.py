"""The generalised compressible prior (GCP), and the inverse-gamma laws behind its Student-t case, τ = 2."""

import math

import numpy as np
import scipy
from numpy.random import Generator

from sparsedash.linalg.arrays import Array


def gcp_density(x: Array, nu: float, lam: float, tau: float = 2) -> Array:
    log_peak = math.log(tau / 2) + math.log(lam / nu) / tau - scipy.special.betaln(1 / tau, nu / tau)
    return np.exp(log_peak - (nu + 1) / tau * np.log1p(lam * np.abs(x) ** tau / nu))


def gcp_power(nu: float, lam: float, tau: float = 2) -> float:
    """E[x²], which is infinite for ν ≤ 2."""
    if nu <= 2:
        return math.inf
    return math.exp(
        2 / tau * math.log(nu / lam)
        + scipy.special.betaln(3 / tau, (nu - 2) / tau)
        - scipy.special.betaln(1 / tau, nu / tau)
    )


def gcp_information(nu: float, lam: float, tau: float = 2) -> float:
    """The mean squared score. The cusp at zero makes it infinite for τ ≤ 1/2."""
    if tau <= 0.5:
        return math.inf
    shape = scipy.special.betaln(2 - 1 / tau, (nu + 2) / tau) - scipy.special.betaln(1 / tau, nu / tau)
    return (nu + 1) ** 2 * math.exp(2 / tau * math.log(lam / nu) + shape)


def student_information(nu: float, lam: float, T: int = 1) -> float:
    """The information on one entry when T snapshots share its variance."""
    return lam * (nu + T) / (nu + T + 2)


def scale_for_power(nu: float, tau: float, power: float) -> float:
    """The λ at which E[x²] is `power`."""
    if nu <= 2:
        raise ValueError(f"nu must be above 2 for x to have a finite power, not {nu:g}")
    if tau <= 0 or power <= 0:
        raise ValueError("tau and power must be positive")
    return float(nu * (gcp_power(nu, nu, tau) / power) ** (tau / 2))


def sample_gcp(rng: Generator, size: int | tuple[int, ...], nu: float, lam: float, tau: float = 2) -> Array:
    ratio = rng.standard_gamma(1 / tau, size) / rng.standard_gamma(nu / tau, size)
    return np.where(rng.random(size) < 0.5, -1, 1) * (nu / lam * ratio) ** (1 / tau)


def inverse_gamma_at(quantiles: Array, shape: float, scale: float) -> Array:
    """Drawing through quantiles keeps a trial's luck the same as the shape is swept."""
    return np.asarray(scale / scipy.special.gammainccinv(shape, quantiles))


def variances_at(quantiles: Array, nu: float, lam: float) -> Array:
    """The γ that make x Student-t."""
    return inverse_gamma_at(quantiles, nu / 2, nu / (2 * lam))


def quantile_variances(N: int, nu: float, lam: float) -> Array:
    """One γ from the middle of each of N equally likely ranges, in rising order."""
    return variances_at((np.arange(N) + 0.5) / N, nu, lam)
