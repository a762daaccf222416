"""The exact posterior of x ~ N(0, diag g) given y, through the M×M covariance of y."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs
from scipy.linalg.lapack import ztrttf

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix, times

_STACKED_UP_TO = 10
_TABLE_BYTES, _AT_ONCE = 2**24, 64
_FEWEST_SHARING, _ENTRIES_PER_TRIAL = 3, 200
"""It takes this many trials to repay the table of outer products, and one for every so many entries of C."""


class Posterior(NamedTuple):
    """`mean` and `Q` are (trials, T, N). `variance` and `S` are (trials, 1, N), since snapshots share them."""

    mean: Array
    variance: Array
    S: Array
    Q: Array


def posterior(matrix: Matrix, Y: Array, noise_var: Array, gamma: Array) -> Posterior:
    """The E-step of every SBL: μ = ΦAᴴy/σ² and the diagonal of Φ = (AᴴA/σ² + diag 1/γ)⁻¹.

    By the matrix inversion lemma μ_i = γ_i·Q_i and Φ_ii = γ_i − γ_i²·S_i, which allows γ_i = 0. S and Q are named as
    in Tipping and Faul, "Fast marginal likelihood maximisation for sparse Bayesian models", AISTATS 2003.
    """
    return _from_projections(gamma, *project(matrix, Y, noise_var, gamma))


def posterior_in_float32(matrix: Matrix, Y: Array, noise_var: Array, gamma: Array) -> Posterior:
    """The same in half the time. Rounding adds about 1e-6 of the power of y to C, so it needs far more noise."""
    single = matrix.single.A
    S, Q = _project_in_turn(single, Y, noise_var[:, 0], gamma[:, 0].astype(np.float32))
    return _from_projections(gamma, S[:, None], Q)


def _from_projections(gamma: Array, S: Array, Q: Array) -> Posterior:
    return Posterior(gamma * Q, gamma * np.maximum(1 - gamma * S, 0), S, Q)


def project(matrix: Matrix, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """S_i = a_iᴴC⁻¹a_i and Q_i = a_iᴴC⁻¹y for each trial, where C = σ²I + A·diag(g)·Aᴴ.

    S is shaped like g, which is (trials, N) or (trials, 1, N). A Y of (trials, T, M) holds snapshots that share C,
    and gives a Q of (trials, T, N). A trial whose C cannot be factored gets NaN.
    """
    S, Q = _project(matrix, Y, noise_var.reshape(-1, 1), g.reshape(len(g), -1))
    return S.reshape(g.shape), Q


def no_taller_than_wide(matrix: Matrix, Y: Array) -> tuple[Array, Array]:
    """An A and a Y with the same posterior. Beyond N rows, the rest can be rotated to hold only noise."""
    if matrix.M <= matrix.N:
        return matrix.A, Y
    return matrix.spectrum.D.A, times(Y, matrix.spectrum.U.conj())


def _project(matrix: Matrix, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    A, Y = no_taller_than_wide(matrix, Y)
    # An explicit inverse of C loses the variances of large entries when the noise is very weak.
    if noise_var.min() > 1e-7 * g.max():
        if len(A) <= _STACKED_UP_TO:
            return _project_stacked(A, Y, noise_var, g)
        repaid = len(g) >= max(_FEWEST_SHARING, len(A) ** 2 / _ENTRIES_PER_TRIAL)
        if repaid and A.nbytes * len(A) <= 2 * _TABLE_BYTES:
            return _outer_products(matrix, A).project(Y, noise_var, g)
    return _project_in_turn(A, Y, noise_var, g)


def _project_stacked(A: Array, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """All trials at once, through explicit inverses: for a small, well-conditioned C."""
    size, N = A.shape
    outer = np.ascontiguousarray(A.T[:, :, None] * A.T.conj()[:, None, :]).reshape(N, -1).view(float)
    C = (g @ outer).view(A.dtype)
    C[:, :: size + 1] += noise_var
    inverse = np.linalg.inv(C.reshape(-1, size, size))
    weighted = np.matvec(inverse, Y) if Y.ndim == 2 else Y @ inverse.mT
    return inverse.reshape(len(g), -1).view(float) @ outer.T, times(weighted, A.conj())


class _OuterProducts:
    """One triangle of a_i·a_iᴴ for every column, in LAPACK's rectangular full packed order.

    Every trial's C is then one real matrix product with this table, and every trial's S is another.
    """

    def __init__(self, A: Array) -> None:
        self.A, counting = A, np.arange(1, len(A) + 1)
        # Packing conjugates some entries, which here shows as a negative column number.
        places = ztrttf(counting[:, None] + 1j * counting)[0]
        first, second = places.real.astype(int) - 1, np.abs(places.imag).astype(int) - 1
        rows, columns = np.where(places.imag < 0, (second, first), (first, second))
        self.table = (A.T.take(rows, axis=1) * A.T.conj().take(columns, axis=1)).view(float)
        self.diagonal = np.flatnonzero(rows == columns)

    def project(self, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
        size, S, weighted = len(self.A), np.empty(g.shape), np.full(Y.shape, np.nan, self.A.dtype)
        factor, solve, invert = get_lapack_funcs(("pftrf", "pftrs", "pftri"), (self.A,))
        for first in range(0, len(g), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            packed = (g[part] @ self.table).view(self.A.dtype)
            packed[:, self.diagonal] += noise_var[part]
            for trial, C in enumerate(packed, first):
                if factor(size, C, overwrite_a=1)[1]:
                    C[:] = np.nan
                    continue
                weighted[trial] = solve(size, C, Y[trial].reshape(-1, size).T)[0].T
                invert(size, C, overwrite_a=1)
            # An entry off the diagonal stands for its mirror image too.
            packed[:, self.diagonal] /= 2
            S[part] = 2 * (packed.view(float) @ self.table.T)
        return S, times(weighted, self.A.conj())


_latest: WeakKeyDictionary[Matrix, _OuterProducts] = WeakKeyDictionary()


def _outer_products(matrix: Matrix, A: Array) -> _OuterProducts:
    """Tables are large, so only the latest matrix keeps its own."""
    if (products := _latest.get(matrix)) is None:
        _latest.clear()
        products = _latest[matrix] = _OuterProducts(A)
    return products


def _project_in_turn(A: Array, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """One Cholesky factor per trial. BLAS is called directly: SciPy's checks cost as much as the work."""
    size, N = A.shape
    T, data = (1, N) if Y.ndim == 2 else (Y.shape[1], slice(N, None))
    columns = np.empty((size, N + T), A.dtype, order="F")
    columns[:, :N] = A
    # Rows of the transposed view are columns of A with their real and imaginary parts side by side.
    flat = columns.T[:N].view(A.real.dtype)
    identity = np.eye(size, dtype=A.dtype, order="F")
    gram, multiply = get_blas_funcs(("herk" if np.iscomplexobj(A) else "syrk", "trmm"), (columns,))
    factor, invert = get_lapack_funcs(("potrf", "trtri"), (columns,))

    S, Q = np.full(g.shape, np.nan), np.full((*Y.shape[:-1], N), np.nan, A.dtype)
    for trial, deviation in enumerate(np.sqrt(g)[:, :, None]):
        C = gram(1.0, (flat * deviation).view(A.dtype).T, noise_var[trial, 0], identity, lower=1)
        root, failed = factor(C, lower=1, clean=0, overwrite_a=1)
        if failed:
            continue
        columns[:, data] = Y[trial].T
        whitened = multiply(1.0, invert(root, lower=1, overwrite_c=1)[0], columns, lower=1).T
        parts = whitened[:N].view(flat.dtype)
        S[trial] = np.vecdot(parts, parts)
        Q[trial] = (whitened[:N] @ whitened[data].conj().T).T
    return S, Q.conj()
