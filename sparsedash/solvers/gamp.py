"""Generalised approximate message passing (GAMP), for y = Ax + w with Gaussian noise of variance σ².

Rangan, "Generalized approximate message passing for estimation with random linear mixing", ISIT 2011, Algorithm 1;
thesis 4.40–4.51. From x = 0, s = 0 and τx = the prior's variance, with |A|² taken entry by entry, repeat

    output, linear      τp = |A|²·τx           p = Ax − τp·s        (−τp·s is the Onsager term)
    output, nonlinear   τs = 1/(τp + σ²)       s = τs·(y − p)
    input, linear       τr = 1/(|A|²ᵀ·τs)      r = x + τr·Aᴴs
    input, nonlinear    τx = Var[x | r]        x = E[x | r]         (the denoiser, for r = x + noise of variance τr)

The Onsager term takes out of Ax the echo of the last s, so that r is x plus Gaussian noise if A is large with
independent entries. The data are real or complex. Snapshots run side by side and meet only in the denoiser, as in Kim,
Chang, Jung, Baron and Ye, "Belief propagation for joint sparse recovery" (2011).

Unlike in print, τp, τs, s and the x in r are damped, after Vila, Schniter, Rangan, Krzakala and Zdeborová, "Adaptive
damping and mean removal for the generalized approximate message passing algorithm", ICASSP 2015. Here β falls when a
step grows. The fixed points are those of the equations above.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.pooled_gamp import pooled_in_float32
from sparsedash.solvers.accelerated.single_precision import float32_pays
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.damping import ACCURACY, LARGEST_BETA, adapted, at_rest, reject_misfits, trial_total
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.spike_and_slab import LearnedPrior, assumed_prior

Denoiser = Callable[[Array, Array, Array], tuple[Array, Array]]
"""(r, τr, the numbers of the trials still running) -> E[x | r] and Var[x | r], both (trials, T, N)."""

MOST_STEPS = 300
_MOST_STEPS_LEARNING = 500


@dataclass
class Messages(State):
    trials: Array
    y: Array
    noise_var: Array
    tau_p: Array
    s: Array
    tau_s: Array
    x_damped: Array
    r: Array
    tau_r: Array
    beta: Array
    moved: Array
    error: Array

    def learned(self) -> dict[str, Array]:
        return {"extrinsic_mean": self.r, "extrinsic_var": self.tau_r}


def gamp(
    problem: Problem,
    denoise: Denoiser,
    prior_var: Array | float,
    tol: float | None,
    max_iter: int | Array,
    *,
    learner: LearnedPrior | None = None,
    x: Array | None = None,
) -> Solution:
    """The recursion, in the precision of Y. A `learner` revises σ² after each step.

    To carry on from near a fixed point, give its `x`, and its variance as `prior_var`.
    """
    A = problem.matrix

    def step(m: Messages) -> Array:
        beta = m.beta
        m.tau_p += beta * (A.forward_power(m.variance) - m.tau_p)
        onsager = m.tau_p * m.s
        p = A.forward(m.x) - onsager

        tau_s = 1 / (m.tau_p + m.noise_var)
        s_change = tau_s * (m.y - p) - m.s
        m.s += beta * s_change
        m.tau_s += beta * (tau_s - m.tau_s)

        m.x_damped += beta * (m.x - m.x_damped)
        m.tau_r = 1 / A.adjoint_power(m.tau_s)
        m.r = m.x_damped + m.tau_r * A.adjoint(m.s)

        m.x, m.variance = denoise(m.r, m.tau_r, m.trials)

        moved, error = trial_energy(m.x - m.x_damped), trial_total(m.variance)
        done = at_rest(moved, error, m.error, beta)
        if learner:
            # The residual of the fit is σ²s, and each measurement keeps σ²τs of its degree of freedom.
            size = m.y[0].size
            misfit, free = m.noise_var * trial_energy(m.s), size / m.tau_s[0].size * trial_total(m.tau_s)
            m.noise_var, noise_settled = learner.revise_noise(misfit, free, beta, m.trials)
            # As a learned noise falls, x can stall while s is still far from its fixed point.
            done &= noise_settled & (trial_energy(s_change / tau_s) <= size * m.noise_var)
        m.beta, m.moved, m.error = adapted(beta, moved > m.moved), moved, error
        return done if tol is None else settled(moved, m.x, error, tol, ACCURACY)

    solution = iterate(problem, _first_messages(problem, prior_var, x), step, max_iter)
    return reject_misfits(problem, solution)


def _first_messages(problem: Problem, prior_var: Array | float, x: Array | None) -> Messages:
    A, Y, real = problem.matrix, problem.Y, problem.Y.real.dtype
    s = np.zeros_like(Y) if x is None else (Y - A.forward(x)) / problem.noise_var
    x = problem.zeros() if x is None else x
    tau_x = np.full(x.shape, prior_var, real)
    tau_p = A.forward_power(tau_x)
    tau_s = 1 / (tau_p + problem.noise_var)
    return Messages(
        x=x,
        variance=tau_x,
        trials=np.arange(len(x)),
        y=Y,
        noise_var=problem.noise_var,
        tau_p=tau_p,
        s=s,
        tau_s=tau_s,
        x_damped=x.copy(),
        r=x,
        tau_r=1 / A.adjoint_power(tau_s),
        beta=np.full((len(x), 1, 1), LARGEST_BETA, real),
        moved=np.full((len(x), 1, 1), np.inf, real),
        error=trial_total(tau_x),
    )


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """With the Bernoulli-Gaussian prior: the thesis's correctly specified solver."""
    prior = assumed_prior(problem)
    if isinstance(prior, LearnedPrior):
        solution = gamp(problem, prior.denoise, prior.variance, tol, max_iter or _MOST_STEPS_LEARNING, learner=prior)
    elif float32_pays(problem):
        solution = pooled_in_float32(gamp, problem, prior, tol, max_iter or MOST_STEPS)
    else:
        solution = gamp(problem, prior.denoise, prior.variance, tol, max_iter or MOST_STEPS)
    return prior.report(solution)


GAMP = Solver(
    key="gamp",
    label="GAMP",
    summary="Message passing with the true Bernoulli-Gaussian prior. It is told L and the noise variance.",
    source="thesis 4.40–4.51",
    style=Style("blue", marker="square"),
    compute=run,
    reads=(TOL, MAX_ITER),
    told=("L",),
    learns=True,
    takes_joint=True,
    takes_operator=True,
    operations=lambda p: p["N"] * p["M"],
)
