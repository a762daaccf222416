"""Direction finding with a uniform line array: the problem, four estimators, the error and two bounds.

Angles are in degrees from broadside, and the sensors are half a wavelength apart.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SOURCES = 2
SECTOR = 60
"""The grid runs from −SECTOR to SECTOR degrees."""
CENTRES = 15
"""The point midway between the sources is uniform from −CENTRES to CENTRES degrees."""


def steering(angles: Array, M: int) -> Array:
    """One column a(θ) for each angle."""
    return np.exp(1j * np.pi * np.outer(np.arange(M), np.sin(np.radians(angles))))


def grid(step: float) -> Array:
    return np.arange(-SECTOR, SECTOR + step / 2, step)


def complex_gaussian(rng: np.random.Generator, rows: int, T: int) -> Array:
    """Of unit variance. The snapshots are drawn in turn, so a longer record extends a shorter one."""
    return (rng.standard_normal((T, rows, 2)) @ [1, 1j]).T / np.sqrt(2)


def line_array(
    rng: np.random.Generator,
    snr: float = 10,
    T: int = 50,
    M: Annotated[int, "Sensors M"] = 10,
    separation: Annotated[float, "Separation", "°"] = 24.0,
    step: Annotated[float, "Grid step", "°"] = 0.5,
) -> tuple[Array, Array, float, Array]:
    """Two uncorrelated sources of unit power. A holds the grid's steering vectors, and the truth is the two angles."""
    angles = rng.uniform(-CENTRES, CENTRES) + np.array([-separation, separation]) / 2
    signals, noise = np.split(complex_gaussian(rng, SOURCES + M, T), [SOURCES])
    noise_var = 10 ** (-snr / 10)
    return steering(grid(step), M), steering(angles, M) @ signals + np.sqrt(noise_var) * noise, noise_var, angles


def covariance(Y: Array) -> Array:
    return Y @ Y.conj().T / Y.shape[1]


def noise_projector(Y: Array) -> Array:
    """Onto the eigenvectors of the M − SOURCES smallest eigenvalues."""
    E = np.linalg.eigh(covariance(Y)).eigenvectors[:, :-SOURCES]
    return E @ E.conj().T


def quadratic_form(A: Array, B: Array) -> Array:
    """aᴴBa for each column a of A."""
    return np.sum(A.conj() * (B @ A), axis=0).real


def peaks(spectrum: Array, step: float) -> Array:
    """The angles of the highest local maxima. If there is only one, it stands for both sources."""
    padded = np.pad(spectrum, 1, constant_values=-np.inf)
    maxima = np.flatnonzero((spectrum > padded[:-2]) & (spectrum >= padded[2:]))
    return grid(step)[np.resize(maxima[np.argsort(-spectrum[maxima])], SOURCES)]


def beamformer(A: Array, Y: Array, noise_var: float, step: float) -> Array:
    return peaks(quadratic_form(A, covariance(Y)), step)


def music(A: Array, Y: Array, noise_var: float, step: float) -> Array:
    return peaks(-quadratic_form(A, noise_projector(Y)), step)


def root_music(A: Array, Y: Array, noise_var: float) -> Array:
    """The null spectrum is a polynomial in z = exp(jπ sin θ), whose roots come in pairs z and 1/z*."""
    P, M = noise_projector(Y), len(Y)
    roots = np.roots([np.trace(P, lag) for lag in range(M - 1, -M, -1)])
    inside = roots[np.argsort(abs(roots))[: M - 1]]
    return np.degrees(np.arcsin(np.angle(inside[-SOURCES:]) / np.pi))


def sbl(A: Array, Y: Array, noise_var: float, step: float) -> Array:
    """Maximises the evidence over the powers γ on the grid, by the fixed point γ ← γ·aᴴC⁻¹RC⁻¹a / aᴴC⁻¹a."""
    R, M = covariance(Y), len(Y)
    # On a uniform array C is Toeplitz, and aᴴBa needs only the sums along the diagonals of B.
    lag = np.subtract.outer(np.arange(M), np.arange(M))
    sums, both_ways = np.equal.outer(np.arange(1 - M, M), lag.ravel()) + 0j, np.vstack([A[:0:-1].conj(), A])
    place, noise = lag + M - 1, noise_var * np.eye(M)
    gamma = quadratic_form(A, R) / M**2
    for _ in range(500):
        precision = np.linalg.inv((both_ways @ gamma)[place] + noise)
        forms = np.array([precision @ R @ precision, precision]).reshape(2, -1)
        seen, expected = ((forms @ sums.T).conj() @ both_ways).real
        gamma, before = gamma * seen / expected, gamma
        if abs(gamma - before).sum() < 1e-3 * before.sum():
            break
    return peaks(gamma, step)


def angle_error(truth: Array, estimate: Array) -> float:
    """The root mean square over the sources. On a line, pairing them in order gives the least squared error."""
    return np.sqrt(np.mean((np.sort(estimate) - np.sort(truth)) ** 2))


def stochastic_crb(truth: Array, noise_var: float, T: int, M: int) -> float:
    """Stoica and Nehorai (1990), for an unknown source covariance P, here the identity, and an unknown noise power."""
    S = steering(truth, M)
    D = 1j * np.pi * np.outer(np.arange(M), np.cos(np.radians(truth))) * S
    R = S @ S.conj().T + noise_var * np.eye(M)
    H = D.conj().T @ (D - S @ np.linalg.pinv(S) @ D)
    fisher = 2 * T / noise_var * (H * (S.conj().T @ np.linalg.solve(R, S)).T).real
    return np.degrees(np.sqrt(np.trace(np.linalg.inv(fisher)) / len(truth)))


def grid_floor(step: float) -> float:
    """The error of the nearest grid point, for an angle that is uniform across a cell."""
    return step / np.sqrt(12)
