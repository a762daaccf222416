"""SBL for compressible signals: it learns the variances γ, and the noise variance ξ, from snapshots that share them.

EM creeps, so the estimators are defined by a number of its steps. The fast update covers those steps in strides.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sparsedash.method import Style
from sparsedash.model.compressible import ill_posed
from sparsedash.model.matrix import Array, abs2
from sparsedash.params import Values
from sparsedash.solvers.base import MAX_ITER, TOL, Problem, Solution, Solver, State, Status, iterate
from sparsedash.solvers.gaussian_posterior import project
from sparsedash.solvers.l1 import weighted_lasso
from sparsedash.solvers.sbl import UPDATE

_EM_STEPS, _EM_STEPS_LEARNING_NOISE, _ARD_ROUNDS = 200, 300, 10
_TOLERANCE = 1e-4
_GROWTH = 0.3
"""A stride covers this share of the EM steps behind it, since EM slows in proportion to them."""
_NOISE_FLOOR = 1e-11
"""The least learned noise, relative to its start. Data without noise would drive it on until C is singular."""


@dataclass
class Evidence(State):
    """`x` holds a trial's snapshots end to end, and `y` is (trials, T, M)."""

    y: Array
    gamma: Array
    noise_var: Array
    noise_floor: Array
    lam: Array
    S: Array
    """a_iᴴC⁻¹a_i at these γ and ξ."""

    def learned(self) -> dict[str, Array]:
        return {"gamma": self.gamma, "noise_var": self.noise_var}

    def means(self) -> Array:
        return self.x.reshape(*self.y.shape[:2], -1)


def _stride(value: Array, power: Array, seen: Array, unseen: Array, steps: float) -> Array:
    """About `steps` EM steps on a variance, where one step is (power + unseen·value)/(seen + unseen).

    `seen` counts the samples that the data determine, and `unseen` the rest. One step is exactly EM's, and
    endless steps are MacKay's power/seen. In between, the precision of a fading entry grows as it does under EM.
    """
    return np.asarray((steps * power + unseen * value) / (steps * seen + unseen))


def _expect(problem: Problem, state: Evidence) -> None:
    state.S, Q = project(problem.matrix, state.y, state.noise_var, state.gamma)
    state.x = (state.gamma[:, None] * Q).reshape(len(Q), -1)
    state.variance = state.gamma * np.maximum(1 - state.gamma * state.S, 0)


def _next_noise(problem: Problem, state: Evidence, steps: float) -> Array:
    """ξ ← (R + 2d)/(MT + 2c + 2), or R/(MT) with no prior, where R = Σ‖y − Aμ‖² + Tξ·Σγ_iS_i."""
    if problem.noise_known:
        return state.noise_var
    _, T, M = state.y.shape
    misfit = abs2(state.y - problem.matrix.forward(state.means())).sum(axis=(1, 2))[:, None]
    fitted = T * (state.gamma * state.S).sum(axis=1, keepdims=True)
    free = np.maximum(M * T - fitted, 0)
    if problem.prior and problem.prior.noise:
        c, d = problem.prior.noise
        # A complex sample counts as two real ones, which halves the prior's share.
        weight = 1 if problem.matrix.is_complex else 2
        misfit, free = misfit + weight * d, free + weight * (c + 1)
    return np.maximum(_stride(state.noise_var, misfit, free, fitted, steps), state.noise_floor)


def _em_variances(problem: Problem, state: Evidence, steps: float) -> Array:
    """γ ← (Σ_t|μ_t|² + T·Φ_ii + ν/λ)/(T + ν), where ν = 0 stands for no prior."""
    T, nu = state.y.shape[1], problem.prior.nu if problem.prior else 0
    nu /= 2 if problem.matrix.is_complex else 1
    seen = T * state.gamma * state.S
    power = abs2(state.means()).sum(axis=1) + nu / state.lam
    return _stride(state.gamma, power, seen + nu, np.maximum(T - seen, 0), steps)


def _ard_variances(problem: Problem, state: Evidence, steps: float) -> Array:
    """γ = |x|/√S at the least ‖y − Ax‖² + 2ξ·Σ√S_i|x_i|."""
    weights = np.sqrt(state.S)
    fit = weighted_lasso(Problem(problem.matrix, state.y[:, 0], state.noise_var), state.noise_var * weights)
    return np.where((fit.status == Status.DIVERGED)[:, None], np.nan, np.abs(fit.x) / weights)


