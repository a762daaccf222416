"""Formulas exactly as the slides print them, where we use another. They are shown as evidence, and bound nothing."""

import numpy as np
import scipy

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix


def gamma_information(nu: float, lam: float) -> float:
    """The BCRB's block for each γ."""
    return lam**2 * (nu + 1) * (nu + 7) / (2 * nu)


def gcp_information(nu: float, lam: float, tau: float) -> float:
    """Equation 2, at any τ. It is not a number where Γ(2 − 1/τ) has a pole."""
    gamma = scipy.special.gamma
    shape = gamma((nu + 2) / tau) * gamma(2 - 1 / tau) / (gamma(1 / tau) * gamma(nu / tau))
    value = float(tau**2 * (nu + 1) / (nu + tau + 1) * (lam / nu) ** (2 / tau) * shape)
    return value if np.isfinite(value) else np.nan


def marginal_gamma(matrix: Matrix, gamma: Array, noise_var: float) -> tuple[float, int]:
    """The trace of the inverse information on γ, with no check of its rank, and that rank.

    A singular matrix gets the pseudo-inverse, since a plain inverse would return rounding error.
    """
    A = matrix.A
    information = (A.T @ np.linalg.solve(noise_var * np.eye(matrix.M) + (A * gamma) @ A.T, A)) ** 2 / 2
    inverse, rank = scipy.linalg.pinvh(information, return_rank=True)
    return float(np.trace(inverse)), int(rank)
