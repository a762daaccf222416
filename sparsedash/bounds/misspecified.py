"""Bounds on the Gamma-Normal MAP estimate when x is really sparse Gaussian (3.23–3.25).

They are built from H(x) = (B + σ²Σ(x))⁻¹ with Σ_k = 2b/(|x_k|² + b)². Off the support σ²Σ_k is the constant
c = 2σ²/b, so H(x) is (B + cI)⁻¹ plus a term of rank L:

    H(x) = P/c + P·K⁻¹·P,   R = B(B + cI)⁻¹,   P = I − R,   K = c·R_SS + diag(c·e/(c − e)),

where e = σ²Σ_k on the support, and K⁻¹ is scattered to N×N.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from sparsedash.bounds import sampling
from sparsedash.bounds.base import COMPLEX, GAUSSIAN, ONE_SNAPSHOT, Bound, Sampled, sparse_case, unless
from sparsedash.bounds.rare_supports import weighted_sample
from sparsedash.bounds.sampling import Draws, entries_needed, plain_draws, standard_error
from sparsedash.linalg.arrays import Array, block_places, blocks
from sparsedash.linalg.matrix import Matrix
from sparsedash.method import Style, factorisation
from sparsedash.model.scenario import Scenario
from sparsedash.params import B

_PROBES = 32
_ELIMINATED_UP_TO = 8


def _inverted(K: Array) -> Array:
    """Inverts positive definite blocks. Small ones are eliminated together, since LAPACK's overhead dominates."""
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
        sample = weighted_sample(matrix, L)
        plain = (plain_draws(matrix.N, L, entries_needed(matrix.M, L), half) for half in (0, 1))
        self.halves = sample.halves if sample else tuple(plain)
        self.whole = sample.draws if sample else self.halves[0]
        """The draws for a plain mean. Without importance sampling, one half is enough."""
        self.draws = 2 * len(self.halves[0])
        """The number of draws in both halves together."""

    def times_P(self, vectors: Array) -> Array:
        return vectors - self.root.adjoint(self.root.forward(vectors))

    def inverses(self, draws: Draws) -> Iterator[tuple[Array, Array, Array]]:
        """Supports, their c·K⁻¹ and their weights, a bounded number at a time."""
        stride = max(1, 2**19 // self.L**2)
        for first in range(0, len(draws), stride):
            rows = slice(first, first + stride)
            S, x2 = draws.supports[rows], draws.powers[rows]
            K = self.root.gram_blocks(S, self.draws)
            # e/(c − e), in a form that does not cancel when |x|² ≪ b.
            np.einsum("dii->di", K)[:] += self.b**2 / (x2 * (x2 + 2 * self.b))
            yield S, _inverted(K), draws.weights[rows]


@lru_cache(maxsize=4)
def _mixing(count: int) -> Array:
    """Sums `count` orthogonal vectors with random signs into a few, keeping squared norms right on average."""
    mix = np.zeros((min(count, _PROBES), count))
    mix[np.arange(count) % _PROBES, range(count)] = sampling.generator(2).choice((-1, 1), count)
    return mix


def _mixing_error(first: Array, second: Array, mix: Array) -> float:
    """The error from the products of vectors that share a probe. Those across probes are of the same size."""
    products, sizes = (first.conj() @ second.T).real, np.abs(mix).sum(axis=1)
    np.fill_diagonal(products, 0)
    within, across = sizes @ (sizes - 1), sizes.sum() ** 2 - sizes @ sizes
    return float(np.linalg.norm(products + products.T)) * math.sqrt(within / across / 2) if within else 0


def mbcrb(scenario: Scenario, b: float) -> Sampled:
    """σ²‖A·E[H(x)]‖². Squaring one sample mean would be biased upward, so two independent ones multiply."""
    matrix, (noise_var, L) = scenario.matrix, sparse_case(scenario)
    parts = _Resolvent(matrix, noise_var, b, L)
    mix = _mixing(parts.root.M)
    probes = parts.root.adjoint(mix * parts.damping)
    inverses = [list(parts.inverses(half)) for half in parts.halves]
    means = []
    for half in inverses:
        spread = sum(_scattered(J * weights[:, None, None], S, matrix.N, probes) for S, J, weights in half)
        means.append(probes + parts.times_P(np.asarray(spread)))
    # With the other half held fixed, the bound is a mean over the draws of this one.
    deviations = [
        draws.deviations(np.concatenate([_gathered(J, S, probes, other) for S, J, _ in half]))
        for draws, half, other in zip(parts.halves, inverses, map(parts.times_P, means[::-1]), strict=True)
    ]
    errors = standard_error(np.concatenate(deviations)), _mixing_error(means[0], means[1], mix)
    return Sampled(noise_var * float(np.vdot(means[0], means[1]).real), noise_var * math.hypot(*errors))


def _fills_the_square(S: Array, N: int) -> bool:
    """Whether an N×N array is quicker than a loop over the supports. One pass of the loop costs about 500 entries."""
    return bool(4 * len(S) * (S.shape[1] ** 2 + 500) > N * N)


def _gathered(J: Array, S: Array, right: Array, left: Array) -> Array:
    """Re Σ leftᴴ·J·right over the rows of `left` and `right`, for each block J on its support."""
    if _fills_the_square(S, right.shape[1]):
        return np.einsum("dij,dij->d", J, blocks(left.conj().T @ right, S)).real
    return np.array([np.vdot(left[:, s], right[:, s] @ block.T).real for s, block in zip(S, J, strict=True)])


def _scattered(J: Array, S: Array, N: int, vectors: Array) -> Array:
    """The sum of the blocks J, each placed on its support in an N×N matrix, times each row of `vectors`."""
    if _fills_the_square(S, N):
        total = np.zeros(N * N, J.dtype)
        np.add.at(total, block_places(S, N).ravel(), J.ravel())
        return vectors @ total.reshape(N, N).T
    products = np.zeros_like(vectors)
    for support, block in zip(S, J, strict=True):
        products[:, support] += vectors[:, support] @ block.T
    return products


def mcrb(scenario: Scenario, b: float) -> Sampled:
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
    traces = []
    for S, J, _ in parts.inverses(parts.whole):
        P2 = np.eye(L) - lost.gram_blocks(S, parts.draws)
        factor = 2 * GP.gram_blocks(S, parts.draws) + P2 @ J @ G.gram_blocks(S, parts.draws)
        traces.append(np.einsum("dij,dji->d", J, factor).real)
    return parts.whole.mean(noise_var * (G.total_power + np.concatenate(traces)))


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
