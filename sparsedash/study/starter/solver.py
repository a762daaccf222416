"""A solver takes A, y and the noise variance, and returns its estimate of x. Change this one, or add your own."""

import numpy as np


def solver(A: np.ndarray, y: np.ndarray, noise_var: float) -> np.ndarray:
    """Keeps the columns that match y best, and fits them by least squares."""
    M, N = A.shape
    kept = np.argsort(-abs(A.conj().T @ y))[: M // 2]
    x = np.zeros(N, dtype=y.dtype)
    x[kept] = np.linalg.lstsq(A[:, kept], y)[0]
    # Noise alone seldom gives any of the N entries this much energy.
    x[abs(x) ** 2 < 2 * np.log(N) * noise_var] = 0
    return x
