"""State evolution: the MSE that GAMP reaches as an i.i.d. matrix grows large. A prediction, not a bound."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import scipy

from sparsedash.bounds.base import GAUSSIAN, Bound, Condition, sparse_case, unless
from sparsedash.linalg.arrays import Array
from sparsedash.method import Style
from sparsedash.model.scenario import Scenario

_SPACING = 0.1
_SPARSEST = 1e-3
"""The least L/M that a threshold considers."""


@lru_cache(maxsize=16)
def _noise_energies(T: int, is_complex: bool) -> tuple[Array, Array]:
    """Nodes and weights for the energy of T samples of unit noise, from the midpoint rule on its square root."""
    half = 1 if is_complex else 0.5
    moduli = np.arange(_SPACING / 2, T**0.5 + 10, _SPACING)
    log_density = (2 * half * T - 1) * np.log(moduli * half**0.5) - half * moduli**2 - scipy.special.gammaln(half * T)
    return moduli**2, 2 * half**0.5 * _SPACING * np.exp(log_density)


def scalar_mmse(t: Array, rate: float, is_complex: bool, T: int = 1) -> Array:
    """The mean posterior variance of one Bernoulli-Gaussian entry in noise of variance t, with T snapshots of it.

    It is λν + E[π(1 − π)|κ|²], and the second term equals (1 − λ)·E[π|κ|²] with r drawn from the noise alone.
    One grid, in units of the noise, therefore serves every t. The snapshots share π, and their evidence adds up.
    """
    energies, weights = _noise_energies(T, is_complex)
    evidence = energies / (1 + t[..., None]) - T * np.log1p(1 / t[..., None])
    active = scipy.special.expit(scipy.special.logit(rate) + (evidence if is_complex else evidence / 2))
    doubt = active @ (weights * energies) / (T * (1 + t))
    return np.asarray((rate + (1 - rate) * doubt) * t / (1 + t))


def mse(N: int, M: int, L: int, noise_var: float, is_complex: bool, T: int = 1) -> float:
    """N·m at the fixed point of m ← mmse(σ² + m·N/M), from m = L/N."""
    error = L / N
    for _ in range(10_000):
        previous, error = error, float(scalar_mmse(np.array(noise_var + error * N / M), L / N, is_complex, T))
        if error >= (1 - 1e-7) * previous:
            break
    return N * error


def largest_load(reached: Callable[[float], bool], M_over_N: float) -> float | None:
    """The largest L/M, up to 1, at which a target is reached; None if even L/M = 0.001 does not reach it."""
    low, high = _SPARSEST, min(1.0, 1 / M_over_N)
    if reached(high):
        return high
    if not reached(low):
        return None
    while high > 1.001 * low:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if reached(middle) else (low, middle)
    return low


def threshold(M_over_N: float, snr_db: float, is_complex: bool, nmse_db: float, T: int = 1) -> float | None:
    """The largest L/M at which MSE/L falls to `nmse_db`."""
    # The recursion falls to the target exactly when it moves down from every error on the way there.
    on_the_way = np.geomspace(10 ** (min(nmse_db, 0) / 10), 1, 48)

    def reached(L_over_M: float) -> bool:
        rate = L_over_M * M_over_N
        following = scalar_mmse(L_over_M * (10 ** (-snr_db / 10) + on_the_way), rate, is_complex, T) / rate
        return bool((following <= on_the_way).all())

    return largest_load(reached, M_over_N)


def at_unit_columns(predict: Callable[[int, int, int, float, bool, int], float]) -> Callable[[Scenario], float]:
    """A prediction assumes columns of norm 1; a common gain is the same as less noise."""

    def value(scenario: Scenario) -> float:
        matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
        gain = matrix.mean_column_energy
        return predict(matrix.N, matrix.M, L, noise_var / gain, matrix.is_complex, scenario.T) if gain else float(L)

    return value


INDEPENDENT_ENTRIES: Condition = (
    lambda scenario: scenario.source.has_independent_entries,
    "it holds only for matrices with independent entries (Gaussian or ±1)",
)
_TRUE_NOISE: Condition = (lambda s: not s.noise.error_db, "it predicts a GAMP that is told the true noise variance")
STATE_EVOLUTION = Bound(
    key="state-evolution",
    label="State evolution",
    summary="GAMP's predicted MSE for a large matrix with independent entries. A prediction, not a bound.",
    source="scalar recursion on the denoiser 4.42–4.44",
    style=Style("sky", dash="dot"),
    compute=at_unit_columns(mse),
    declines=unless(INDEPENDENT_ENTRIES, GAUSSIAN, _TRUE_NOISE),
    caveat="it predicts GAMP's error as N grows without limit, and is not a bound at any size",
)
