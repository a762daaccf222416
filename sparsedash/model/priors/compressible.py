"""The slides' prior: x is real, heavy-tailed and never exactly zero."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array, energy
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.priors.base import Prior, Signal
from sparsedash.model.priors.heavy_tails import gcp_power, quantile_variances, sample_gcp, scale_for_power, variances_at
from sparsedash.params import Values


@dataclass(frozen=True)
class Compressible(Prior):
    """At τ = 2, x is Gaussian with inverse-gamma variances γ that the snapshots share, and so Student-t.

    `bound` leaves out what its caller did not give, so the accessors name what is missing.
    """

    key = model = "compressible"
    label, oracle, oracle_is = "Compressible", "hcrb-x", "an oracle who knows γ"

    nu: float | None = None
    lam: float | None = None
    tau: float = 2
    fixed: bool = False
    """Whether γ is the same in every trial: `gamma` if that is given, and otherwise its prior's quantiles."""
    gamma: tuple[float, ...] | None = None

    @classmethod
    def at(cls, settings: Values) -> Self:
        nu, tau = settings["nu"], settings["tau"]
        return cls(nu, scale_for_power(nu, tau, settings["power"]), tau, tau == 2 and settings["variances"] == "fixed")

    @property
    def has_variances(self) -> bool:
        return self.tau == 2

    @cached_property
    def power(self) -> float:
        """E[x²] of each entry."""
        return gcp_power(*self.tails(), self.tau)

    def tails(self) -> tuple[float, float]:
        if self.nu is None or self.lam is None:
            raise ValueError("this bound needs nu and lam, the parameters of the prior")
        return self.nu, self.lam

    def student(self) -> tuple[float, float]:
        if not self.has_variances:
            raise ValueError("the variances γ, and snapshots that share them, exist only at tau = 2")
        return self.tails()

    def nearest_student(self) -> tuple[float, float]:
        """(ν, λ) of the Student-t with the same tail and power."""
        nu, lam = self.tails()
        return nu, lam if self.has_variances else scale_for_power(nu, 2, self.power)

    def fixed_variances(self, N: int) -> Array:
        if not self.has_variances:
            raise ValueError("this bound needs tau = 2, since gamma exists only there")
        if not self.fixed:
            raise ValueError("this bound needs gamma, the variance of each entry")
        return _quantiles(N, *self.tails()) if self.gamma is None else np.array(self.gamma)

    def energy(self, N: int) -> float:
        return float(self.fixed_variances(N).sum()) if self.fixed else N * self.power

    def median_energy(self, N: int) -> float:
        """Rare huge entries carry the mean, so a typical snapshot has far less."""
        return self.power * _median_energy(N, self.tails()[0], self.tau, self.fixed)

    def draw(self, seed: int, trials: range, T: int, N: int, is_complex: bool) -> Signal:
        nu, lam = self.tails()
        streams = [stream(seed, Purpose.SIGNAL, trial) for trial in trials]
        if not self.has_variances:
            return Signal(np.array([sample_gcp(rng, (T, N), nu, lam, self.tau) for rng in streams]))
        if self.fixed:
            gamma = np.broadcast_to(self.fixed_variances(N), (len(trials), 1, N))
        else:
            quantiles = [stream(seed, Purpose.VARIANCES, trial).random((1, N)) for trial in trials]
            gamma = variances_at(np.array(quantiles), nu, lam)
        return Signal(np.sqrt(gamma) * np.array([rng.standard_normal((T, N)) for rng in streams]), gamma=gamma)


_quantiles = lru_cache(maxsize=32)(quantile_variances)


@lru_cache(maxsize=256)
def _median_energy(N: int, nu: float, tau: float, fixed: bool) -> float:
    """Of x at unit power, from fixed draws."""
    rng, shape, lam = stream(0, Purpose.BOUND), (max(100, 100_000 // N), N), scale_for_power(nu, tau, 1)
    if fixed:
        return float(np.median(rng.standard_normal(shape) ** 2 @ quantile_variances(N, nu, lam)))
    return float(np.median(energy(sample_gcp(rng, shape, nu, lam, tau))))
