"""The thesis's model: y = Ax + w, where x has exactly L unit-variance Gaussian entries."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sparsedash.linalg.arrays import Array, blocks
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.params import Values

PARTIAL_KEPT = 0.8
PARTIAL_WRONG = 0.15


def noise_variance(point: Values) -> float:
    return float(point["L"] / (point["M"] * 10 ** (point["snr"] / 10)))


@dataclass(frozen=True)
class Truth:
    """One trial per row. Every solver and SNR sees the same rows, so comparisons are paired."""

    x: Array
    support: Array
    unit_noise: Array

    def measure(self, matrix: Matrix, noise_var: float) -> Array:
        return matrix.forward(self.x) + np.sqrt(noise_var) * self.unit_noise

    def genie_estimate(self, matrix: Matrix, Y: Array, noise_var: float) -> Array:
        """E[x | y, S]: the best estimate for someone who knows the support."""
        system = blocks(matrix.gram, self.support) + noise_var * np.eye(self.support.shape[1])
        matched = np.take_along_axis(matrix.adjoint(Y), self.support, axis=1)
        estimate = np.zeros_like(self.x)
        np.put_along_axis(estimate, self.support, np.linalg.solve(system, matched[..., None])[..., 0], axis=1)
        return estimate


def draw_truth(point: Values, trials: range) -> Truth:
    return _draw_truth(point["N"], point["M"], point["L"], point["field"] == "complex", point["seed"], trials)


@lru_cache(maxsize=4)
def _draw_truth(N: int, M: int, L: int, is_complex: bool, seed: int, trials: range) -> Truth:
    x = np.zeros((len(trials), N), complex if is_complex else float)
    support = np.empty((len(trials), L), int)
    for row, trial in enumerate(trials):
        rng = stream(seed, Purpose.SIGNAL, trial)
        support[row] = rng.permutation(N)[:L]
        x[row, support[row]] = gaussian(rng, (L,), is_complex)
    noise = [gaussian(stream(seed, Purpose.NOISE, trial), (M,), is_complex) for trial in trials]
    return Truth(x, support, np.array(noise))


def assumed_support(point: Values, trials: range, truth: Truth) -> Array:
    """The mask that a support-aided solver is given. It depends on S and never on the values of x."""
    mask = np.zeros(truth.x.shape, bool)
    if point["support"] == "exact":
        np.put_along_axis(mask, truth.support, True, axis=1)
    elif point["support"] == "partial":
        N, L = point["N"], point["L"]
        for row, trial in enumerate(trials):
            rng = stream(point["seed"], Purpose.HINT, trial)
            zeros = np.setdiff1d(np.arange(N), truth.support[row])
            mask[row, rng.choice(zeros, round(PARTIAL_WRONG * (N - L)), replace=False)] = True
            mask[row, truth.support[row, : round(PARTIAL_KEPT * L)]] = True
    return mask
