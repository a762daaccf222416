"""The linear algebra of bounds at given variances γ, through C = ξI + AΓAᵀ."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import blas, lapack

from sparsedash.linalg.arrays import Array, column_energy
from sparsedash.linalg.matrix import Matrix

_SINGULAR = 1e-13
"""A reciprocal condition number under this, at a unit diagonal, is zero up to rounding."""


def _whitener(rows: Array, noise_var: float) -> Array:
    """The lower-triangular R with RᵀR = (ξI + rows·rowsᵀ)⁻¹."""
    covariance = rows @ rows.T
    covariance.flat[:: len(rows) + 1] += noise_var
    root, failed = lapack.dpotrf(covariance.T, lower=1, overwrite_a=1)
    if failed:
        raise ValueError("the noise variance is too small beside the signal for double precision")
    return np.asarray(lapack.dtrtri(root, lower=1, overwrite_c=1)[0])


def _times(triangle: Array, columns: Array, transposed: bool = False) -> Array:
    return np.asarray(blas.dtrmm(1.0, triangle, columns.T, side=1, lower=1, trans_a=not transposed)).T


def posterior_trace(matrix: Matrix, gamma: Array, noise_var: float) -> float:
    """tr (AᵀA/ξ + Γ⁻¹)⁻¹, in forms that allow γ_i = 0."""
    scaled = matrix.A * np.sqrt(gamma)
    if matrix.M >= matrix.N:
        # The other form would subtract nearly equal numbers here at high SNR.
        return float(noise_var * gamma @ column_energy(_whitener(scaled.T, noise_var)))
    return float(gamma @ (1 - column_energy(_times(_whitener(scaled, noise_var), scaled))))


def _inverse_diagonal(information: Array) -> Array:
    """The diagonal of the inverse, or inf if there is none: a pseudo-inverse would look finite."""
    unidentified, scale = np.full(len(information), math.inf), np.sqrt(information.diagonal())
    if not scale.all():
        return unidentified
    unit = information / scale / scale[:, None]
    norm = unit.sum(axis=0).max()  # No entry is negative.
    root, failed = lapack.dpotrf(unit.T, lower=1, overwrite_a=1)
    if failed or lapack.dpocon(root, norm, uplo="L")[0] < _SINGULAR:
        return unidentified
    return np.asarray(column_energy(lapack.dtrtri(root, lower=1, overwrite_c=1)[0]) / scale**2)


@dataclass(frozen=True)
class MarginalBounds:
    """For one snapshot. T snapshots divide each by T."""

    gamma_with_known_noise: float
    gamma: float
    noise: float


_latest: WeakKeyDictionary[Matrix, tuple[tuple[bytes, float], MarginalBounds]] = WeakKeyDictionary()


def marginal_bounds(matrix: Matrix, gamma: Array, noise_var: float) -> MarginalBounds:
    """With x integrated out. One information matrix serves γ, ξ and every T, so the latest result is kept."""
    key = gamma.tobytes(), noise_var
    if matrix not in _latest or _latest[matrix][0] != key:
        N, information = matrix.N, _marginal_information(matrix, gamma, noise_var)
        alone, joint = _inverse_diagonal(information[:N, :N]), _inverse_diagonal(information)
        _latest[matrix] = key, MarginalBounds(float(alone.sum()), float(joint[:N].sum()), float(joint[N]))
    return _latest[matrix][1]


def _marginal_information(matrix: Matrix, gamma: Array, noise_var: float) -> Array:
    """On (γ, ξ): half of (a_iᵀC⁻¹a_j)², bordered by a_iᵀC⁻²a_i and tr C⁻²."""
    N, whitener = matrix.N, _whitener(matrix.A * np.sqrt(gamma), noise_var)
    whitened, doubled = _times(whitener, matrix.A), np.empty((N + 1, N + 1))
    np.square(whitened.T @ whitened, out=doubled[:N, :N])
    doubled[N, :N] = doubled[:N, N] = column_energy(_times(whitener, whitened, transposed=True))
    doubled[N, N] = np.square(whitener.T @ whitener).sum()
    return doubled / 2
