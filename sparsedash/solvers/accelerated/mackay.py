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

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, total, trial_energy
from sparsedash.linalg.crowding import columns_overlap
from sparsedash.linalg.gaussian_posterior import Posterior, posterior, row_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.sbl_start import message_passing_start
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import State, iterate, settled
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


@dataclass
class Search(State):
    y: Array
    noise_var: Array
    gamma: Array
    b: Array
    learns_b: Array
    covered: Array
    """EM steps so far. It is infinite after a start from message passing."""
    velocity: Array
    """The last move of log γ."""


def _next_gamma(state: Search, prior: PrecisionPrior, fit: Posterior, k: Array) -> Array:
    gamma, T = state.gamma, fit.mean.shape[1]
    # A learned b is about a·γ, so it too only repeats the old γ, and counts with u.
    echo = np.where(state.learns_b, np.minimum(prior.a, state.b / gamma), 0)
    b, u = np.maximum(state.b - echo * gamma, 0), T * fit.variance / gamma + echo
    # MacKay's update rings where b dominates. So the share 1 − 1/k of b is scaled by old γ/new γ: a quadratic.
    samples = prior.a - echo + T * gamma * fit.S + u / k
    power = row_energy(fit.mean) + (gamma * u + b) / k
    return (power + np.sqrt(power * power + 4 * samples * gamma * b * (1 - 1 / k))) / (2 * samples)


def _predicted_move(fit: Posterior, change: Array) -> Array:
    """The energy of the change in μ, if each γ_i were the only one to change (a rank-one update of Φ)."""
    return trial_energy(fit.Q * (change / (1 + change * fit.S)))


def _too_far(matrix: Matrix, warm: Array, ahead: Array) -> Array:
    """Which starts to give up. The columns are compared only if that decides for some trial."""
    doubtful = (warm & (ahead > _FAR_OVERLAPPING) & (ahead <= _FAR)).any()
    limit = _FAR_OVERLAPPING if doubtful and columns_overlap(matrix) else _FAR
    return np.ravel(warm & ~(ahead <= limit))


def fast_sbl(problem: Problem, prior: PrecisionPrior, tol: float | None, max_iter: int) -> Solution:
    steps, rough = count(), problem.matrix.M < _ROUGH_UNDER or problem.T > 1
    later = _SETTLED_LATER_COMPLEX if problem.matrix.is_complex else _SETTLED_WARM

    def learned_b(gamma: Array) -> Array:
        return (prior.c + prior.a) / (prior.d + 1 / gamma)

    def step(state: Search) -> Array:
        fit = posterior(problem.matrix, state.y, state.noise_var, state.gamma)
        k, warm, taken = np.maximum(_GROWTH * state.covered, 1), np.isinf(state.covered), next(steps)
        gamma = _next_gamma(state, prior, fit, k)

        move, on_path = np.log(gamma / state.gamma), k < _PATH_ENDS
        coasting = (taken >= _MOMENTUM_FROM) & ~on_path & (move * state.velocity > 0) & (np.abs(move) < _SLOW)
        push = np.where(coasting, _MOMENTUM * state.velocity, 0)
        gamma *= np.exp(push)

        fitted_noise = state.noise_var / problem.matrix.mean_column_energy * total(state.gamma * fit.S)
        error = problem.T * np.minimum(total(fit.variance), _MOST_VARIANCE * fitted_noise)
        ahead = np.sqrt(_predicted_move(fit, gamma - state.gamma) / error)
        if tol is None:
            near = _SETTLED_ROUGH if rough else later if taken else _SETTLED_WARM
            done = ~on_path & (ahead <= np.where(warm, near, _SETTLED_COLD))
        else:
            done = settled(trial_energy(fit.mean - state.x), fit.mean, error, tol, 0)

        state.x, state.variance, state.gamma, state.velocity = fit.mean, fit.variance, gamma, move + push
        state.b, state.covered = np.where(state.learns_b, learned_b(gamma), state.b), state.covered + k
        if taken == 0 and (far := _too_far(problem.matrix, warm, ahead)).any():
            state.gamma[far], state.b[far], state.covered[far], started[far] = 1, prior.b[far], 0, False
        return done

    gamma, started = message_passing_start(problem, prior)
    start = Search(
        x=problem.zeros(),
        variance=gamma,
        y=problem.Y,
        noise_var=problem.noise_var,
        gamma=gamma,
        b=np.where(prior.learns_b & started, learned_b(gamma), prior.b),
        learns_b=prior.learns_b,
        covered=np.where(started, np.inf, 0),
        velocity=np.zeros(gamma.shape),
    )
    solution = iterate(problem, start, step, max_iter)
    return replace(solution, route="MacKay's update from " + ("message passing" if started.any() else "alpha = 1"))
