"""EM-SBL and its variational form, which learn the variances γ of x, and the noise variance ξ if that is unknown.

Wipf and Rao, "Sparse Bayesian learning for basis selection", IEEE Trans. Signal Processing 52(8), 2004, in the notation
of Prasad's slides, "Cramér Rao-type bounds for sparse Bayesian learning", 2012. With Γ = diag(γ), repeat

    E-step   C = ξI + AΓAᴴ        μ_t = ΓAᴴC⁻¹y_t        Φ_ii = γ_i − γ_i²·a_iᴴC⁻¹a_i
    EM-SBL   γ_i ← (Σ_t|μ_ti|² + T·Φ_ii)/T
    VB-SBL   γ_i ← (Σ_t|μ_ti|² + T·Φ_ii + ν/λ)/(T + ν)        for γ_i ~ InvGamma(ν/2, ν/(2λ))

EM creeps towards γ_i = 0 without arriving, so the estimators are defined by a number of steps. `update="em"` takes them
one by one, and `update="fast"` covers them in the strides of `accelerated/strides.py`, on a large A with the
cheaper E-steps of `accelerated/rough_e_steps.py`. `evidence.py` has the loop.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from sparsedash.linalg.arrays import Array, row_energy
from sparsedash.method import Style, products
from sparsedash.model.problem import Hyperprior, Problem
from sparsedash.model.scenario import Scenario
from sparsedash.solvers.accelerated.rough_e_steps import with_cheapest_e_step
from sparsedash.solvers.accelerated.strides import in_strides
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.evidence import (
    Evidence,
    Statistics,
    exact_e_step,
    maximise_evidence,
    noise_statistics,
    prior_weight,
)
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.sbl import UPDATE

_STEPS, _STEPS_LEARNING_NOISE = 200, 300
_CORE_UNDER_NOISE = 100
"""The noise variance over the squared scale of the prior that VB-SBL takes when it is told none."""


def gamma_statistics(problem: Problem, state: Evidence) -> Statistics:
    """Of both updates of γ, since T·Φ_ii = T·(1 − γ_iS_i)·γ_i."""
    power, seen = row_energy(state.x), problem.T * state.gamma * state.S
    unseen = np.maximum(problem.T - seen, 0)
    if prior := problem.prior:
        nu = prior_weight(problem) * prior.nu
        lam = prior.lam[state.trials] if isinstance(prior.lam, np.ndarray) else prior.lam
        power, seen = power + nu / lam, seen + nu
    return Statistics(power, seen, unseen)


def run_em(problem: Problem, update: str, tol: float | None, max_iter: int | None) -> Solution:
    """With `problem.prior` this is VB-SBL. `max_iter` sets the number of EM steps, however they are covered."""
    defined = _STEPS if problem.noise_known else _STEPS_LEARNING_NOISE
    steps = max_iter or defined
    if update == "fast":
        run = partial(in_strides, gamma_statistics=gamma_statistics, steps=steps, tol=tol, cut_short=steps < defined)
        return with_cheapest_e_step(problem, run)

    def m_step(state: Evidence) -> tuple[Array, Array, float]:
        gamma = gamma_statistics(problem, state).em_update(state.gamma)
        xi = state.noise_var if problem.noise_known else noise_statistics(problem, state).em_update(state.noise_var)
        return gamma, xi, 1

    return maximise_evidence(problem, exact_e_step(problem), m_step, steps, tol, cut_short=steps < defined)


def run_variational(problem: Problem, update: str, tol: float | None, max_iter: int | None) -> Solution:
    """Told no prior, it takes a Cauchy one whose core lies under the noise: most entries are negligible."""
    prior = problem.prior or Hyperprior(1, _CORE_UNDER_NOISE * problem.matrix.mean_column_energy / problem.noise_var)
    return run_em(replace(problem, prior=prior), update, tol, max_iter)


def _work(scenario: Scenario) -> float:
    """About 20 factorisations, which the snapshots share."""
    return products(scenario) + 20 * scenario.N * scenario.M * min(scenario.M, scenario.N)


EM_SBL = Solver(
    key="em-sbl",
    label="EM-SBL",
    model="compressible",
    summary="Sparse Bayesian learning by expectation maximisation, with no prior on the variances.",
    source="Prasad's slides",
    style=Style("vermilion", marker="hexagon"),
    compute=run_em,
    reads=(UPDATE, TOL, MAX_ITER),
    bound="mbcrb",
    estimates=("x", "gamma", "noise"),
    work=_work,
    takes_joint=True,
)
VB_SBL = replace(
    EM_SBL,
    key="vb-sbl",
    label="VB-SBL",
    summary="Variational SBL, which is given the true prior on the variances, and on the noise if that is random.",
    style=Style("teal", marker="square"),
    compute=run_variational,
    told=("prior",),
)
