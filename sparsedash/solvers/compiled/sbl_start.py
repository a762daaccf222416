"""A starting point for SBL that is already close to its fixed point.

An exact step costs O(NM²), and dozens are needed from α = 1. GAMP with SBL's update in its denoiser approximates the
same fixed point at O(NM) a step: Al-Shoukairi, Schniter and Rao, "A GAMP-based low complexity sparse Bayesian learning
algorithm", IEEE Trans. Signal Processing 66(2), 2018. The messages are named, and damped, as in `solvers/gamp.py`:

    τp = |A|²·τx        s = τs·(y − Ax + τp·s)      τs = 1/(τp + σ²)
    τr = 1/(|A|²ᵀ·τs)   r = x + τr·Aᴴs
    x = r·u/(1 + u)     τx = τr·u/(1 + u)           where u = γ/τr is SBL's answer to r

Snapshots share their variances. Products are in single precision, and those with an even |A|² are pooled.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Pooled
from sparsedash.model.problem import Problem
from sparsedash.solvers.compiled.products import abs2, adjoint, energy, forward, row_energy
from sparsedash.solvers.compiled.runs import CONVERGED, DIVERGED, Runs, behind, plain, run_record
from sparsedash.solvers.damping import LARGEST_BETA, RECOVERY, SMALLEST_BETA
from sparsedash.solvers.precision_prior import PrecisionPrior

_FEWEST_ROWS = 24
"""Message passing needs some rows to average over."""
_LARGEST_A = 1e-4
"""A larger a gives an entry two stable values, and which one it takes depends on starting from α = 1."""
_ACCURACY, _MOST_STEPS = 0.015, 60
"""GAMP's. It may stop at a saddle whose MSE is up to 0.2 dB under the fixed point's: going on doubles the time."""
_LEAST_NOISE = 1e-8
"""Relative to the power of y. With less, single precision gives no useful start."""
_RETREAT, _LAG = 0.95, 0.75
"""The factor on β after a step that grew, and the share of β by which s moves.

This denoiser is steeper than its variance says, so the recursion rings unless s lags.
"""
_EM_STEPS = 6
"""EM updates taken first, while t is still too large to tell which entries matter. With fewer, more runs ring."""
_ROOM_COMPLEX, _ROOM_REAL, _SPARE_ROWS = 0.7, 0.62, 3
"""A fit is crowded if it uses more than this share of the M measurements, less the spare ones."""
_ABOVE_B = 30
"""An entry counts as kept alive by the data, and not by b, once its γ is this many times b."""

_RUN = run_record("noise_var", "beta", "moved", "error")
"""σ² with its floor, the damping β, the energy of the last step, and the sum of τx."""


@part
def stationary_ratio(theta: float, beta: float) -> float:
    """The u = 1/(αt) at which SBL's update rests for one entry seen as r = x + noise of variance t.

    With θ = |r|²/t, β = b/t and a = 0, it is the only positive root of u²(u + 1 − θ) = β(1 + u)².
    Two Newton steps from an asymptotic guess are enough for a starting point.
    """
    p = 1 - theta - beta
    u = max(-p, 0.0)
    k = beta * (1 + 2 * (u + math.sqrt(beta)))
    u += math.sqrt(k / (abs(p) + 0.5 * math.sqrt(math.sqrt(k))))
    for _ in range(2):
        slope = 2 * u + p
        u = (u * u * slope + beta) / (u * (slope + u + p) - 2 * beta)
    return u


@part
def _begin(run: Any, y: Array, noise_var: float, total_power: float, tau_x: Array) -> None:
    """From x = 0, with the variance that would explain all of y."""
    power = energy(y) / y.size
    for i in range(len(tau_x)):
        tau_x[i] = power * y.shape[1] / total_power
    run.noise_var, run.beta, run.moved = max(noise_var, _LEAST_NOISE * power), LARGEST_BETA, math.inf
    run.error = len(tau_x) * tau_x[0]


@part
def _output_step(run: Any, y: Array, Ax: Array, spread: Array, tau_p: Array, s: Array, tau_s: Array) -> None:
    """`spread` is |A|²·τx. It has one entry if it is pooled, and so have τp and τs."""
    beta = run.beta if run.steps else 1.0
    for m in range(len(tau_p)):
        tau_p[m] += beta * (spread[m] - tau_p[m])
        tau_s[m] += beta * (1 / (tau_p[m] + run.noise_var) - tau_s[m])
    for t in range(len(y)):
        for m in range(y.shape[1]):
            tau = tau_p[0] if len(tau_p) == 1 else tau_p[m]
            s[t, m] += _LAG * run.beta * ((y[t, m] - Ax[t, m] + tau * s[t, m]) * (1 / (tau + run.noise_var)) - s[t, m])


@part
def _shrinkage(run: Any, r: Array, tau_r: Array, b: Array, gamma: Array, shrink: Array) -> None:
    """The denoiser's u/(1 + u) for each entry."""
    row_energy(r, shrink)
    if run.steps < _EM_STEPS:
        for i in range(len(shrink)):
            theta, kept = shrink[i] / (len(r) * tau_r[i]), gamma[i] / (gamma[i] + tau_r[i])
            u = max(b[i] / tau_r[i], 1e-12) + kept * (kept * theta + 1)
            gamma[i], shrink[i] = u * tau_r[i], u / (1 + u)
    else:
        for i in range(len(shrink)):
            precision = 1 / tau_r[i]
            u = stationary_ratio(shrink[i] * precision / len(r), max(b[i] * precision, 1e-12))
            shrink[i] = u / (1 + u)


