"""The compiled loop of the chain over supports. Importing this loads Numba.

With B = AᴴA, h = Aᴴy and the support S, it keeps

    P = (B_SS + σ²I)⁻¹      g = P·h_S       W = P·B_S:
    d_j = σ² + B_jj − B_jS·P·B_Sj           q_j = h_j − B_jS·g

Taking one index out changes d and q by one row of W, so a move that puts it back costs O(N), and a swap O(NL).
An empty slot has zeros in its rows of P, g and W.

A rung at some heat keeps det(P)^(cT)·exp(c·Σ_t h_Sᴴg/heat) invariant, which at a heat of σ² is the posterior. None of
the above depends on the heat, so two rungs trade states at no cost.
"""

import math
from typing import NamedTuple

import numpy as np

from sparsedash.chains.compiler import compiled
from sparsedash.linalg.arrays import Array

_NEGLIGIBLE = 60.0
"""A column whose log-weight is this far under the best is never drawn in double precision."""
_SWAPS_PER_SLOT = 16
"""After these the state is built afresh, so that rounding errors do not add up."""
_MOST_DRIFT = 1e-8
"""On nearly dependent columns each swap multiplies the errors, so a state that drifts this far is rebuilt."""


class Fit(NamedTuple):
    S: Array
    P: Array
    g: Array
    W: Array
    d: Array
    q: Array


@compiled
def _abs2(z: complex) -> float:
    return z.real * z.real + z.imag * z.imag


@compiled
def _insert(fit: Fit, B: Array, slot: int, k: int, noise_var: float) -> float:
    """Returns the drift: d_k is reached by two routes, and this is their relative difference."""
    S, P, g, W, d, q = fit
    L, N = W.shape
    S[slot], D, u, r = k, max(d[k], noise_var), W[:, k].copy(), B[k].copy()
    for i in range(L):
        if i != slot:
            overlap = B[k, S[i]]
            for j in range(N):
                r[j] -= overlap * W[i, j]
    u[slot] = -1
    for i in range(L):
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
        d[j] -= _abs2(r[j]) / D
    return float(abs(r[k] + noise_var - D) / D)


@compiled
def _remove(fit: Fit, slot: int) -> None:
    _, P, g, W, d, q = fit
    L, N = W.shape
    inverse, column, row = 1 / P[slot, slot].real, P[:, slot].copy(), W[slot].copy()
    for t in range(len(q)):
        amplitude = g[t, slot] * inverse
        for j in range(N):
            q[t, j] += row[j].conjugate() * amplitude
        for i in range(L):
            g[t, i] -= column[i] * amplitude
        g[t, slot] = 0
    for j in range(N):
        d[j] += _abs2(row[j]) * inverse
    for i in range(L):
        share = column[i] * inverse
        for j in range(N):
            W[i, j] -= share * row[j]
        for j in range(L):
            P[i, j] -= share * column[j].conjugate()
    for j in range(N):
        W[slot, j] = 0
    for i in range(L):
        P[i, slot] = P[slot, i] = 0


@compiled
def _fitted(B: Array, h: Array, S: Array, noise_var: float) -> Fit:
    L, (T, N) = len(S), h.shape
    fit = Fit(S, np.zeros((L, L), h.dtype), np.zeros((T, L), h.dtype), np.zeros((L, N), h.dtype), np.empty(N), h.copy())
    for j in range(N):
        fit.d[j] = noise_var + B[j, j].real
    for slot in range(L):
        _insert(fit, B, slot, S[slot], noise_var)
    return fit


@compiled
def _redraw(
    fit: Fit, slot: int, noise_var: float, heat: float, c: float, uniform: float, weight: Array, schur: Array
) -> int:
    """The column for one slot, given the others, with log-weight c·(Σ_t|q_j|²/(heat·d_j) − T·log d_j)."""
    S, P, g, W, d, q = fit
    T, N = q.shape
    inverse = 1 / P[slot, slot].real
    for j in range(N):
        schur[j], weight[j] = max(d[j] + _abs2(W[slot, j]) * inverse, noise_var), 0
    for t in range(T):
        amplitude = g[t, slot] * inverse
        for j in range(N):
            weight[j] += _abs2(q[t, j] + W[slot, j].conjugate() * amplitude)
    for j in range(N):
        weight[j] *= c / (heat * schur[j])
    # Logarithms take most of a move, and one snapshot needs none: its factor of 1/d or 1/√d is applied below.
    if T > 1:
        for j in range(N):
            weight[j] -= c * T * math.log(schur[j])
    for i in range(len(S)):
        if i != slot:
            weight[S[i]] = -1e300
    best = -1e300
    for j in range(N):
        best = max(best, weight[j])
    total = 0.0
    for j in range(N):
        if weight[j] > best - _NEGLIGIBLE:
            total += math.exp(weight[j] - best) / (1 if T > 1 else schur[j] if c == 1 else math.sqrt(schur[j]))
        weight[j] = total
    drawn, threshold = 0, uniform * total
    while drawn < N - 1 and weight[drawn] <= threshold:
        drawn += 1
    return drawn


