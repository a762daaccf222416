"""The exact posterior of x ~ N(0, diag g) given y, through the M×M covariance of y."""

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from sparsedash.model.matrix import Array, Matrix

_STACKED_UP_TO = 23


def project(matrix: Matrix, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """S_i = a_iᴴC⁻¹a_i and Q_i = a_iᴴC⁻¹y for each trial, where C = σ²I + A·diag(g)·Aᴴ.

    The posterior mean is g·Q and the variance g − g²·S. A trial whose C cannot be factored gets NaN.
    A Y of (trials, T, M) holds snapshots that share C, and gives a Q of (trials, T, N).
    """
    A = matrix.A
    if matrix.M > matrix.N:
        _, U, A = matrix.spectrum
        Y = Y @ U.conj()
    tiny = len(A) <= _STACKED_UP_TO and noise_var.min() > 1e-7 * g.max()
    return (_project_stacked if tiny else _project_in_turn)(A, Y, noise_var, g)


def exact_step_seconds(N: int, M: int) -> float:
    """Rough CPU time of `project` for one complex trial."""
    return 5e-6 + 4e-8 * N * M + 3.5e-10 * N * M * min(M, N)


def _project_stacked(A: Array, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """All trials at once, through explicit inverses: for a small, well-conditioned C."""
    size, N = A.shape
    outer = np.ascontiguousarray(A.T[:, :, None] * A.T.conj()[:, None, :]).reshape(N, -1).view(float)
    C = (g @ outer).view(A.dtype)
    C[:, :: size + 1] += noise_var
    inverse = np.linalg.inv(C.reshape(-1, size, size))
    weighted = np.matvec(inverse, Y) if Y.ndim == 2 else Y @ inverse.mT
    return inverse.reshape(len(g), -1).view(float) @ outer.T, weighted @ A.conj()


def _project_in_turn(A: Array, Y: Array, noise_var: Array, g: Array) -> tuple[Array, Array]:
    """One Cholesky factor per trial. BLAS is called directly: SciPy's checks cost as much as the work."""
    size, N = A.shape
    T, data = (1, N) if Y.ndim == 2 else (Y.shape[1], slice(N, None))
    columns = np.empty((size, N + T), A.dtype, order="F")
    columns[:, :N] = A
    # Rows of the transposed view are columns of A with their real and imaginary parts side by side.
    flat = columns.T[:N].view(float)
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
        parts = whitened[:N].view(float)
        S[trial] = np.vecdot(parts, parts)
        Q[trial] = (whitened[:N] @ whitened[data].conj().T).T
    return S, Q.conj()
