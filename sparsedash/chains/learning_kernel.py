"""The compiled loop of the chain that learns its prior. `learning.py` gives the model. Importing this loads Numba."""

import math

import numpy as np
from numpy.random import Generator

from sparsedash.chains.fit_kernel import EMPTY, RULED_OUT, Fit, abs2, draw_rival, insert, remove, weigh_rivals
from sparsedash.chains.learning_state import Data, Learned, Model, State, Tally
from sparsedash.chains.prior_kernel import drawn_x, redraw_prior
from sparsedash.chains.refit_kernel import DEPENDENT, fitted, gram_row, inverse_root, misfit, posterior_means
from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array

_MOST_DRIFT = 1e-4
_ROOM = 8
"""Empty slots in a new fit, and half as many as it has in use."""


@part
def _sign_weight(z: float, positive: float) -> float:
    """The factor by which a prior that leans to one sign weighs an entry that is z deviations above zero.

    A cubic stands in for the normal distribution function, to within 0.04, at a small part of its cost.
    """
    u = min(max(z / 2.2, -1.0), 1.0)
    return 1 + (2 * positive - 1) * u * (3 - u * u) / 2


@part
def _add_or_drop(
    data: Data, model: Model, fit: Fit, ridge: Array, learned: Learned, rng: Generator, tally: Tally
) -> tuple[int, bool]:
    """Each column in turn is in or out, given the rest. Returns the changes made, and whether the fit stayed exact."""
    S, P, g, _, d, q = fit
    (T, N), (noise_var, slab, tail, positive, pull) = q.shape, learned
    chances, centre, scatter = tally.chance, tally.centre, tally.scatter
    slot_of, means, L, changes, drift = np.full(N, EMPTY), np.empty(T, q.dtype), 0, 0, 0.0
    for i in range(len(S)):
        if S[i] != EMPTY:
            slot_of[S[i]], L = i, L + 1
    j, step = int(rng.random() * N), 1 if rng.random() < 0.5 else N - 1
    for _visit in range(N):
        j = (j + step) % N
        slot = slot_of[j]
        is_in = slot != EMPTY
        # A column that is out takes its variance from the prior.
        rho = ridge[slot] if is_in else noise_var / slab * (2 * rng.standard_gamma(tail / 2) / tail + 1e-30)
        D = 1 / P[slot, slot].real if is_in else max(d[j], 0) + rho
        if drift > _MOST_DRIFT or (not is_in and DEPENDENT * data.energy[j] > D):
            continue
        energy, total = 0.0, 0.0
        for t in range(T):
            means[t] = g[t, slot] if is_in else q[t, j] * (1 / D)
            energy, total = energy + abs2(means[t]), total + means[t].real
        log_odds = model.to_join[L - is_in] + data.c * (energy * D / noise_var + T * math.log(rho / D))
        if pull:
            for other in model.neighbours[j]:
                log_odds += pull * (other != EMPTY and slot_of[other] != EMPTY)
        if positive != 0.5:
            lean = _sign_weight(total * math.sqrt(D / (T * noise_var)), positive)
            log_odds += math.log(lean) if lean > 0 else RULED_OUT
        chance = 1 / (1 + math.exp(min(-log_odds, 600.0)))
        chances[j] += chance
        for t in range(T):
            # Welford's update, since the mean can be far larger than the spread.
            change, share = means[t] - centre[t, j], chance / chances[j]
            centre[t, j] += share * change
            scatter[t, j] += chance * ((1 - share) * abs2(change) + noise_var / D)
        if (rng.random() < chance) == is_in:
            continue
        if is_in:
            remove(fit, slot)
            slot_of[j], L, changes = EMPTY, L - 1, changes + 1
        if not is_in and len(S) > L:
            free = S.argmin()
            drift = insert(fit, gram_row(data, j), free, j, rho)
            slot_of[j], ridge[free], L, changes = free, rho, L + 1, changes + 1
    return changes, drift <= _MOST_DRIFT