def _learn(
    problem: Problem,
    next_variances: Callable[[Problem, Evidence, float], Array],
    strides: list[float],
    tol: float | None,
    max_iter: int | None,
) -> Solution:
    """Take the strides, or stop once no γ_i, nor ξ, changes by `tol` of itself in one EM step."""
    y = problem.Y.reshape(len(problem.Y), -1, problem.matrix.M)
    shape, remaining = (len(y), problem.matrix.N), iter(strides)
    gamma = np.full(shape, problem.mean_power() * problem.matrix.M / problem.matrix.power.sum())
    start = Evidence(
        x=problem.blank(),
        variance=gamma,
        y=y,
        gamma=gamma,
        noise_var=problem.noise_var,
        noise_floor=_NOISE_FLOOR * problem.noise_var,
        lam=np.full(shape, problem.prior.lam if problem.prior else 1.0),
        S=np.zeros(shape),
    )

    def step(state: Evidence) -> Array:
        steps = next(remaining)
        gamma, noise_var = next_variances(problem, state, steps), _next_noise(problem, state, steps)
        allowed = steps * (_TOLERANCE if tol is None else tol)
        done = (np.abs(gamma - state.gamma) <= allowed * state.gamma).all(axis=1, keepdims=True)
        done &= np.abs(noise_var - state.noise_var) <= allowed * state.noise_var
        state.gamma, state.noise_var = gamma, noise_var
        _expect(problem, state)
        return np.asarray(done)

    _expect(problem, start)
    solution = iterate(problem, start, step, len(strides))
    if max_iter is None:
        # The estimator's own number of steps is its defined stop, not a failure to settle.
        solution.status[solution.status == Status.ITERATION_LIMIT] = Status.CONVERGED
    return replace(solution, x=solution.x.reshape(*problem.Y.shape[:-1], -1))


def _em_steps(noise_known: bool) -> int:
    return _EM_STEPS if noise_known else _EM_STEPS_LEARNING_NOISE


def _strides(update: str, total: int) -> list[float]:
    strides: list[float] = []
    covered = 0
    while covered < total:
        strides.append(stride := 1 if update == "em" else min(math.ceil(_GROWTH * covered) or 1, total - covered))
        covered += stride
    return strides


def run_em(problem: Problem, update: str, tol: float | None, max_iter: int | None) -> Solution:
    """With `problem.prior` this is the variational form. `max_iter` counts EM steps, however they are covered."""
    return _learn(problem, _em_variances, _strides(update, max_iter or _em_steps(problem.noise_known)), tol, max_iter)


def run_ard(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """Reweighted ℓ1. Its rounds share out the EM steps that an unknown noise variance gets."""
    if problem.Y.ndim == 3 and problem.Y.shape[1] > 1:
        raise ValueError("ard takes one snapshot")
    strides = [_EM_STEPS_LEARNING_NOISE / _ARD_ROUNDS] * (max_iter or _ARD_ROUNDS)
    return _learn(problem, _ard_variances, strides, tol, max_iter)


def _step_seconds(point: Values) -> float:
    N, M, T = point["N"], point["M"], point["T"]
    return float(1e-5 + 8e-9 * N * (M + T) + 5e-11 * N * M * (min(M, N) + 4 * T))


def _em_seconds(point: Values, share: float = 1) -> float:
    """`share` is the part of its steps that the estimator usually needs."""
    total = point["max_iter"] or _em_steps(point["noise"] == "known")
    return share * len(_strides(point["update"], total)) * _step_seconds(point)


def _ard_seconds(point: Values) -> float:
    lasso = 150 * (3e-6 + 1e-8 * point["N"] + 3e-10 * point["N"] * min(point["M"], point["N"]))
    return float((point["max_iter"] or _ARD_ROUNDS) * (_step_seconds(point) + lasso))


EM_SBL = Solver(
    key="em-sbl",
    label="EM-SBL",
    model="compressible",
    summary="Sparse Bayesian learning by expectation maximisation, with no prior on the variances.",
    source="Prasad's slides",
    style=Style("vermilion", marker="circle"),
    compute=run_em,
    reads=(UPDATE, TOL, MAX_ITER),
    bound="marginal-crb-x",
    seconds=_em_seconds,
    declines=ill_posed,
)
VB_SBL = replace(
    EM_SBL,
    key="vb-sbl",
    label="VB-SBL",
    summary="Variational SBL, which is given the true prior on the variances, and on the noise if that is random.",
    style=Style("teal", marker="square"),
    told=("prior",),
    seconds=partial(_em_seconds, share=0.7),
)
ARD = replace(
    EM_SBL,
    key="ard",
    label="ARD",
    summary="Automatic relevance determination: EM-SBL's objective, by ten rounds of reweighted ℓ1.",
    style=Style("brown", marker="diamond"),
    compute=run_ard,
    reads=(TOL, MAX_ITER),
    seconds=_ard_seconds,
    declines=lambda point: ill_posed(point) or ("it takes one snapshot" if point["T"] > 1 else None),
)
