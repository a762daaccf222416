"""The MMSE with the variances γ known, averaged over their inverse-gamma prior.

Rare huge γ_i can carry that average. Entry i adds about γ_i·t/(γ_i + t), where t is the noise and interference that it
sees, so the sum of these terms is a control variate: its mean comes from quadrature, and only the rest is sampled.
"""

import math
from functools import lru_cache

import numpy as np
import scipy

from sparsedash.bounds import sampling
from sparsedash.bounds.base import Sampled
from sparsedash.bounds.gaussian_information import posterior_trace
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.overlaps import is_clustered
from sparsedash.model.priors.heavy_tails import variances_at

_ENTRIES = 2048
"""Variances drawn in all. A longer x averages over more of them in each draw."""
_ENTRIES_IF_CLUSTERED = 16384
"""With clustered columns, t depends on a few neighbours' variances, which the control variate leaves out."""


@lru_cache(maxsize=8)
def _stratified_variances(N: int, nu: float, entries: int) -> Array:
    """At least two rows of γ at λ = 1, with one value in all from each quantile."""
    rng, size = sampling.generator(0), N * max(math.ceil(entries / N), 2)
    return variances_at((rng.permutation(size) + rng.random(size)) / size, nu, 1).reshape(-1, N)


@lru_cache(maxsize=8)
def _quadrature(nu: float) -> tuple[Array, Array]:
    """Nodes and weights for γ at λ = 1, evenly spaced in the log odds of its quantile so as to reach the far tail."""
    quantiles = scipy.special.expit(np.linspace(-30, 30, 241))
    weights = quantiles * (1 - quantiles)
    return variances_at(quantiles, nu, 1), weights / weights.sum()


def _scalar_mmse(gamma: Array, t: float) -> Array:
    return gamma / (1 + gamma / t)


def _matching_noise(gamma: Array, total: float) -> float:
    """The t at which the scalar errors sum to `total`, by bisection."""
    low, high = math.log(total / gamma.size), math.log(gamma.max()) + 30
    while high - low > 1e-5:
        middle = (low + high) / 2
        low, high = (middle, high) if _scalar_mmse(gamma, math.exp(middle)).sum() < total else (low, middle)
    return math.exp(low)


def mean_posterior_trace(matrix: Matrix, nu: float, lam: float, noise_var: float) -> Sampled:
    """E_γ[tr (AᵀA/ξ + Γ⁻¹)⁻¹]."""
    draws = _stratified_variances(matrix.N, nu, _ENTRIES_IF_CLUSTERED if is_clustered(matrix) else _ENTRIES) / lam
    traces = np.array([posterior_trace(matrix, gamma, noise_var) for gamma in draws])
    t, (nodes, weights) = _matching_noise(draws, traces.sum()), _quadrature(nu)
    rest = traces - _scalar_mmse(draws, t).sum(axis=1)
    terms = matrix.N * weights * _scalar_mmse(nodes / lam, t)
    # A sample says little of the interference that its largest variance sees, so all of that counts as error.
    alone = noise_var / matrix.mean_column_energy if matrix.total_power else t
    interference = terms - matrix.N * weights * _scalar_mmse(nodes / lam, alone)
    unseen = interference[weights.cumsum() > 1 - 1 / draws.size].sum()
    error = math.hypot(sampling.standard_error((rest - rest.mean()) / len(rest)), unseen)
    return Sampled(float(terms.sum() + rest.mean()), error)