@part
def _swap(data: Data, model: Model, fit: Fit, ridge: Array, learned: Learned, rng: Generator) -> int:
    """Each slot in turn draws its column afresh, and keeps its variance. Returns the changes made."""
    (S, P, g, W, _, q), energy, noise_var, positive = fit, data.energy, learned.noise_var, learned.positive
    (T, N), changes = q.shape, 0
    weight, schur, total, power = np.empty(N), np.empty(N), np.empty(N), data.c * T
    L = np.count_nonzero(S != EMPTY)
    for slot in range(len(S)):
        held = S[slot]
        if held == EMPTY or rng.random() * L > model.swaps:
            continue
        weigh_rivals(fit, slot, ridge[slot], noise_var, data.c, weight, schur)
        for i in range(len(S) if learned.pull else 0):
            if i != slot and S[i] != EMPTY:
                for other in model.neighbours[S[i]]:
                    weight[other] += learned.pull * (other != EMPTY)
        own = weight[held]
        for j in range(N):
            weight[j] = RULED_OUT if schur[j] < DEPENDENT * energy[j] else weight[j]
        if positive != 0.5:
            total[:] = 0
            for t in range(T):
                amplitude = g[t, slot].real / P[slot, slot].real
                for j in range(N):
                    total[j] += q[t, j].real + W[slot, j].real * amplitude
            for j in range(N):
                lean = _sign_weight(total[j] / math.sqrt(T * noise_var * schur[j]), positive)
                weight[j], total[j] = weight[j] if lean > 0 else RULED_OUT, max(lean, 1e-30)
            # The draw divides by schur^power, so the factor needs no logarithm.
            for j in range(N):
                schur[j] /= total[j] * total[j] if T == 1 else total[j] ** (1 / power)
        weight[held] = own
        drawn = draw_rival(weight, schur, power, rng.random())
        if drawn != held:
            remove(fit, slot)
            changes += 2
            if insert(fit, gram_row(data, drawn), slot, drawn, ridge[slot]) > _MOST_DRIFT:
                break
    return changes


@part
def _drop_negatives(fit: Fit) -> None:
    """The most negative entry first, until none is left."""
    while True:
        worst, least = EMPTY, 0.0
        for slot in range(len(fit.S)):
            z = 0.0 if fit.S[slot] == EMPTY else fit.g[:, slot].sum().real / math.sqrt(fit.P[slot, slot].real)
            if z < least:
                worst, least = slot, z
        if worst == EMPTY:
            return
        remove(fit, worst)


@part
def _record(fit: Fit, noise_var: float, tally: Tally) -> None:
    for slot in range(len(fit.S)):
        j = fit.S[slot]
        if j != EMPTY:
            tally.visits[j] += 1
            share = 1 / tally.visits[j]
            for t in range(len(fit.g)):
                change = fit.g[t, slot] - tally.mean[t, j]
                tally.mean[t, j] += share * change
                tally.spread[t, j] += (1 - share) * abs2(change) + noise_var * fit.P[slot, slot].real


@compiled
def walk(data: Data, model: Model, state: State, work: float, rng: Generator, tally: Tally) -> tuple[State, int, float]:
    """Sweeps until the tally is full or `work` is spent. Returns the last state, the sweeps and their work."""
    (T, N), c, (S, ridge, learned) = data.h.shape, data.c, state
    sweep, spent = 0, 0.0
    while sweep < len(tally.supports) and (spent < work or not sweep):
        L = len(S)
        rows = np.empty((L, N), data.h.dtype)
        for i in range(L):
            overlaps = gram_row(data, S[i])
            for j in range(N):
                rows[i, j] = overlaps[j]
        R = inverse_root(rows, S, ridge, data.energy)
        g = posterior_means(data, S, R)
        quadratic, log_evidence = misfit(data, S, g), 0.0
        for i in range(L):
            log_evidence += c * T * math.log(ridge[i] * abs2(R[i, i])) + model.to_join[i]
            for t in range(T):
                quadratic += ridge[i] * abs2(g[t, i])
        noise_var, slab, tail, positive, pull = learned
        if model.learns_noise:
            # With the ridges held, σ² scales x and the noise together, and is drawn with x integrated out.
            drawn = max(c * quadratic / rng.standard_gamma(c * data.rows * T), model.quietest)
            noise_var, slab = drawn, min(slab * drawn / noise_var, model.widest)
        log_evidence -= c * (quadratic / noise_var + data.rows * T * math.log(noise_var))

        x, ridge = drawn_x(data, g, R, noise_var, rng), np.zeros(max(min(L + _ROOM + L // 2, model.most), L))
        learned, gain = redraw_prior(data, model, S, x, ridge, Learned(noise_var, slab, tail, positive, pull), rng)
        fit = fitted(data, S, rows, ridge)
        changes, exact = _add_or_drop(data, model, fit, ridge, learned, rng, tally)
        if exact:
            changes += _swap(data, model, fit, ridge, learned, rng)
        if model.nonnegative:
            _drop_negatives(fit)

        _record(fit, learned.noise_var, tally)
        in_use = np.flatnonzero(fit.S != EMPTY)
        S, ridge = fit.S[in_use], ridge[in_use]
        for i in range(len(S)):
            tally.supports[sweep, i] = S[i]
        tally.log_evidence[sweep], tally.noise_var[sweep] = log_evidence - gain, learned.noise_var
        formed = 0 if len(data.gram) else (L + changes / 2) * data.y.shape[1]
        products = N * ((L + T) * (changes + L / 3) + formed + 4 * L * T) + L**3 + 2 * L * data.y.size
        sweep, spent = (
            sweep + 1,
            spent + (2 * c) ** 1.6 * products + N * (25 * min(L, model.swaps) + 20 * T + 250) + 30_000,
        )
    return State(S, ridge, learned), sweep, spent
