"""A measurement matrix, with the products and factorisations that every trial and bound shares."""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh, get_blas_funcs

from sparsedash.linalg.arrays import Array, abs2, blocks, column_energy, energy

DEPENDENT = 1e-14
"""An eigenvalue of a Gram matrix this far under the largest is zero, up to rounding."""
_MRRR_ABOVE = 1000
"""Rows. LAPACK's MRRR driver takes a third less time on a large complex matrix."""
_ONE_TRIANGLE_FROM = 45
"""Columns in a block. Smaller blocks are quicker many at a time."""


class Spectrum(NamedTuple):
    """A = U·D, where U has orthonormal columns and D orthogonal rows of squared norm s²."""

    s2: Array
    U: Array
    D: Matrix


def times(rows: Array, factor: Array) -> Array:
    """`rows @ factor` as one product. NumPy would make a slow one for each index of the leading axis."""
    if rows.ndim < 3:
        return rows @ factor
    if len(rows) == 1:
        return rows[0].dot(factor)[None]
    return (rows.reshape(-1, rows.shape[-1]) @ factor).reshape(*rows.shape[:-1], -1)


class Matrix:
    """A is M×N. Vectors lie along the last axis: X is (trials, T, N) and Y is (trials, T, M), or fewer axes."""

    def __init__(self, A: Array) -> None:
        self.A = A
        self.M, self.N = A.shape
        self.is_complex = A.dtype.kind == "c"

    def forward(self, X: Array) -> Array:
        return times(X, self.A.T)

    def forward_once(self, X: Array) -> Array:
        """`forward`, up to rounding, for a single product that is not worth any preparation."""
        return self.forward(X)

    def adjoint(self, Y: Array) -> Array:
        return times(Y.conj(), self.A).conj()

    def columns(self, indices: Array) -> Array:
        """Along a new last axis."""
        return self.A.T[indices]

    def forward_power(self, V: Array) -> Array:
        """`forward` with |A|² for A: how variances of x add up in y."""
        return times(V, self.power.T)

    def adjoint_power(self, W: Array) -> Array:
        return times(W, self.power)

    @cached_property
    def total_power(self) -> float:
        return float(self.column_energy.sum())

    @property
    def mean_column_energy(self) -> float:
        return self.total_power / self.N

    @cached_property
    def column_energy(self) -> Array:
        return column_energy(self.A)

    @cached_property
    def nonzero_columns(self) -> tuple[Array, Matrix] | None:
        """Their mask and their matrix, if A has any column of zeros."""
        seen = self.column_energy > 0
        return None if seen.all() else (seen, Matrix(self.A.compress(seen, axis=1)))

    @cached_property
    def single(self) -> Matrix:
        """In single precision, which halves the time of a product."""
        return Matrix(self.A.astype(np.complex64 if self.is_complex else np.float32))

    @cached_property
    def pooled(self) -> Matrix:
        """With one variance for all measurements, if |A|² is even enough for that to lose nothing."""
        return Pooled(self) if _is_even(self) else self

    @cached_property
    def power(self) -> Array:
        """|A|², entry by entry."""
        return abs2(self.A)

    @cached_property
    def gram(self) -> Array:
        """B = AᴴA."""
        if not self.is_complex or self.N * self.N * self.M < 10**6:
            return self.A.conj().T @ self.A
        # BLAS forms one triangle in half the time. NumPy knows that only for real arrays.
        herk, by_column = get_blas_funcs("herk", (self.A,)), self.A.flags.f_contiguous
        half = herk(1.0, self.A, trans=2) if by_column else herk(1.0, self.A.T).T
        whole = np.conjugate(half.T, order="C")
        whole += half
        np.fill_diagonal(whole, half.diagonal())
        return whole

    @cached_property
    def gram_eigenvalues(self) -> Array:
        """The s² of `spectrum` alone, which cost far less than with their vectors."""
        return np.linalg.eigvalsh((self if self.M > self.N else Matrix(self.A.T)).gram)

    @cached_property
    def row_eigensystem(self) -> tuple[Array, Array]:
        """The eigenvalues and eigenvectors of AAᴴ."""
        rows = Matrix(self.A.T).gram.T
        return eigh(rows, driver="evr") if self.M > _MRRR_ABOVE and self.is_complex else np.linalg.eigh(rows)

    @cached_property
    def spectrum(self) -> Spectrum:
        if self.M > self.N:
            U, s, Vh = np.linalg.svd(self.A, full_matrices=False)
            return Spectrum(s * s, U, Matrix(s[:, None] * Vh))
        U = self.row_eigensystem[1]
        D = U.conj().T @ self.A
        return Spectrum(energy(D)[:, 0], U, Matrix(D))

    def gram_blocks(self, supports: Array, draws: int) -> Array:
        """B_SS for each support. If `draws` of them in all cover a small part of B, the rest is not formed."""
        count, L = supports.shape
        # Gathering a column costs as much as 15 products with it.
        if 3 * draws * L * (L + 15) > self.N**2:
            return blocks(self.gram, supports)
        if L >= _ONE_TRIANGLE_FROM:
            return np.array([Matrix(self.columns(support).T).gram for support in supports])
        parts = map(self.columns, np.array_split(supports, min(count, 1 + count * L * self.M // 2**15)))
        return np.concatenate([part.conj() @ part.mT for part in parts])


class Pooled(Matrix):
    """Takes |A|² to be even down each column, so that variances in y are one number a trial, as (trials, 1)."""

    def __init__(self, matrix: Matrix) -> None:
        super().__init__(matrix.A)
        self.column_energy = matrix.column_energy

    @cached_property
    def _energy_of_each(self) -> Array:
        """One value if the columns share it, and then variances in x are one number a trial too."""
        energies = self.column_energy
        return energies[:1] if np.ptp(energies) < 1e-4 * energies[0] else energies

    def forward_power(self, V: Array) -> Array:
        return times(V, self.column_energy[:, None]) / self.M

    def adjoint_power(self, W: Array) -> Array:
        return W * self._energy_of_each


@lru_cache(maxsize=8)
def _unpatterned(N: int, precision: np.dtype) -> Array:
    """Any start will do for power iteration if it is unrelated to the pattern of A."""
    return np.cos(np.arange(N) ** 2 % 1009, dtype=precision)


def _is_even(matrix: Matrix) -> bool:
    """Whether |A|², less the mean of each column, has no larger singular value than independent entries give."""
    M, N, power, mean = matrix.M, matrix.N, matrix.power, matrix.column_energy / matrix.M
    v = _unpatterned(N, power.dtype)
    for _ in range(3):
        u = power.dot(v) - mean.dot(v)
        v = u.dot(power) / max(math.sqrt(u.dot(u)), 1e-30)
    return math.sqrt(v.dot(v)) <= 2 * (M**0.5 + N**0.5) * matrix.mean_column_energy / M
