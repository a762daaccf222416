"""State evolution: the MSE that GAMP reaches as an i.i.d. matrix grows large. A prediction, not a bound."""

import numpy as np

from sparsedash.bounds.base import GAUSSIAN, ONE_SNAPSHOT, Bound, Condition, sparse_case, unless
from sparsedash.linalg.arrays import Array
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.model.scenario import Scenario

_SPACING = 0.1
_MODULI = np.arange(_SPACING / 2, 11, _SPACING)
"""Midpoints for integrating over the modulus of unit noise."""
_REAL_WEIGHTS = _SPACING * np.sqrt(2 / np.pi) * np.exp(-(_MODULI**2) / 2)
_COMPLEX_WEIGHTS = _SPACING * 2 * _MODULI * np.exp(-(_MODULI**2))
_SPARSEST = 1e-3
"""The least L/M that `threshold` considers."""


def scalar_mmse(t: Array, rate: float, is_complex: bool) -> Array:
    """The mean posterior variance of one Bernoulli-Gaussian entry in noise of variance t.

    It is λν + E[π(1 − π)|κ|²], and the second term equals (1 − λ)·E[π|κ|²] with r drawn from the noise alone.
    One grid, in units of the noise, therefore serves every t.
    """
    r = np.sqrt(t)[..., None] * _MODULI
    mean, _ = bernoulli_gaussian(r.astype(complex) if is_complex else r, t[..., None], rate)
    doubt = (mean.real * r) @ (_COMPLEX_WEIGHTS if is_complex else _REAL_WEIGHTS)
    return (rate * t + (1 - rate) * doubt) / (1 + t)


def mse(N: int, M: int, L: int, noise_var: float, is_complex: bool) -> float:
    """N·m at the fixed point of m ← mmse(σ² + m·N/M), from m = L/N."""
    error = L / N
    for _ in range(10_000):
        previous, error = error, float(scalar_mmse(np.array(noise_var + error * N / M), L / N, is_complex))
        if error >= (1 - 1e-7) * previous:
            break
    return N * error


def threshold(M_over_N: float, snr_db: float, is_complex: bool, nmse_db: float) -> float | None:
    """The largest L/M, up to 1, at which MSE/L falls to `nmse_db`; None if even L/M = 0.001 does not."""
    # The recursion falls to the target exactly when it moves down from every error on the way there.
    on_the_way = np.geomspace(10 ** (min(nmse_db, 0) / 10), 1, 48)

    def reached(L_over_M: float) -> bool:
        rate = L_over_M * M_over_N
        following = scalar_mmse(L_over_M * (10 ** (-snr_db / 10) + on_the_way), rate, is_complex) / rate
        return bool((following <= on_the_way).all())

    low, high = _SPARSEST, min(1.0, 1 / M_over_N)
    if reached(high):
        return high
    if not reached(low):
        return None
    while high > 1.001 * low:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if reached(middle) else (low, middle)
    return low


def value(scenario: Scenario) -> float:
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    # The recursion assumes columns of norm 1; a common gain is the same as less noise.
    gain = matrix.mean_column_energy
    return mse(matrix.N, matrix.M, L, noise_var / gain, matrix.is_complex) if gain else float(L)


INDEPENDENT_ENTRIES: Condition = (
    lambda scenario: scenario.source.has_independent_entries,
    "it holds only for matrices with independent entries (Gaussian or ±1)",
)
STATE_EVOLUTION = Bound(
    key="state-evolution",
    label="State evolution",
    summary="GAMP's predicted MSE for a large matrix with independent entries. A prediction, not a bound.",
    source="scalar recursion on the denoiser 4.42–4.44",
    style=Style("sky", dash="dot"),
    compute=value,
    declines=unless(INDEPENDENT_ENTRIES, GAUSSIAN, ONE_SNAPSHOT),
    caveat="it predicts GAMP's error as N grows without limit, and is not a bound at any size",
)
