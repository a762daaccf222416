"""A starting point for SBL that is already close to its fixed point.

An exact SBL step costs O(NM²), and dozens are needed from α = 1. Message passing approximates the same
fixed point at O(NM) a step, after which two or three exact steps remain.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from sparsedash.model.matrix import Array, Matrix, abs2, energy
from sparsedash.solvers.base import Problem, Status
from sparsedash.solvers.message_passing import pass_messages

_ACCURACY = 0.015
_GENTLE_STEPS = 4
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
    """Prior variances 1/α, and for which trials they are near the fixed point. Hard trials get α = 1."""
    g, determined = np.ones(b.shape), np.ones(b.shape)
    steps = count()

    def denoise(r: Array, t: Array, rows: Array) -> tuple[Array, Array]:
        if next(steps) < _GENTLE_STEPS:
            shrink = g[rows] / (g[rows] + t)
            u = b[rows] / t + shrink * (shrink * abs2(r) / t + 1)
        else:
            u = stationary_ratio(abs2(r) / t, b[rows] / t + 1e-12)
        g[rows], determined[rows] = u * t, (shrink := u / (1 + u))
        return shrink * r, shrink * t

    spread = energy(problem.Y) / problem.matrix.power.sum()
    solution = pass_messages(replace(problem, keep_history=False), denoise, spread, None, _ACCURACY, 80)
    usable = (solution.status != Status.DIVERGED) & (g > 0).all(axis=1)
    with np.errstate(all="ignore"):
        usable &= ~crowded(determined, g, b, problem.matrix)[:, 0]
    g[~usable] = 1
    return g, (usable & (solution.status == Status.CONVERGED))[:, None]