@compiled
def _explained(fit: Fit, h: Array) -> float:
    total = 0.0
    for t in range(len(h)):
        for i in range(len(fit.S)):
            total += (h[t, fit.S[i]].conjugate() * fit.g[t, i]).real
    return total


@compiled
def _tally(fit: Fit, held: int, noise_var: float, sums: Array, moments: Array) -> None:
    S, T = fit.S, len(sums)
    for i in range(len(S)):
        for t in range(T):
            sums[t, S[i]] += held * fit.g[t, i]
            moments[t, S[i]] += held * _abs2(fit.g[t, i])
        moments[T, S[i]] += held * noise_var * fit.P[i, i].real
        moments[T + 1, S[i]] += held


@compiled
def walk(
    B: Array, h: Array, supports: Array, noise_var: Array, c: float, uniforms: Array, sums: Array, moments: Array
) -> None:
    """Sweeps of one move for each slot, on every rung. `supports`, (trials, rungs, L), ends as the last states.

    `noise_var` is (trials, rungs): σ², then the heat of each further rung, or zero for one that is not in use.
    `uniforms` is (trials, sweeps, rungs·(L + 1) − 1): one for each move, then one for each pair of neighbouring rungs.
    Over the first rung's state before each move, `sums` (2, trials, T, N) adds up g for each half of the walk, and
    `moments` (trials, T + 2, N) adds up |g|², Var(x | y, S) and 1 on the support.
    """
    (trials, rungs, L), sweeps = supports.shape, uniforms.shape[1]
    weight, schur, moves = np.empty(len(B)), np.empty(len(B)), sweeps * L
    for trial in range(trials):
        heat, variance, used = noise_var[trial], noise_var[trial, 0], 1
        while used < rungs and heat[used] > 0:
            used += 1
        fits, swaps = [_fitted(B, h[trial], supports[trial, rung].copy(), variance) for rung in range(used)], 0
        for sweep in range(sweeps):
            for rung in range(used):
                fit, held = fits[rung], 0
                for slot in range(L):
                    move, held, uniform = sweep * L + slot, held + 1, uniforms[trial, sweep, rung * L + slot]
                    drawn = _redraw(fit, slot, variance, heat[rung], c, uniform, weight, schur)
                    if rung == 0 and (drawn != fit.S[slot] or slot + 1 == L or move + 1 == moves // 2):
                        _tally(fit, held, variance, sums[2 * move // moves, trial], moments[trial])
                        held = 0
                    if drawn != fit.S[slot]:
                        _remove(fit, slot)
                        drift, swaps = _insert(fit, B, slot, drawn, variance), swaps + 1
                        if drift > _MOST_DRIFT:
                            fit = fits[rung] = _fitted(B, h[trial], fit.S, variance)
            if swaps >= _SWAPS_PER_SLOT * L * used:
                fits, swaps = [_fitted(B, h[trial], fit.S, variance) for fit in fits], 0
            # Even and odd pairs take turns, which carries a state along the ladder faster than random pairs would.
            for rung in range(sweep % 2, used - 1, 2):
                gain = _explained(fits[rung + 1], h[trial]) - _explained(fits[rung], h[trial])
                log_odds = c * gain * (1 / heat[rung] - 1 / heat[rung + 1])
                if uniforms[trial, sweep, rungs * L + rung] < math.exp(min(log_odds, 0)):
                    fits[rung], fits[rung + 1] = fits[rung + 1], fits[rung]
        for rung in range(used):
            for slot in range(L):
                supports[trial, rung, slot] = fits[rung].S[slot]
