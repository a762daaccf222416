"""Bounds on the Gamma-Normal MAP estimate when x is really sparse Gaussian (3.23–3.25).

They are built from H(x) = (B + σ²Σ(x))⁻¹ with Σ_k = 2b/(|x_k|² + b)². Off the support σ²Σ_k is the constant
c = 2σ²/b, so H(x) is (B + cI)⁻¹ plus a term of rank L:

    H(x) = P/c + P·K⁻¹·P,   R = B(B + cI)⁻¹,   P = I − R,   K = c·R_SS + diag(c·e/(c − e)),

where e = σ²Σ_k on the support, and K⁻¹ is scattered to N×N.
"""

from collections.abc import Iterator

import numpy as np

from sparsedash.bounds.base import Bound
from sparsedash.bounds.sampling import draw_signals, entries_needed
from sparsedash.method import Style, complex_only
from sparsedash.model.matrix import Array, Matrix, blocks
from sparsedash.model.randomness import Purpose, stream
from sparsedash.params import B, Values

_PROBES = 32


class _Resolvent:
    """The parts of H(x) that do not depend on x."""

    def __init__(self, matrix: Matrix, noise_var: float, b: float) -> None:
        self.matrix, self.b, self.c = matrix, b, 2 * noise_var / b
        s2, _, D = matrix.spectrum
        self.columns = D.conj().T / (s2 + self.c)
        """(B + cI)⁻¹Aᴴ, up to a rotation on the right."""
        self.R = self.columns @ D

    def inverses(self, L: int, half: int) -> Iterator[tuple[Array, Array]]:
        """Supports and their K⁻¹, a bounded number at a time."""
        supports, power = draw_signals(self.matrix.N, L, entries_needed(self.matrix.M, L), half)
        stride = max(1, 2**19 // L**2)
        for first in range(0, len(supports), stride):
            S, x2 = supports[first : first + stride], power[first : first + stride]
            K = blocks(self.R, S)
            # e/(c − e), in a form that does not cancel when |x|² ≪ b.
            K[:, range(L), range(L)] += self.b**2 / (x2 * (x2 + 2 * self.b))
            yield S, np.linalg.inv(K) / self.c


def _probe(columns: Array) -> Array:
    """Sum orthogonal columns with random signs into a few, keeping squared norms right on average."""
    count = columns.shape[1]
    mix = np.zeros((count, min(count, _PROBES)))
    mix[range(count), np.arange(count) % _PROBES] = stream(0, Purpose.BOUND, 2).choice((-1, 1), count)
    return columns @ mix


def mbcrb(matrix: Matrix, noise_var: float, L: int, b: float) -> float:
    """σ²‖A·E[H(x)]‖². Squaring one sample mean would be biased upward, so two independent ones multiply."""
    parts, N = _Resolvent(matrix, noise_var, b), matrix.N
    probes = _probe(parts.columns)
    halves = []
    for half in (0, 1):
        total, draws = np.zeros(N * N, matrix.A.dtype), 0
        for S, inverse in parts.inverses(L, half):
            np.add.at(total, (S[:, :, None] * N + S[:, None, :]).ravel(), inverse.ravel())
            draws += len(S)
        spread = total.reshape(N, N) @ probes * (parts.c / draws)
        halves.append(probes + spread - parts.R @ spread)
    return noise_var * float(np.vdot(*halves).real)


def mcrb(matrix: Matrix, noise_var: float, L: int, b: float) -> float:
    """E[σ²‖A·H(x)‖²]. With G = (B + cI)⁻¹B(B + cI)⁻¹ and J = c·K⁻¹, the square expands into L×L blocks:

    tr G + 2·tr(J·(GP)_SS) + tr(J·(P²)_SS·J·G_SS),   where P² = I − R − c·G.
    """
    parts = _Resolvent(matrix, noise_var, b)
    G = parts.columns @ parts.columns.conj().T
    GP, P2 = G - G @ parts.R, np.eye(matrix.N) - parts.R - parts.c * G
    total, draws = 0.0, 0
    for S, inverse in parts.inverses(L, 0):
        J = parts.c * inverse
        total += np.vdot(J, 2 * blocks(GP, S) + blocks(P2, S) @ J @ blocks(G, S)).real
        draws += len(S)
    return noise_var * float(np.trace(G).real + total / draws)


def _seconds(point: Values) -> float:
    N, M, L = point["N"], point["M"], point["L"]
    return float(1e-3 + 7e-10 * N * N * M + entries_needed(M, L) * (3e-7 * L + 1e-9 * L * L))


MBCRB = Bound(
    key="mbcrb",
    label="MBCRB",
    summary="The misspecified Bayesian bound for the Gamma-Normal prior, as printed.",
    source="thesis 3.23–3.25",
    style=Style("vermilion", dash="dash"),
    compute=mbcrb,
    reads=(B,),
    seconds=_seconds,
    declines=complex_only,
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
    seconds=lambda p: _seconds(p) + 3e-10 * p["N"] ** 3,
    declines=complex_only,
    caveat="it bounds the spread of the Gamma-Normal MAP estimate at each x, and other estimators can shrink more",
)
