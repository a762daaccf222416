"""A starting point for SBL that is already close to its fixed point.

An exact step costs O(NM²), and dozens are needed from α = 1. GAMP with SBL's update in its denoiser approximates the
same fixed point at O(NM) a step, as in Al-Shoukairi, Schniter and Rao, "A GAMP-based low complexity sparse Bayesian
learning algorithm", IEEE Trans. Signal Processing 66(2), 2018. It runs in single precision, with pooled variances.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, total
from sparsedash.linalg.gaussian_posterior import row_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.single_precision import as_float32
from sparsedash.solvers.base import Status
from sparsedash.solvers.damping import Damping
from sparsedash.solvers.gamp import gamp
from sparsedash.solvers.precision_prior import PrecisionPrior

_FEWEST_ROWS = 24
"""Message passing needs some rows to average over."""
_LARGEST_A = 1e-4
"""A larger a gives an entry two stable values, and which one it takes depends on starting from α = 1."""
_ACCURACY, _MOST_STEPS = 0.015, 60
"""GAMP's. It may stop at a saddle whose MSE is up to 0.2 dB under the fixed point's: going on doubles the time."""
_LEAST_NOISE = 1e-8
"""Relative to the power of y. With less, single precision gives no useful start."""
_DAMPING = Damping(retreat=0.95, lag=0.75)
"""This denoiser is steeper than its variance says, so the recursion rings unless s lags."""
_EM_STEPS = 6
"""EM updates taken first, while t is still too large to tell which entries matter. With fewer, more runs ring."""
_ROOM_COMPLEX, _ROOM_REAL, _SPARE_ROWS = 0.7, 0.62, 3
"""A fit is crowded if it uses more than this share of the M measurements, less the spare ones."""
_ABOVE_B = 30
"""An entry counts as kept alive by the data, and not by b, once its γ is this many times b."""


def stationary_ratio(theta: Array, beta: Array) -> Array:
    """The u = 1/(αt) at which SBL's update rests for one entry seen as r = x + noise of variance t.

    With θ = |r|²/t, β = b/t and a = 0, it is the only positive root of u²(u + 1 − θ) = β(1 + u)².
    Two Newton steps from an asymptotic guess are enough for a starting point.
    """
    p = 1 - theta - beta
    u = np.maximum(-p, 0)
    k = beta * (1 + 2 * (u + np.sqrt(beta)))
    u += np.sqrt(k / (np.abs(p) + 0.5 * np.sqrt(np.sqrt(k))))
    for _ in range(2):
        slope = 2 * u + p
        u = (u * u * slope + beta) / (u * (slope + u + p) - 2 * beta)
    return u


def _crowded(determined: Array, gamma: Array, b: Array, matrix: Matrix) -> Array:
    """Whether the fit uses up most of the measurements. `determined` is MacKay's 1 − αΦ_ii.

    A crowded fit has rival fixed points, and message passing ends in worse ones than EM does: by up to 10 dB near
    the phase transition.
    """
    room = (_ROOM_COMPLEX if matrix.is_complex else _ROOM_REAL) * matrix.M - _SPARE_ROWS
    return total(determined * gamma / (gamma + _ABOVE_B * b)) > room


def message_passing_start(problem: Problem, prior: PrecisionPrior) -> tuple[Array, Array]:
    """The variances γ = 1/α, and which trials have them, as (trials, 1, 1). The rest get α = 1."""
    matrix, T, power = problem.matrix, problem.T, problem.mean_power()
    if matrix.M < _FEWEST_ROWS or prior.a > _LARGEST_A:
        return np.ones(prior.b.shape), np.zeros(power.shape, bool)
    # A learned b ends near a·γ, which is next to nothing.
    b = np.where(prior.learns_b, 0, prior.b) / T
    rates, early_gamma, steps = b.astype(np.float32), np.ones(b.shape, np.float32), count()

    def denoise(r: Array, tau_r: Array, trials: Array) -> tuple[Array, Array]:
        t = tau_r[:, :1]
        theta, beta = row_energy(r) / (T * t), np.maximum(rates.take(trials, axis=0) / t, 1e-12)
        if next(steps) < _EM_STEPS:
            shrink = early_gamma[trials] / (early_gamma[trials] + t)
            u = beta + shrink * (shrink * theta + 1)
            early_gamma[trials] = u * t
        else:
            u = stationary_ratio(theta, beta)
        shrink = u / (1 + u)
        return shrink * r, shrink * tau_r

    # Units that overflow single precision show as divergence, and those trials start from α = 1.
    with np.errstate(all="ignore"):
        rough = as_float32(Problem(matrix, problem.Y, np.maximum(problem.noise_var, _LEAST_NOISE * power)))
        rough, prior_var = replace(rough, matrix=rough.matrix.pooled), power * matrix.M / matrix.total_power
        solution = gamp(rough, denoise, prior_var, None, _MOST_STEPS, accuracy=_ACCURACY, damping=_DAMPING)
        assert solution.variance is not None
        variance = solution.variance[:, :1]
        gamma = b + row_energy(solution.x) / T + variance
        usable = (solution.status != Status.DIVERGED)[:, None, None] & (gamma > 0).all(axis=2, keepdims=True)
        usable &= ~_crowded(1 - variance / gamma, gamma, b, matrix)
    return np.where(usable, gamma, 1), usable
