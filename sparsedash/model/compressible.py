"""The slides' model: y_t = Ax_t + n_t for T real snapshots, where x is heavy-tailed and never exactly zero."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sparsedash.linalg.arrays import Array, energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.heavy_tails import (
    inverse_gamma_at,
    quantile_variances,
    sample_gcp,
    scale_for_power,
    variances_at,
)
from sparsedash.params import Values


def has_variances(point: Values) -> bool:
    """Only the Student-t is drawn as a Gaussian with variances γ."""
    return bool(point["tau"] == 2)


def has_fixed_variances(point: Values) -> bool:
    return has_variances(point) and point["variances"] == "fixed"


def scale_at(point: Values) -> float:
    return scale_for_power(point["nu"], point["tau"], point["power"])


def fixed_variances(point: Values) -> Array | None:
    return quantile_variances(point["N"], point["nu"], scale_at(point)) if has_fixed_variances(point) else None


def nominal_noise(point: Values) -> float:
    """ξ, or its mean if it is random. Columns have norm 1, so the SNR is Σγ/(Mξ), or NP/(Mξ) unless γ is fixed."""
    if point["noise_var"] is not None:
        return float(point["noise_var"])
    gamma = fixed_variances(point)
    signal = point["N"] * point["power"] if gamma is None else gamma.sum()
    return float(signal / (point["M"] * 10 ** (point["snr"] / 10)))


def noise_prior(point: Values) -> tuple[float, float] | None:
    """(c, d) of a random ξ, whose mean is the nominal one."""
    return (point["c"], nominal_noise(point) * (point["c"] - 1)) if point["noise"] == "random" else None


def typical_snr_db(point: Values) -> float:
    """The SNR of a snapshot of median energy. Rare huge entries carry the mean, so it is under the nominal SNR."""
    signal = point["power"] * _median_energy(point["N"], point["nu"], point["tau"], has_fixed_variances(point))
    return 10 * math.log10(signal / (point["M"] * nominal_noise(point)))


@lru_cache(maxsize=256)
def _median_energy(N: int, nu: float, tau: float, fixed: bool) -> float:
    """Of x at unit power, from fixed draws."""
    rng, shape, lam = stream(0, Purpose.BOUND), (max(100, 100_000 // N), N), scale_for_power(nu, tau, 1)
    if fixed:
        return float(np.median(rng.standard_normal(shape) ** 2 @ quantile_variances(N, nu, lam)))
    return float(np.median(energy(sample_gcp(rng, shape, nu, lam, tau))))


def ill_posed(point: Values) -> str | None:
    """Why there is no finite error in the point's target to measure or to bound, if there is none."""
    if point["field"] != "real":
        return "the compressible model is for real data"
    if not has_variances(point) and point["T"] > 1:
        return "snapshots share their variances γ, which exist only at τ = 2"
    if point["target"] == "gamma":
        if not has_variances(point):
            return "the variances γ exist only at τ = 2"
        if point["variances"] == "random" and point["nu"] <= 4:
            return "with γ redrawn and ν ≤ 4, every estimator of γ has infinite MSE; fix γ or raise ν"
    if point["target"] == "noise":
        if point["noise"] == "known":
            return "the noise variance is known, so there is nothing to estimate"
        if point["noise"] == "random" and point["c"] <= 2:
            return "with ξ redrawn and c ≤ 2, every estimator of ξ has infinite MSE; fix ξ or raise c"
    return None


@dataclass(frozen=True)
class Truth:
    """x is (trials, T, N), `gamma` is (trials, N) or None when τ ≠ 2, and `noise_var` is (trials, 1)."""

    x: Array
    gamma: Array | None
    noise_var: Array
    unit_noise: Array

    def measure(self, matrix: Matrix) -> Array:
        return matrix.forward(self.x) + np.sqrt(self.noise_var)[:, None] * self.unit_noise


def draw_truth(point: Values, trials: range) -> Truth:
    """Every solver and SNR sees the same draws, so comparisons are paired."""
    N, M, T, nu, lam = point["N"], point["M"], point["T"], point["nu"], scale_at(point)

    def streams(purpose: Purpose) -> list[np.random.Generator]:
        return [stream(point["seed"], purpose, trial) for trial in trials]

    if has_variances(point):
        if (gamma := fixed_variances(point)) is None:
            gamma = variances_at(np.array([rng.random(N) for rng in streams(Purpose.VARIANCES)]), nu, lam)
        gamma = np.broadcast_to(gamma, (len(trials), N))
        x = np.sqrt(gamma)[:, None] * np.array([rng.standard_normal((T, N)) for rng in streams(Purpose.SIGNAL)])
    else:
        gamma, x = None, np.array([sample_gcp(rng, (T, N), nu, lam, point["tau"]) for rng in streams(Purpose.SIGNAL)])
    if prior := noise_prior(point):
        noise_var = inverse_gamma_at(np.array([rng.random(1) for rng in streams(Purpose.NOISE_LEVEL)]), *prior)
    else:
        noise_var = np.full((len(trials), 1), nominal_noise(point))
    return Truth(x, gamma, noise_var, np.array([rng.standard_normal((T, M)) for rng in streams(Purpose.NOISE)]))


def log_likelihood_without_noise(residual: Array, c: float, d: float) -> float:
    """log p(y | x) with ξ ~ InvGamma(c, d) integrated out (slide equation 4). `residual` holds every y_t − Ax_t."""
    k, misfit = residual.size / 2, float(np.sum(residual**2))
    constant = c * math.log(2 * d) + math.lgamma(k + c) - math.lgamma(c) - k * math.log(math.pi)
    return constant - (k + c) * math.log(misfit + 2 * d)
