"""SBL for compressible signals: it learns the variances γ, and the noise variance ξ, from snapshots that share them.

EM creeps, so the estimators are defined by a number of its steps. The fast update covers those steps in strides.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.method import Style, factorisation
from sparsedash.model import problem as model
from sparsedash.model.problem import Hyperprior
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate
from sparsedash.solvers.l1 import weighted_lasso
from sparsedash.solvers.rows import Problem, by_rows
from sparsedash.solvers.sbl import UPDATE

_EM_STEPS, _EM_STEPS_LEARNING_NOISE, _ARD_ROUNDS = 200, 300, 10
_ARD_NOISE_STEPS = 3.0
_TOLERANCE = 1e-4
_GROWTH, _GROWTH_WITH_PRIOR, _GROWTH_LEARNING_NOISE = 0.3, 0.45, 0.08
"""A stride covers this share of the EM steps behind it, since EM slows in proportion to them.

A prior makes the end point matter more than the path. γ and a learned ξ swing against each other in long strides.
"""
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
    gamma_trend: Array
    """The factor by which the last stride changed γ."""
    noise_trend: Array
    S: Array
    """a_iᴴC⁻¹a_i at these γ and ξ."""

    def learned(self) -> dict[str, Array]:
        return {"gamma": self.gamma, "noise_var": self.noise_var}

    def means(self) -> Array:
        return self.x.reshape(*self.y.shape[:2], -1)


def _stride(value: Array, trend: Array, power: Array, seen: Array, unseen: Array, steps: float) -> Array:
    """About `steps` EM steps on a variance, and exactly one if that is 1: (power + unseen·value)/(seen + unseen).

    `seen` counts the samples that the data determine, and `unseen` the rest. Under EM a rising variance grows
    linearly, and so does the precision of a fading one. Each step also undoes about the square of the seen share
    of the drift, which shortens the stride; the factor `trend` of the last stride stands in for the part cut off.
    """
    ratio = np.where(value > 0, (power / value + unseen) / (seen + unseen), 1)
    stiffness = (steps - 1) * (seen / (seen + unseen)) ** 2
    reach = steps / (1 + stiffness)
    change = np.where(ratio > 1, 1 + reach * (ratio - 1), 1 / (1 + reach * (1 / ratio - 1)))
    return np.asarray(value * change * trend ** (stiffness / (1 + stiffness)))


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
    return np.maximum(_stride(state.noise_var, state.noise_trend, misfit, free, fitted, steps), state.noise_floor)


def _em_variances(problem: Problem, state: Evidence, steps: float) -> Array:
    """γ ← (Σ_t|μ_t|² + T·Φ_ii + ν/λ)/(T + ν), where ν = 0 stands for no prior."""
    T, nu = state.y.shape[1], problem.prior.nu if problem.prior else 0
    nu /= 2 if problem.matrix.is_complex else 1
    seen = T * state.gamma * state.S
    power = abs2(state.means()).sum(axis=1) + nu / state.lam
    trend = state.gamma_trend
    if problem.prior:
        # A prior gives γ a resting point within reach, and a trend that has passed it would ring around it.
        trend = np.where((trend > 1) == (power > (seen + nu) * state.gamma), trend, 1)
    return _stride(state.gamma, trend, power, seen + nu, np.maximum(T - seen, 0), steps)


def _ard_variances(problem: Problem, state: Evidence, steps: float) -> Array:
    """γ = |x|/√S at the least ‖y − Ax‖² + 2ξ·Σ√S_i|x_i|."""
    weights = np.sqrt(state.S)
    fit = weighted_lasso(
        model.Problem(problem.matrix, state.y, state.noise_var[:, None]), (state.noise_var * weights)[:, None]
    )
    return np.where((fit.status == Status.DIVERGED)[:, None], np.nan, np.abs(fit.x[:, 0]) / weights)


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
    gamma = np.full(shape, problem.mean_power() * problem.matrix.M / problem.matrix.total_power)
    start = Evidence(
        x=problem.blank(),
        variance=gamma,
        y=y,
        gamma=gamma,
        noise_var=problem.noise_var,
        noise_floor=_NOISE_FLOOR * problem.noise_var,
        lam=np.full(shape, problem.prior.lam if problem.prior else 1.0),
        gamma_trend=np.ones(shape),
        noise_trend=np.ones((len(y), 1)),
        S=np.zeros(shape),
    )

    def step(state: Evidence) -> Array:
        steps = next(remaining)
        gamma, noise_var = next_variances(problem, state, steps), _next_noise(problem, state, steps)
        allowed = steps * (_TOLERANCE if tol is None else tol)
        done = (np.abs(gamma - state.gamma) <= allowed * state.gamma).all(axis=1, keepdims=True)
        done &= np.abs(noise_var - state.noise_var) <= allowed * state.noise_var
        state.gamma_trend = np.where(state.gamma > 0, gamma / state.gamma, 1)
        state.noise_trend = noise_var / state.noise_var
        state.gamma, state.noise_var = gamma, noise_var
        _expect(problem, state)
        return np.asarray(done)

    _expect(problem, start)
    solution = iterate(problem, start, step, len(strides))
    if max_iter is None:
        # The estimator's own number of steps is its defined stop, not a failure to settle.
        solution.status[solution.status == Status.ITERATION_LIMIT] = Status.CONVERGED
    return replace(solution, x=solution.x.reshape(*problem.Y.shape[:-1], -1))


def _strides(update: str, max_iter: int | None, noise_known: bool, has_prior: bool) -> list[float]:
    """The number of EM steps that each update covers: one at first, then geometrically more."""
    total = max_iter or (_EM_STEPS if noise_known else _EM_STEPS_LEARNING_NOISE)
    growth = (_GROWTH_WITH_PRIOR if has_prior else _GROWTH) if noise_known else _GROWTH_LEARNING_NOISE
    single = total if update == "em" else min(total, math.ceil(1 / growth))
    longer = math.ceil(math.log(total / single, 1 + growth))
    return [1.0] * single + list(np.diff(np.geomspace(single, total, longer + 1)))


def run_em(problem: Problem, update: str, tol: float | None, max_iter: int | None) -> Solution:
    """With `problem.prior` this is the variational form. `max_iter` counts EM steps, however they are covered."""
    strides = _strides(update, max_iter, problem.noise_known, problem.prior is not None)
    return _learn(problem, _em_variances, strides, tol, max_iter)


def run_variational(problem: Problem, update: str, tol: float | None, max_iter: int | None) -> Solution:
    """Told no prior, it takes a Cauchy one whose core lies under the noise: most entries are negligible."""
    prior = problem.prior or Hyperprior(1, 100 * problem.matrix.mean_column_energy / problem.noise_var)
    return run_em(replace(problem, prior=prior), update, tol, max_iter)


def run_ard(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """Reweighted ℓ1. An unknown noise variance takes a few EM steps in each round."""
    if problem.Y.ndim == 3 and problem.Y.shape[1] > 1:
        raise ValueError("ard takes one snapshot")
    strides = [_ARD_NOISE_STEPS] * (max_iter or _ARD_ROUNDS)
    return _learn(problem, _ard_variances, strides, tol, max_iter)


EM_SBL = Solver(
    key="em-sbl",
    label="EM-SBL",
    model="compressible",
    summary="Sparse Bayesian learning by expectation maximisation, with no prior on the variances.",
    source="Prasad's slides",
    style=Style("vermilion", marker="circle"),
    compute=by_rows(run_em, stacked=True),
    reads=(UPDATE, TOL, MAX_ITER),
    bound="mbcrb",
    estimates=("x", "gamma", "noise"),
    work=lambda scenario: 20 * factorisation(scenario),
    takes_joint=True,
)
VB_SBL = replace(
    EM_SBL,
    key="vb-sbl",
    label="VB-SBL",
    summary="Variational SBL, which is given the true prior on the variances, and on the noise if that is random.",
    style=Style("teal", marker="square"),
    compute=by_rows(run_variational, stacked=True),
    told=("prior",),
)
ARD = replace(
    EM_SBL,
    key="ard",
    label="ARD",
    summary="Automatic relevance determination: EM-SBL's objective, by ten rounds of reweighted ℓ1.",
    style=Style("brown", marker="diamond"),
    compute=by_rows(run_ard, stacked=True),
    takes_joint=False,
    reads=(TOL, MAX_ITER),
    declines=lambda scenario: "it takes one snapshot" if scenario.T > 1 else None,
)
