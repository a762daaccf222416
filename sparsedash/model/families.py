"""The families of measurement matrices. Each returns an M×N array whose columns are yet to be normalised."""

import math

import numpy as np
from numpy.random import Generator

from sparsedash.linalg.arrays import Array, energy
from sparsedash.linalg.randomness import gaussian


def independent_gaussian(rng: Generator, M: int, N: int, is_complex: bool) -> Array:
    return gaussian(rng, (M, N), is_complex)


def signs(rng: Generator, M: int, N: int, is_complex: bool) -> Array:
    return np.where(rng.random((M, N)) < 0.5, -1, 1).astype(complex if is_complex else float)


def _transform_rows(rows: Array, N: int, is_complex: bool) -> Array:
    """Rows of the DFT, or of the DCT-IV, which has no zero entry. More than N rows come from a longer one."""
    size, columns = max(len(rows), N), np.arange(N)
    if is_complex:
        return np.exp(-2j * np.pi / size * (np.outer(rows, columns) % size))
    return np.cos(np.pi / size * np.outer(rows + 0.5, columns + 0.5))


def partial_fourier(rng: Generator, M: int, N: int, is_complex: bool) -> Array:
    return _transform_rows(rng.permutation(max(M, N))[:M], N, is_complex)


def steering_vectors(rng: Generator, M: int, N: int, is_complex: bool) -> Array:
    """M sensors half a wavelength apart, and N directions evenly spaced in sine: the DFT's first M rows."""
    return _transform_rows(np.arange(M), N, is_complex)


def conditioned(rng: Generator, M: int, N: int, is_complex: bool, condition: float) -> Array:
    """Random singular vectors, and singular values that fall geometrically by `condition` in all."""
    rank = min(M, N)
    left, right = (np.linalg.qr(gaussian(rng, (size, rank), is_complex)).Q for size in (M, N))
    singular = np.geomspace(1, 1 / condition, rank)
    columns = (right * (singular * math.sqrt(N) / np.linalg.norm(singular))) @ left.T
    _rotate_to_unit_norm(columns)
    return np.ascontiguousarray(columns.T)


def _rotate_to_unit_norm(columns: Array) -> None:
    """Rotate the shortest row against the longest until it has norm 1, and repeat.

    Scaling the rows would change the singular values; rotations keep them. The mean squared norm must be 1.
    """
    surplus = energy(columns)[:, 0] - 1
    for _ in range(len(columns) - 1):
        short, long = surplus.argmin(), surplus.argmax()
        if min(-surplus[short], surplus[long]) < 1e-13:
            return
        overlap = np.vdot(columns[short], columns[long]).real
        root = math.sqrt(overlap**2 - surplus[short] * surplus[long])
        tangent = -surplus[short] / (overlap + math.copysign(root, overlap))
        rotation = np.array([[1, tangent], [-tangent, 1]]) / math.hypot(1, tangent)
        columns[[short, long]] = rotation @ columns[[short, long]]
        surplus[short], surplus[long] = 0, surplus[short] + surplus[long]
