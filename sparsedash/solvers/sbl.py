"""Sparse Bayesian learning (SBL) with the Gamma-Normal prior: the thesis's Algorithms 1 and 2 (4.15–4.36).

Each x_i is N(0, 1/α_i), and each precision α_i is Gamma(a, b_i). With B = AᴴA, start from α = 1 and repeat

    E-step             Φ = (B/σ² + diag α)⁻¹        μ_t = ΦAᴴy_t/σ²
    M-step             α_i = (a + T)/(b_i + Σ_t|μ_ti|² + T·Φ_ii)
    Algorithm 2 only   b_i = (c + a)/(d + α_i)      on the assumed support

The estimate is μ, and its variances are Φ_ii. b_i starts at `b_support` on the assumed support, and is b elsewhere.
Real data takes the same updates. The thesis prints σ² where 1/σ² is meant, and c + 1 for c + a in 4.32.

The thesis has T = 1. Snapshots that share α make this M-SBL: Wipf and Rao, "An empirical Bayesian strategy for solving
the simultaneous sparse approximation problem", IEEE Trans. Signal Processing 55(7), 2007.

`update="em"` is the loop below. `update="fast"` solves the same equations in `compiled/mackay.py`.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sparsedash.linalg.arrays import Array, row_energy, total, trial_energy
from sparsedash.linalg.gaussian_posterior import posterior
from sparsedash.method import Style, factorisation
from sparsedash.model.problem import Problem
from sparsedash.params import B, Choice, Number
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.precision_prior import PrecisionPrior

A = Number(
    "a", "Prior shape a", 1e-6, "Shape of SBL's Gamma prior on each precision.", (0, 10), grid=(0, 0.25, 0.5, 1, 1.5, 2)
)
B_SUPPORT = Number(
    "b_support",
    "b on the assumed support",
    0.1,
    "Replaces b on the assumed support (4.20).",
    B.limits,
    log=True,
    grid=(1e-4, 1e-3, 0.01, 0.1, 1, 10),
)
UPDATE = Choice(
    "update",
    "SBL update",
    "fast",
    "Both have the same fixed points.",
    {"fast": "Fast", "em": "As listed (EM)"},
)
MOST_STEPS = 5000
_SETTLED = 0.0003
"""A step of μ this small, as a share of the posterior deviation, ends a run. EM creeps, so it must be tiny."""
_SETTLED_VARIANCE = 0.003
"""The same for Φ_ii, as a share of their sum. From α = 1, μ barely moves at first while they fall fast."""


@dataclass
class Beliefs(State):
    """`x` is μ, and `variance` is Φ_ii."""

    y: Array
    noise_var: Array
    alpha: Array
    b: Array
    learns_b: Array


def em(problem: Problem, prior: PrecisionPrior, tol: float | None, max_iter: int, alpha: Array | float = 1) -> Solution:
    """Algorithm 1, which is Algorithm 2 where `prior.learns_b`."""
    a, T = prior.a, problem.T

    def step(state: Beliefs) -> Array:
        mu, Phi, _, _ = posterior(problem.matrix, state.y, state.noise_var, 1 / state.alpha)
        state.alpha = (a + T) / (state.b + row_energy(mu) + T * Phi)
        state.b = np.where(state.learns_b, (prior.c + a) / (prior.d + state.alpha), state.b)

        done = settled(trial_energy(mu - state.x), mu, T * total(Phi), tol, _SETTLED)
        if tol is None:
            done &= total(np.abs(Phi - state.variance)) <= _SETTLED_VARIANCE * total(Phi)
        state.x, state.variance = mu, Phi
        return done

    ones = np.ones(prior.b.shape)
    start = Beliefs(problem.zeros(), ones, problem.Y, problem.noise_var, alpha * ones, prior.b, prior.learns_b)
    return iterate(problem, start, step, max_iter)


def run(
    problem: Problem,
    a: float,
    b: float,
    b_support: float,
    update: str,
    tol: float | None,
    max_iter: int | None,
    learn_b: bool = False,
) -> Solution:
    prior = PrecisionPrior.of(problem, a, b, b_support, learn_b)
    if update == "em":
        return em(problem, prior, tol, max_iter or MOST_STEPS)
    from sparsedash.solvers.compiled.mackay import fast_sbl

    return fast_sbl(problem, prior, tol, max_iter or MOST_STEPS)


SBL = Solver(
    key="sbl",
    label="SBL",
    summary="Algorithm 1: sparse Bayesian learning with the Gamma-Normal prior.",
    source="thesis 4.15–4.20",
    style=Style("vermilion", marker="circle"),
    compute=run,
    reads=(A, B, B_SUPPORT, UPDATE, TOL, MAX_ITER),
    told=("support",),
    bound="mbcrb",
    work=factorisation,
    has_kernel=True,
    takes_joint=True,
    operations=lambda p: p["N"] ** 2 * p["M"],
)
SBL_B = replace(
    SBL,
    key="sbl-b",
    label="SBL-b",
    summary="Algorithm 2: SBL that also learns b on the assumed support.",
    source="thesis 4.21–4.36",
    style=Style("brown", marker="diamond"),
    compute=partial(run, learn_b=True),
)
