"""Bounds on the Gamma-Normal MAP estimate when x is really sparse Gaussian (3.23–3.25).

They are built from H(x) = (B + σ²Σ(x))⁻¹ with Σ_k = 2b/(|x_k|² + b)². Off the support σ²Σ_k is the constant
c = 2σ²/b, so H(x) is (B + cI)⁻¹ plus a term of rank L:

    H(x) = P/c + P·K⁻¹·P,   R = B(B + cI)⁻¹,   P = I − R,   K = c·R_SS + diag(c·e/(c − e)),

where e = σ²Σ_k on the support, and K⁻¹ is scattered to N×N.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from sparsedash.bounds.base import COMPLEX, GAUSSIAN, ONE_SNAPSHOT, Bound, sparse_case, unless
from sparsedash.bounds.sampling import draw_signals, entries_needed
from sparsedash.linalg.arrays import Array, block_places
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style, factorisation
from sparsedash.model.scenario import Scenario
from sparsedash.params import B

_PROBES = 32
_ELIMINATED_UP_TO = 8


def _inverted(K: Array) -> Array:
    """Of positive definite blocks. Small ones are eliminated side by side, as LAPACK's cost there is all overhead."""
    if K.shape[1] > _ELIMINATED_UP_TO:
        return np.linalg.inv(K)
    work = K.transpose(1, 2, 0).copy()
    for k in range(len(work)):
        column, pivot = work[:, k].copy(), 1 / work[k, k].real
        work[:, k], work[k, k] = 0, 1
        row = work[k] * pivot
        work -= column[:, None] * row
        work[k] = row
    return work.transpose(2, 0, 1)


class _Resolvent:
    """The parts of H(x) that do not depend on x."""

    def __init__(self, matrix: Matrix, noise_var: float, b: float, L: int) -> None:
        self.b, self.c, self.L = b, 2 * noise_var / b, L
        s2, _, D = matrix.spectrum
        self.damping = (s2 + self.c) ** -0.5
        self.root = Matrix(np.multiply(D.A, self.damping[:, None], order="F"))
        """Its Gram matrix is R. With its rows damped once more it is A(B + cI)⁻¹, up to a rotation."""
        self.samples = [draw_signals(matrix.N, L, entries_needed(matrix.M, L), half) for half in (0, 1)]
        self.draws = 2 * len(self.samples[0][0])
        """In the two equal halves together."""

    def inverses(self, half: int) -> Iterator[tuple[Array, Array]]:
        """Supports and their c·K⁻¹, a bounded number at a time."""
        supports, power = self.samples[half]
        stride = max(1, 2**19 // self.L**2)
        for first in range(0, len(supports), stride):
            S, x2 = supports[first : first + stride], power[first : first + stride]
            K = self.root.gram_blocks(S, self.draws)
            # e/(c − e), in a form that does not cancel when |x|² ≪ b.
            np.einsum("dii->di", K)[:] += self.b**2 / (x2 * (x2 + 2 * self.b))
            yield S, _inverted(K)


@lru_cache(maxsize=4)
def _mixing(count: int) -> Array:
    """Sums `count` orthogonal vectors with random signs into a few, keeping squared norms right on average."""
    mix = np.zeros((min(count, _PROBES), count))
    mix[np.arange(count) % _PROBES, range(count)] = stream(0, Purpose.BOUND, 2).choice((-1, 1), count)
    return mix


def mbcrb(scenario: Scenario, b: float) -> float:
    """σ²‖A·E[H(x)]‖². Squaring one sample mean would be biased upward, so two independent ones multiply."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    parts, N = _Resolvent(matrix, noise_var, b, L), matrix.N
    probes = parts.root.adjoint(_mixing(parts.root.M) * parts.damping)
    halves = []
    for half in (0, 1):
        spread = np.zeros_like(probes)
        for S, J in parts.inverses(half):
            spread += _scattered(J, S, N, probes)
        spread /= parts.draws // 2
        halves.append(probes + spread - parts.root.adjoint(parts.root.forward(spread)))
    return noise_var * float(np.vdot(*halves).real)


def _scattered(J: Array, S: Array, N: int, vectors: Array) -> Array:
    """The sum of the blocks J, each placed on its support in an N×N matrix, times each row of `vectors`."""
    # A turn of the loop below costs as much as 500 entries.
    if 4 * len(S) * (S.shape[1] ** 2 + 500) > N * N:
        total = np.zeros(N * N, J.dtype)
        np.add.at(total, block_places(S, N).ravel(), J.ravel())
        return vectors @ total.reshape(N, N).T
    products = np.zeros_like(vectors)
    for support, block in zip(S, J, strict=True):
        products[:, support] += vectors[:, support] @ block.T
    return products


def mcrb(scenario: Scenario, b: float) -> float:
    """E[σ²‖A·H(x)‖²]. With G = (B + cI)⁻¹B(B + cI)⁻¹ and J = c·K⁻¹, the square expands into L×L blocks:

    tr G + 2·tr(J·(GP)_SS) + tr(J·(P²)_SS·J·G_SS),   where P² = I − R − c·G.
    """
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    parts = _Resolvent(matrix, noise_var, b, L)
    # G, GP and I − P² share the eigenvectors of R, so each is the Gram matrix of `root` with its rows reweighted.
    kept = parts.c * parts.damping**2
    G, GP, lost = (
        Matrix(parts.root.A * weights[:, None] ** 0.5)
        for weights in (parts.damping**2, kept * parts.damping**2, 1 + kept)
    )
    total = 0.0
    for S, J in parts.inverses(0):
        P2 = np.eye(L) - lost.gram_blocks(S, parts.draws)
        total += np.vdot(J, 2 * GP.gram_blocks(S, parts.draws) + P2 @ J @ G.gram_blocks(S, parts.draws)).real
    return noise_var * float(G.total_power + total / (parts.draws // 2))


MBCRB = Bound(
    key="mbcrb",
    label="MBCRB",
    summary="The misspecified Bayesian bound for the Gamma-Normal prior, as printed.",
    source="thesis 3.23–3.25",
    style=Style("vermilion", dash="dash"),
    compute=mbcrb,
    reads=(B,),
    work=lambda scenario: 10 * factorisation(scenario),
    declines=unless(COMPLEX, GAUSSIAN, ONE_SNAPSHOT),
    caveat="it bounds the spread of the Gamma-Normal MAP estimate about its own mean, not every error",
)
MCRB = Bound(
    key="mcrb",
    label="MCRB",
    summary="The misspecified Cramér-Rao bound for the Gamma-Normal prior, averaged over x.",
    source="thesis Table 2.1",
    style=Style("brown", dash="longdashdot"),
    compute=mcrb,
    reads=(B,),
    work=lambda scenario: 10 * factorisation(scenario),
    declines=unless(COMPLEX, GAUSSIAN, ONE_SNAPSHOT),
    caveat="it bounds the spread of the Gamma-Normal MAP estimate at each x, and other estimators can shrink more",
)
