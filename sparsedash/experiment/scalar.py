"""The one-unknown examples behind the lessons of the thesis's Chapter 2."""

from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.randomness import Purpose, gaussian, stream


@dataclass(frozen=True)
class Posterior:
    """A Laplace prior times a Gaussian likelihood, on a grid. It is skewed, so its three centres differ."""

    theta: Array
    prior: Array
    likelihood: Array
    density: Array

    @classmethod
    def of(cls, centre: float, width: float, observed: float, deviation: float) -> Posterior:
        theta = np.arange(-3000, 3001) / 250
        log_prior = -np.abs(theta - centre) / width - np.log(2 * width)
        log_likelihood = -(((theta - observed) / deviation) ** 2) / 2 - np.log(deviation * np.sqrt(2 * np.pi))
        joint = np.exp(log_prior + log_likelihood - (log_prior + log_likelihood).max())
        return cls(theta, np.exp(log_prior), np.exp(log_likelihood), joint / np.trapezoid(joint, theta))

    @property
    def weights(self) -> Array:
        return self.density / self.density.sum()

    def centres(self) -> dict[str, float]:
        below = np.cumsum(self.weights) - self.weights / 2
        return {
            "mean": float(self.weights @ self.theta),
            "median": float(np.interp(0.5, below, self.theta)),
            "mode": float(self.theta[self.density.argmax()]),
        }

    def risks(self, guesses: Array, window: float) -> dict[str, Array]:
        """The expected squared, absolute and hit-or-miss cost of each guess (2.2–2.4)."""
        error = np.abs(guesses[:, None] - self.theta)
        costs = {"mean": error**2, "median": error, "mode": error > window / 2}
        return {name: cost @ self.weights for name, cost in costs.items()}


def gamma_normal_map(y: Array, noise_var: float, b: float) -> Array:
    """The x that minimises |y − x|²/σ² + 2·log(|x|² + b). It has y's phase, so only its size is searched."""
    sizes = np.linspace(0, np.abs(y).max(), 400)
    candidates = sizes[:, None] * np.r_[0, np.geomspace(1e-6, 0.01, 30), np.linspace(0.011, 1, 500)]
    cost = (sizes[:, None] - candidates) ** 2 / noise_var + 2 * np.log(candidates**2 + b)
    best = candidates[np.arange(len(sizes)), cost.argmin(axis=1)]
    return np.interp(np.abs(y), sizes, best) * y / np.abs(y)


def four_bounds(noise_var: float, b: float, seed: int) -> dict[str, float]:
    """Table 2.1 for y = x + w with x ~ CN(0, 1), when the wrong prior is the Gamma-Normal one.

    Beside the bounds come three simulated estimators, with 10 draws of the noise at each of 4000 quantiles of |x|.
    """
    power = -np.log1p(-(np.arange(4000) + 0.5) / 4000)
    h = 1 / (1 + noise_var * 2 * b / (power + b) ** 2)
    x = np.sqrt(power[:, None])  # Its phase makes no difference.
    y = x + np.sqrt(noise_var) * gaussian(stream(seed, Purpose.NOISE), (4000, 10), True)
    return {
        "crb": noise_var,
        "bcrb": 1 / (1 / noise_var + 1),
        "mcrb": noise_var * float(np.mean(h**2)),
        "mbcrb": noise_var * float(np.mean(h)) ** 2,
        "ml": float(abs2(y - x).mean()),
        "mmse": float(abs2(y / (1 + noise_var) - x).mean()),
        "map": float(gamma_normal_map(y, noise_var, b).var(axis=1, ddof=1).mean()),
    }
