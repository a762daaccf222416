"""EP's cavities on a large A, with one variance for all the narrow sites.

Most entries are soon known to be zero, and their sites are narrow. If those share one variance, C is diagonal in the
basis of A's singular vectors but for a term of rank K from the other K entries. By Woodbury's identity a step then
costs O(NMK) in place of O(NM²), where K is a few times the number of nonzeros. Each entry keeps its own cavity.
"""

import numpy as np
from scipy.linalg import get_lapack_funcs

from sparsedash.linalg.arrays import Array, column_energy
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.linalg.matrix import Matrix, Spectrum
from sparsedash.solvers.ep import from_projections
from sparsedash.solvers.vamp import Messages

_PAYS_FROM = 128
"""Rows. Below that, factoring many trials at once is as quick."""
_NARROW = 0.1
"""A site under this share of the mean variance is pooled. At 0.25, runs on noisy steering vectors fail to settle."""


def low_rank_pays(matrix: Matrix) -> bool:
    return min(matrix.M, matrix.N) >= _PAYS_FROM


def low_rank_cavities(svd: Spectrum, m: Messages) -> tuple[Array, Array]:
    narrow = m.tau2 < _NARROW * m.tau2.mean(axis=2, keepdims=True)
    # They take their mean: any more variance would pass for noise, and bias a learned σ².
    pooled = m.tau2.sum(axis=2, keepdims=True, where=narrow) / np.maximum(narrow.sum(axis=2, keepdims=True), 1)
    tau2 = np.where(narrow, pooled, m.tau2)
    trials = zip(m.y - svd.D.forward(m.r2), m.noise_var.ravel(), tau2[:, 0], strict=True)
    S, Q = zip(*(_project(svd, *trial) for trial in trials), strict=True)
    return from_projections(m.r2, tau2, np.array(S), np.array(Q))


def _project(svd: Spectrum, residual: Array, noise_var: float, tau2: Array) -> tuple[Array, Array]:
    """S and Q of one trial, from C = W⁻¹(I + BBᴴ)W⁻¹, where W is diagonal and B has a column for each wide site."""
    D, floor = svd.D, tau2.min()
    wide = np.flatnonzero(tau2 > floor)
    if 2 * len(wide) > D.M:
        S, Q = project(D, residual[None], np.full((1, 1), noise_var), tau2[None])
        return S[0], Q[0]
    W = (floor * svd.s2 + noise_var) ** -0.5
    H = D.columns(wide).conj() * W * np.sqrt(tau2[wide] - floor)[:, None]
    if len(wide):
        # With LLᴴ = I + BᴴB and H = L⁻¹BᴴW, C⁻¹ = W² − HᴴH.
        factor, invert = get_lapack_funcs(("potrf", "trtri"), (H,))
        L, failed = factor(np.eye(len(wide)) + H @ H.conj().T, lower=1)
        H = np.full_like(H, np.nan) if failed else invert(L, lower=1)[0] @ H * W
    return W**2 @ D.power - column_energy(H @ D.A), D.adjoint(residual * W**2 - residual @ H.T @ H.conj())
