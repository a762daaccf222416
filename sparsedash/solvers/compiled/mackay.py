"""SBL's fixed point in a few steps, where EM takes hundreds or thousands.

Write γ = 1/α. Of an entry's T samples the data determine T·γS (MacKay, "Bayesian interpolation", Neural Computation
4(3), 1992), and EM fills in the other u = T·(1 − γS) from the old γ, which is why it creeps. Weighing those by 1/k,

    γ ← (b + Σ_t|μ_t|² + γ·u/k)/(a + T·γS + u/k)

has the same fixed points for every k. It is EM at k = 1, about k steps of EM for a weak entry, and MacKay's update at
k = ∞. The evidence has many local maxima, and MacKay's update from α = 1 ends at other ones than EM does. So a trial
takes one of two routes:

- from a start that message passing found near the fixed point, it takes MacKay's update;
- from α = 1 it follows EM's path, with a k that grows as EM slows down.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.crowding import columns_overlap
from sparsedash.linalg.gaussian_posterior import no_taller_than_wide
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.compiled.posterior import project
from sparsedash.solvers.compiled.products import abs2, row_energy
from sparsedash.solvers.compiled.runs import CONVERGED, DIVERGED, NO_TOL, RUNNING, Runs, behind, plain, run_record
from sparsedash.solvers.compiled.sbl_start import message_passing_start
from sparsedash.solvers.precision_prior import PrecisionPrior

_GROWTH = 0.15
"""k as a share of the EM steps covered so far. Longer strides more often end at another maximum than EM does."""
_PATH_ENDS = 10
"""The k from which EM has chosen its local maximum. Only then may a run gather momentum, or count as settled."""
_MOMENTUM, _SLOW, _MOMENTUM_FROM = 0.85, 0.1, 4
"""A log γ that moves by less than `_SLOW`, in the same direction as before, adds this share of its last move.

