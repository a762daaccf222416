"""White Gaussian noise, and what solvers are told of its variance."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.priors.heavy_tails import inverse_gamma_at
from sparsedash.params import Values


@dataclass(frozen=True)
class Noise:
    given: float | None
    """The variance, or its mean if it is random. Only `bound` can leave it out."""
    known: bool = True
    prior: tuple[float, float] | None = None
    """(c, d) of an inverse-gamma variance that is redrawn each trial."""
    error_db: float = 0
    """Solvers are told a variance that is this much too high."""

    @classmethod
    def at(cls, settings: Values, signal_energy: float) -> Self:
        """Columns have norm 1, so the SNR is E‖x‖²/(Mσ²)."""
        variance = settings["noise_var"] or signal_energy / (settings["M"] * 10 ** (settings["snr"] / 10))
        c, known = settings["c"], settings["noise"] == "known"
        prior = (c, variance * (c - 1)) if settings["noise"] == "random" else None
        return cls(float(variance), known, prior, settings["noise_error_db"] if known else 0)

    @property
    def variance(self) -> float:
        if self.given is None:
            raise ValueError("this bound needs noise_var")
        return self.given

    @property
    def effective_variance(self) -> float:
        """1/E[1/σ²], which is how the noise enters the information on x."""
        return self.prior[1] / self.prior[0] if self.prior else self.variance

    def draw_variances(self, seed: int, trials: range) -> Array:
        """As (trials, 1, 1)."""
        if self.prior is None:
            return np.full((len(trials), 1, 1), self.variance)
        quantiles = [stream(seed, Purpose.NOISE_LEVEL, trial).random((1, 1)) for trial in trials]
        return inverse_gamma_at(np.array(quantiles), *self.prior)


def log_likelihood_without_noise(residual: Array, c: float, d: float) -> float:
    """log p(y | x) with ξ ~ InvGamma(c, d) integrated out (slide equation 4). `residual` holds every y_t − Ax_t."""
    k, misfit = residual.size / 2, float(np.sum(residual**2))
    constant = c * math.log(2 * d) + math.lgamma(k + c) - math.lgamma(c) - k * math.log(math.pi)
    return constant - (k + c) * math.log(misfit + 2 * d)
