"""A starting point for SBL that is already close to its fixed point.

An exact SBL step costs O(NM²), and dozens are needed from α = 1. Message passing approximates the same
fixed point at O(NM) a step, after which one or two exact steps remain.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.base import Status
from sparsedash.solvers.message_passing import Pace, pass_messages
from sparsedash.solvers.rows import Problem

_ACCURACY, _MOST_STEPS = 0.015, 60
_SINGLE_FLOOR = 1e-8
"""The least noise, relative to the power of y, at which single precision still gives a useful start."""
_PACE = Pace(retreat=0.93, lag=0.8)
"""This denoiser is steeper than its variance says, so the recursion rings unless s lags."""
_GENTLE_STEPS = 3
"""Listed updates taken first, while t is still too large to tell which entries matter."""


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


def crowded(determined: Array, g: Array, b: Array, matrix: Matrix) -> Array:
    """Whether the entries that the data, not b, keep alive use up most of the M measurements.

    `determined` is MacKay's γ = 1 − αΦ_ii. A crowded fit has rival fixed points, and bold updates end in
    worse ones than the listed update does: by up to 10 dB near the phase transition.
    """
    room = (0.7 if matrix.is_complex else 0.62) * matrix.M - 3
    return (determined * g / (g + 30 * b)).sum(axis=1, keepdims=True) > room


def approximate_variances(problem: Problem, b: Array) -> tuple[Array, Array]:
    """Prior variances 1/α, and which trials have them. Hard trials get α = 1."""
    power, rates, steps = energy(problem.Y), b.astype(np.float32), count()
    g = np.ones(b.shape, np.float32)

    def denoise(r: Array, t: Array, rows: Array) -> tuple[Array, Array]:
        theta, beta = abs2(r) / t, np.maximum(rates.take(rows, axis=0) / t, 1e-12)
        if next(steps) < _GENTLE_STEPS:
            shrink = g[rows] / (g[rows] + t)
            u = beta + shrink * (shrink * theta + 1)
            g[rows] = u * t
        else:
            u = stationary_ratio(theta, beta)
        shrink = u / (1 + u)
        return shrink * r, shrink * t

    # Units that overflow single precision show as divergence, and those trials start from α = 1.
    with np.errstate(all="ignore"):
        noise_var = np.maximum(problem.noise_var, _SINGLE_FLOOR * power / problem.matrix.M)
        rough = Problem(problem.matrix, problem.Y, noise_var).in_single_precision()
        rough = replace(rough, matrix=rough.matrix.pooled)
        solution = pass_messages(
            rough, denoise, power / rough.matrix.total_power, None, _ACCURACY, _MOST_STEPS, pace=_PACE
        )
        assert solution.variance is not None
        variances = b + abs2(solution.x) + solution.variance
        usable = (solution.status != Status.DIVERGED) & (variances > 0).all(axis=1)
        usable &= ~crowded(1 - solution.variance / variances, variances, b, problem.matrix)[:, 0]
    variances[~usable] = 1
    return variances, usable[:, None]