Two correlated columns trade their variance slowly even under MacKay's update. The first few steps after a start are
enough for most trials, and momentum would overshoot there.
"""

# The rest are lengths of the next step of μ, as shares of the posterior deviation.
_FAR, _FAR_OVERLAPPING = 0.3, 0.07
"""A start that would move further is given up for α = 1. Where columns overlap, one that is only fairly near leads
to a worse maximum often enough to cost 0.2 dB."""
_SETTLED_COLD = 0.006
"""This ends a run from α = 1."""
_SETTLED_WARM, _SETTLED_LATER_COMPLEX = 0.03, 0.018
"""These end a run from message passing. On complex data, later steps need the stricter one to end within 0.05 dB."""
_SETTLED_ROUGH, _ROUGH_UNDER = 0.008, 32
"""Under this M, or with several snapshots, a start leaves more than 0.05 dB to go, so the run ends at this instead."""
_MOST_VARIANCE = 3
"""Times the noise that the fit takes in. Entries that the data cannot tell apart must not excuse a large step."""

_UPDATE_WORK = 500
"""The roots, logarithm and divisions that update one γ take as long as this many multiplications in a product."""

_RUN = run_record("covered", "ahead")
"""The EM steps so far, which are infinite after a start from message passing; and the length of the next step."""


@part
def _next_gamma(gamma: float, S: float, Q2: float, a: float, b: float, learns_b: bool, T: int, k: float) -> float:
    """The update above for one entry, with Q2 = Σ_t|Q_t|²."""
    # A learned b is about a·γ. Like u it only repeats the old γ, so that part is moved from a and b into u.
    repeated = min(a, b / gamma) if learns_b else 0.0
    b, u = max(b - repeated * gamma, 0.0), T * max(1 - gamma * S, 0.0) + repeated
    # MacKay's update rings where b dominates. So the share 1 − 1/k of b is scaled by old γ/new γ: a quadratic.
    samples = a - repeated + T * gamma * S + u / k
    power = gamma * gamma * Q2 + (gamma * u + b) / k
    return (power + math.sqrt(power * power + 4 * samples * gamma * b * (1 - 1 / k))) / (2 * samples)


@part
def _estimate(gamma: Array, S: Array, Q: Array, mu: Array, Phi: Array) -> tuple[float, float]:
    """μ_i = γ_i·Q_i and Φ_ii = γ_i − γ_i²·S_i. Returns the energies of the change in μ, and of μ."""
    moved = size = 0.0
    for i in range(len(gamma)):
        Phi[i] = gamma[i] * max(1 - gamma[i] * S[i], 0.0)
    for t in range(len(mu)):
        for i in range(len(gamma)):
            mean = gamma[i] * Q[t, i]
            moved, size, mu[t, i] = moved + abs2(mean - mu[t, i]), size + abs2(mean), mean
    return moved, size


@part
def _revise(
    run: Any, gamma: Array, velocity: Array, S: Array, Q2: Array, prior: Any, b: Array, learns_b: Array, T: int
) -> float:
    """Move γ. Returns the energy of the change in μ if each γ_i were the only one to change (a rank-one update)."""
    (a, c, d), k, predicted = prior, max(_GROWTH * run.covered, 1.0), 0.0
    has_momentum = run.steps >= _MOMENTUM_FROM and k >= _PATH_ENDS
    for i in range(len(gamma)):
        # Once γ has left α = 1, a learned b follows it (Algorithm 2).
        rate = (c + a) / (d + 1 / gamma[i]) if learns_b[i] and run.covered > 0 else b[i]
        revised = _next_gamma(gamma[i], S[i], Q2[i], a, rate, learns_b[i], T, k)
        if run.steps + 1 >= _MOMENTUM_FROM:
            move = math.log(revised / gamma[i])
            if has_momentum and move * velocity[i] > 0 and abs(move) < _SLOW:
                revised *= math.exp(_MOMENTUM * velocity[i])
                move += _MOMENTUM * velocity[i]
            velocity[i] = move
        change, gamma[i] = revised - gamma[i], revised
        predicted += Q2[i] * (change / (1 + change * S[i])) ** 2
    run.covered += k
    return predicted


@part
def _expected_error(gamma: Array, S: Array, Phi: Array, noise_gain: float) -> float:
    """Of one snapshot. `noise_gain` is the error that the noise causes in an entry that the data determine."""
    variance = determined = 0.0
    for i in range(len(gamma)):
        variance, determined = variance + Phi[i], determined + gamma[i] * S[i]
    return min(variance, _MOST_VARIANCE * noise_gain * determined)


@compiled
def _advance(
    data: Any, prior: Any, b: Array, learns_b: Array, rule: Any, beliefs: Any, runs: Array, until: int, budget: int
) -> bool:
    (columns, Y, noise_var, column_energy), (mu, Phi, gamma, velocity) = data, beliefs
    tol, settled_first, settled_later = rule
    T, N = mu.shape[1:]
    S, Q, Q2 = np.empty(N), np.empty((T, N), mu.dtype), np.empty(N)
    for trial in behind(runs, until):
        run, g, sigma2 = runs[trial], gamma[trial, 0], noise_var[trial, 0, 0]
        while run.state == RUNNING and run.steps < until:
            if budget == 0:
                return False
            project(columns, Y[trial], sigma2, g, S, Q)
            moved, size = _estimate(g, S, Q, mu[trial], Phi[trial, 0])
            error = T * _expected_error(g, S, Phi[trial, 0], sigma2 / column_energy)
            on_path, is_warm = _GROWTH * run.covered < _PATH_ENDS, math.isinf(run.covered)
            row_energy(Q, Q2)
            predicted = _revise(run, g, velocity[trial, 0], S, Q2, prior, b[trial, 0], learns_b[trial, 0], T)
            run.ahead = math.sqrt(predicted / error)
            near = (settled_later if run.steps else settled_first) if is_warm else _SETTLED_COLD
            is_settled = (not on_path and run.ahead <= near) if tol == NO_TOL else moved <= tol**2 * size
            if not math.isfinite(size):
                run.state = DIVERGED
            elif is_settled:
                run.state = CONVERGED
            run.steps, budget = run.steps + 1, budget - 1
    return True


def _too_far(matrix: Matrix, runs: Array) -> list[int]:
    """The starts to give up, after one step. The columns are compared only if that decides for some trial."""
    warm = [
        (trial, ahead)
        for trial, (_, state, covered, ahead) in enumerate(runs.tolist())
        if state == RUNNING and covered == math.inf and not ahead <= _FAR_OVERLAPPING
    ]
    if any(ahead <= _FAR for _, ahead in warm) and not columns_overlap(matrix):
        return [trial for trial, ahead in warm if not ahead <= _FAR]
    return [trial for trial, _ in warm]


def fast_sbl(problem: Problem, prior: PrecisionPrior, tol: float | None, max_iter: int) -> Solution:
    matrix, runs = problem.matrix, np.zeros(len(problem.Y), _RUN)
    gamma, started = message_passing_start(problem, prior)
    runs["covered"][started] = np.inf

    settled = _SETTLED_WARM, _SETTLED_LATER_COMPLEX if matrix.is_complex else _SETTLED_WARM
    if matrix.M < _ROUGH_UNDER or problem.T > 1:
        settled = _SETTLED_ROUGH, _SETTLED_ROUGH
    A, Y = no_taller_than_wide(matrix, problem.Y)
    mu, Phi = problem.zeros(), np.empty(gamma.shape)
    data = A.T.copy(), plain(Y), plain(problem.noise_var), matrix.mean_column_energy
    rule, beliefs = (NO_TOL if tol is None else float(tol), *settled), (mu, Phi, gamma, np.zeros(gamma.shape))
    b, learns_b = plain(prior.b), plain(prior.learns_b)
    kernel = partial(_advance, data, (float(prior.a), prior.c, prior.d), b, learns_b, rule, beliefs, runs)

    search = Runs(runs, kernel, A.size * (len(A) + problem.T) + _UPDATE_WORK * matrix.N, problem.keep_history)
    search.take(1, mu, Phi)
    for trial in _too_far(matrix, runs):
        gamma[trial], runs["covered"][trial], started[trial] = 1, 0, False
    search.take(max_iter, mu, Phi)
    route = "message passing" if np.count_nonzero(started) else "alpha = 1"
    return search.solution(mu, Phi, f"MacKay's update from {route}")
