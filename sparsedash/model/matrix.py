"""A measurement matrix, with the products and factorisations that every trial and bound shares."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.linalg.blas import zherk

Array = NDArray[Any]
DEPENDENT = 1e-14
"""An eigenvalue of a Gram matrix this far under the largest is zero, up to rounding."""
_LARGE = 1000


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2 if z.dtype.kind == "c" else z * z


def inner(u: Array, v: Array) -> Array:
    """Re⟨u, v⟩ along the last axis, which is kept with length 1."""
    return np.vecdot(u, v).real[..., None]


def energy(z: Array) -> Array:
    return inner(z, z)


def divided(z: Array, unit: Array) -> Array:
    """z over a real unit, part by part: complex division overflows on a subnormal divisor."""
    if z.dtype.kind != "c":
        return z / unit
    return (np.ascontiguousarray(z)[..., None].view(float) / unit[..., None]).view(complex)[..., 0]


def column_norms(A: Array) -> Array:
    """Without squaring, which would overflow or vanish in extreme units."""
    return np.hypot.reduce(np.abs(A), axis=0)


class Matrix:
    """A is M×N. Batches hold one vector per row: X is (trials, N) and Y is (trials, M)."""

    def __init__(self, A: Array) -> None:
        self.A = A
        self.M, self.N = A.shape
        self.is_complex = A.dtype.kind == "c"

    def forward(self, X: Array) -> Array:
        return X @ self.A.T

    def adjoint(self, Y: Array) -> Array:
        return Y @ self._conjugate

    def forward_power(self, V: Array) -> Array:
        """`forward` with |A|² for A: how variances of x add up in y."""
        return V @ self.power.T

    def adjoint_power(self, W: Array) -> Array:
        return W @ self.power

    @cached_property
    def total_power(self) -> float:
        return float(np.vdot(self.A, self.A).real)

    @cached_property
    def _conjugate(self) -> Array:
        return self.A.conj()

    @cached_property
    def single(self) -> "Matrix":
        """In single precision, for work that is only a first guess."""
        return Matrix(self.A.astype(np.complex64 if self.is_complex else np.float32))

    @cached_property
    def power(self) -> Array:
        """|A|², entry by entry."""
        return abs2(self.A)

    @cached_property
    def gram(self) -> Array:
        """B = AᴴA."""
        return self._conjugate.T @ self.A

    @cached_property
    def gram_eigenvalues(self) -> Array:
        """The s² of `spectrum` alone, which cost far less than with their vectors."""
        return np.linalg.eigvalsh(self.gram if self.M > self.N else self.A @ self._conjugate.T)

    @cached_property
    def spectrum(self) -> tuple[Array, Array, Array]:
        """(s², U, D) with A = U·D: U has orthonormal columns and D orthogonal rows of squared norm s²."""
        if self.M > self.N:
            U, s, Vh = np.linalg.svd(self.A, full_matrices=False)
            return s * s, U, s[:, None] * Vh
        if self.M > _LARGE and self.is_complex:
            # Forming one triangle, and LAPACK's MRRR driver, nearly halve the time at this size.
            U = eigh(zherk(1.0, self.A.T, trans=2, lower=1), overwrite_a=True, driver="evr")[1].conj()
        else:
            U = np.linalg.eigh(self.A @ self._conjugate.T).eigenvectors
        D = U.conj().T @ self.A
        return energy(D)[:, 0], U, D

    @cached_property
    def rotated(self) -> "Matrix":
        """The D of `spectrum`: the same measurements, in a basis where the rows are orthogonal."""
        return Matrix(self.spectrum[2])


def blocks(square: Array, supports: Array) -> Array:
    """The L×L block of an N×N matrix on each row of `supports`."""
    return square[supports[:, :, None], supports[:, None, :]]