@part
def _input_step(
    run: Any, r: Array, tau_r: Array, rows: float, b: Array, gamma: Array, x: Array, x_damped: Array, tau_x: Array
) -> None:
    """It is given Aᴴs in `r`, and |A|²ᵀ·τs in `tau_r`. Each τs stands for `rows` rows of A: M if pooled, else 1."""
    for i in range(len(tau_r)):
        tau_r[i] = 1 / (rows * tau_r[i])
    for t in range(len(x)):
        for i in range(len(tau_r)):
            x_damped[t, i] += run.beta * (x[t, i] - x_damped[t, i])
            r[t, i] = x_damped[t, i] + tau_r[i] * r[t, i]
    shrink = tau_x  # The old τx is no longer needed, so its room is used.
    _shrinkage(run, r, tau_r, b, gamma, shrink)
    moved = error = 0.0
    for t in range(len(x)):
        for i in range(len(tau_r)):
            x[t, i] = shrink[i] * r[t, i]
            moved += abs2(x[t, i] - x_damped[t, i]) / len(x)
    for i in range(len(tau_r)):
        tau_x[i] = shrink[i] * tau_r[i]
        error += tau_x[i]

    if not math.isfinite(moved):
        run.state = DIVERGED
    elif moved <= _ACCURACY**2 * error and abs(error - run.error) <= _ACCURACY * run.beta * error:
        run.state = CONVERGED
    run.beta = max(min((_RETREAT if moved > run.moved else RECOVERY) * run.beta, LARGEST_BETA), SMALLEST_BETA)
    run.moved, run.error, run.steps = moved, error, run.steps + 1


@part
def _is_usable(run: Any, y: Array, Ax: Array, x: Array, tau_x: Array, b: Array, gamma: Array) -> bool:
    """Sets γ. A run may have blown up without overflowing, or its fit may use up most of the measurements.

    Such a crowded fit has rival fixed points, and message passing ends in worse ones than EM does: by up to 10 dB near
    the phase transition.
    """
    misfit = used = 0.0
    for t in range(len(y)):
        for m in range(y.shape[1]):
            misfit += abs2(y[t, m] - Ax[t, m])
    row_energy(x, gamma)
    for i in range(len(gamma)):
        gamma[i] = b[i] + gamma[i] / len(x) + tau_x[i]
        # This is MacKay's 1 − αΦ_ii, for the entries that count.
        used += (gamma[i] - tau_x[i]) / (gamma[i] + _ABOVE_B * b[i]) if gamma[i] > 0 else math.inf
    room = (_ROOM_COMPLEX if np.iscomplexobj(y) else _ROOM_REAL) * y.shape[1] - _SPARE_ROWS
    return bool(misfit <= 2 * energy(y) + y.size * run.noise_var and used <= room)


@compiled
def _advance(
    data: Any, b: Array, messages: Any, gamma: Array, usable: Array, runs: Array, until: int, budget: int
) -> bool:
    (A, power, total_power, Y, noise_var), (x, x_damped, tau_x, tau_p, s, tau_s) = data, messages
    Ax, spread, r, tau_r = np.empty_like(s), np.empty_like(tau_p), np.empty_like(x), np.empty_like(tau_x)
    trials = behind(runs, until)
    while len(trials) and budget > 0:
        for k in trials:
            if runs[k].steps == 0:
                _begin(runs[k], Y[k], noise_var[k, 0, 0], total_power, tau_x[k, 0])
        forward(A, x, trials, Ax)
        forward(power, tau_x, trials, spread)
        for k in trials:
            _output_step(runs[k], Y[k], Ax[k], spread[k, 0], tau_p[k, 0], s[k], tau_s[k, 0])
        adjoint(A, s, trials, r)
        adjoint(power, tau_s, trials, tau_r)
        for k in trials:
            _input_step(
                runs[k], r[k], tau_r[k, 0], len(A) / len(power), b[k, 0], gamma[k, 0], x[k], x_damped[k], tau_x[k, 0]
            )
        budget, trials = budget - len(trials), behind(runs, until)
    if len(trials):
        return False
    forward(A, x, np.arange(len(x)), Ax)
    for k in range(len(x)):
        usable[k] = _is_usable(runs[k], Y[k], Ax[k], x[k], tau_x[k, 0], b[k, 0], gamma[k, 0])
        if not usable[k]:
            gamma[k] = 1.0
    return True


def message_passing_start(problem: Problem, prior: PrecisionPrior) -> tuple[Array, Array]:
    """The variances γ = 1/α, and which trials have them. The rest get α = 1."""
    matrix, Y = problem.matrix, problem.Y
    gamma, usable = np.ones(prior.b.shape), np.zeros(len(Y), bool)
    if matrix.M < _FEWEST_ROWS or prior.a > _LARGEST_A:
        return gamma, usable
    # Units that overflow single precision show as divergence, and those trials start from α = 1.
    with np.errstate(all="ignore"):
        single = matrix.single
        power = single.column_energy[None] / matrix.M if isinstance(single.pooled, Pooled) else single.power
    # A learned b ends near a·γ, which is next to nothing.
    b = plain(np.where(prior.learns_b, 0.0, prior.b / problem.T))
    x, tau_x, shared = problem.zeros(), np.empty(gamma.shape), (len(Y), 1, len(power))
    messages = x, problem.zeros(), tau_x, np.zeros(shared), np.zeros(Y.shape, Y.dtype), np.zeros(shared)
    data = plain(single.A), plain(power), matrix.total_power, plain(Y), plain(problem.noise_var)
    runs = np.zeros(len(Y), _RUN)
    kernel = partial(_advance, data, b, messages, gamma, usable, runs)
    Runs(runs, kernel, 2 * Y[0].size * matrix.N, keep_history=False).take(_MOST_STEPS, x, tau_x)
    return gamma, usable
