"""The norm of each entry of x over its T snapshots: how the ℓ1 and greedy solvers give the snapshots one support."""

from functools import lru_cache

import numpy as np
from scipy.special import gammaincc, gammainccinv

from sparsedash.linalg.arrays import Array, row_energy
from sparsedash.model.problem import Problem


def row_norm(x: Array) -> Array:
    return np.abs(x) if x.shape[1] == 1 else np.sqrt(row_energy(x))


def shrinkage(x: Array, threshold: Array) -> Array:
    """The factor max(0, 1 − threshold/‖x_i‖) of soft thresholding, the proximal map of Σ‖x_i‖."""
    return 1 - threshold / np.maximum(row_norm(x), threshold)


@lru_cache
def noise_energy(values: int, is_complex: bool, chance: float) -> float:
    """The energy that so many values of unit noise exceed with this chance: a χ² quantile."""
    shape = 1 if is_complex else 0.5
    return float(gammainccinv(shape * values, chance)) / shape


def noise_quantile(problem: Problem, chance: float) -> float:
    """The ‖aᴴW‖²/σ² that T snapshots of noise W exceed with this chance, for a unit column a."""
    return noise_energy(problem.T, problem.matrix.is_complex, chance)


def noise_chance(problem: Problem, level: float) -> float:
    """The chance that |aᴴw|²/σ² exceeds `level` in one snapshot."""
    shape = 1 if problem.matrix.is_complex else 0.5
    return float(gammaincc(shape, shape * level))


def noise_peak(problem: Problem) -> Array:
    """The ‖a_iᴴr‖²/‖a_i‖² that T snapshots of noise alone exceed, in any of the N columns, at most 5% of the time."""
    return problem.noise_var * noise_quantile(problem, 0.05 / problem.matrix.N)
