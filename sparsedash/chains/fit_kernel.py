"""The Gaussian fit on a support, and the moves that the chains over supports share. Importing this loads Numba.

With B = AᴴA, h = Aᴴy, the support S and a ridge ρ_i = σ²/Var(x_i) for each of its slots, a fit keeps

    P = (B_SS + diag ρ)⁻¹      g = P·h_S       W = P·B_S:
    d_j = B_jj − B_jS·P·B_Sj                   q_j = h_j − B_jS·g

Taking one index out changes d and q by one row of W, so a move that puts it back costs O(N), and a swap O(NL).
An empty slot has zeros in its rows of P, g and W.
"""

import math
from typing import NamedTuple

from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array

EMPTY = -1
RULED_OUT = -1e300
NEGLIGIBLE = 60.0
"""A column whose log-weight is this far under the best is never drawn in double precision."""


class Fit(NamedTuple):
    S: Array
    P: Array
    g: Array
    W: Array
    d: Array
    q: Array


@part
def abs2(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@part
def insert(fit: Fit, overlaps: Array, slot: int, k: int, ridge: float) -> float:
    """`overlaps` is row k of B. Returns the drift: the relative difference between two routes to d_k + ρ."""
    S, P, g, W, d, q = fit
    L, N = W.shape
    S[slot], D, u, r = k, max(d[k], 0) + ridge, W[:, k].copy(), overlaps.copy()
    for i in range(L):
        if i != slot and S[i] != EMPTY:
            overlap = overlaps[S[i]]
            for j in range(N):
                r[j] -= overlap * W[i, j]
    u[slot] = -1
    for i in range(L):
        if S[i] != EMPTY:
            share = u[i] * (1 / D)
            for j in range(N):
                W[i, j] -= share * r[j]
            for j in range(L):
                P[i, j] += share * u[j].conjugate()
    for t in range(len(q)):
        amplitude = q[t, k] * (1 / D)
        for i in range(L):
            g[t, i] -= u[i] * amplitude
        for j in range(N):
            q[t, j] -= r[j].conjugate() * amplitude
    for j in range(N):
        d[j] -= abs2(r[j]) / D
    return float(abs(r[k] + ridge - D) / D)


@part
def remove(fit: Fit, slot: int) -> None:
    S, P, g, W, d, q = fit
    L, N = W.shape
    S[slot], inverse, column, row = EMPTY, 1 / P[slot, slot].real, P[:, slot].copy(), W[slot].copy()
    for t in range(len(q)):
        amplitude = g[t, slot] * inverse
        for j in range(N):
            q[t, j] += row[j].conjugate() * amplitude
        for i in range(L):
            g[t, i] -= column[i] * amplitude
        g[t, slot] = 0
    for j in range(N):
        d[j] += abs2(row[j]) * inverse
    for i in range(L):
        if S[i] != EMPTY:
            share = column[i] * inverse
            for j in range(N):
                W[i, j] -= share * row[j]
            for j in range(L):
                P[i, j] -= share * column[j].conjugate()
    for j in range(N):
        W[slot, j] = 0
    for i in range(L):
        P[i, slot] = P[slot, i] = 0


@part
def weigh_rivals(fit: Fit, slot: int, ridge: float, heat: float, c: float, weight: Array, schur: Array) -> None:
    """For each column in this slot, given the others: d_j + ρ, and the log-weight c·Σ_t|q_j|²/(heat·(d_j + ρ))."""
    S, P, g, W, d, q = fit
    T, N = q.shape
    inverse = 1 / P[slot, slot].real
    for j in range(N):
        schur[j], weight[j] = max(d[j] + abs2(W[slot, j]) * inverse, 0) + ridge, 0
    for t in range(T):
        amplitude = g[t, slot] * inverse
        for j in range(N):
            weight[j] += abs2(q[t, j] + W[slot, j].conjugate() * amplitude)
    for j in range(N):
        weight[j] *= c / (heat * schur[j])
    for i in range(len(S)):
        if i != slot and S[i] != EMPTY:
            weight[S[i]] = RULED_OUT


@part
def draw_rival(weight: Array, schur: Array, power: float, uniform: float) -> int:
    """A column, with a chance in proportion to exp(weight)/schur^power."""
    # Logarithms take most of a move, and one snapshot needs none.
    N, by_logarithms = len(weight), power > 1
    if by_logarithms:
        for j in range(N):
            weight[j] -= power * math.log(schur[j])
    best = RULED_OUT
    for j in range(N):
        best = max(best, weight[j])
    total = 0.0
    for j in range(N):
        if weight[j] >= best - NEGLIGIBLE:
            divisor = 1 if by_logarithms else schur[j] if power == 1 else math.sqrt(schur[j])
            total += math.exp(weight[j] - best) / divisor
        weight[j] = total
    drawn, threshold = 0, uniform * total
    while drawn < N - 1 and weight[drawn] <= threshold:
        drawn += 1
    return drawn
