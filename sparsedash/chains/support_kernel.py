"""The compiled loop of the chain over supports. Importing this loads Numba.

A rung at some heat keeps det(P)^(cT)·exp(c·Σ_t h_Sᴴg/heat) invariant, which at a heat of σ² is the posterior. Every
ridge is σ², and no part of a fit depends on the heat, so two rungs trade states at no cost.
"""

import math

import numpy as np

from sparsedash.chains.fit_kernel import Fit, abs2, draw_rival, insert, remove, weigh_rivals
from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array

_SWAPS_PER_SLOT = 16
"""After these the state is built afresh, so that rounding errors do not add up."""
_MOST_DRIFT = 1e-8
"""On nearly dependent columns each swap multiplies the errors, so a state that drifts this far is rebuilt."""


@part
def _fitted(B: Array, h: Array, S: Array, noise_var: float) -> Fit:
    L, (T, N) = len(S), h.shape
    fit = Fit(S, np.zeros((L, L), h.dtype), np.zeros((T, L), h.dtype), np.zeros((L, N), h.dtype), np.empty(N), h.copy())
    for j in range(N):
        fit.d[j] = B[j, j].real
    for slot in range(L):
        insert(fit, B[S[slot]], slot, S[slot], noise_var)
    return fit


@part
def _explained(fit: Fit, h: Array) -> float:
    total = 0.0
    for t in range(len(h)):
        for i in range(len(fit.S)):
            total += (h[t, fit.S[i]].conjugate() * fit.g[t, i]).real
    return total


@part
def _tally(fit: Fit, held: int, noise_var: float, sums: Array, moments: Array) -> None:
    S, T = fit.S, len(sums)
    for i in range(len(S)):
        for t in range(T):
            sums[t, S[i]] += held * fit.g[t, i]
            moments[t, S[i]] += held * abs2(fit.g[t, i])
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
                    weigh_rivals(fit, slot, variance, heat[rung], c, weight, schur)
                    drawn = draw_rival(weight, schur, c * h.shape[1], uniform)
                    if rung == 0 and (drawn != fit.S[slot] or slot + 1 == L or move + 1 == moves // 2):
                        _tally(fit, held, variance, sums[2 * move // moves, trial], moments[trial])
                        held = 0
                    if drawn != fit.S[slot]:
                        remove(fit, slot)
                        drift, swaps = insert(fit, B[drawn], slot, drawn, variance), swaps + 1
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
