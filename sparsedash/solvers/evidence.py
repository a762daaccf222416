"""What EM-SBL, VB-SBL and ARD share: their start, their E-step, their update of the noise, and their stop.

All three look for the variances γ, and the noise variance ξ, that make Y most probable, where each snapshot is
y_t ~ N(0, C) with C = ξI + A·diag(γ)·Aᴴ. They start from γ_i = ‖Y‖²/(T‖A‖²), and return μ at the final γ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sparsedash.linalg.arrays import Array, total, trial_energy
from sparsedash.linalg.gaussian_posterior import posterior
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.iteration import State, iterate

_TOLERANCE = 1e-4
_NOISE_FLOOR = 1e-11
"""The least learned noise, relative to its start. Data without noise would drive it on until C is singular."""


@dataclass
class Evidence(State):
    """`x` is μ and `variance` is Φ_ii, at these γ and ξ."""

    trials: Array
    """The numbers of those still running."""
    y: Array
    gamma: Array
    noise_var: Array
    S: Array
    """a_iᴴC⁻¹a_i."""

    def learned(self) -> dict[str, Array]:
        return {"gamma": self.gamma, "noise_var": self.noise_var}


class Statistics(NamedTuple):
    """What an M-step knows of a variance. The data and the prior determine `seen` samples, whose energy is `power`.

    The E-step fills in the `unseen` rest from the old variance.
    """

    power: Array
    seen: Array
    unseen: Array

    def em_update(self, old: Array) -> Array:
        return (self.power + self.unseen * old) / (self.seen + self.unseen)


Update = Callable[[Evidence], tuple[Array, Array, float]]
"""Gives the new γ and ξ, and the number of steps that the change stands for."""
EStep = Callable[[Array, Array, Array], tuple[Array, Array, Array]]
"""(the numbers of the trials still running, ξ, γ) -> μ, Φ_ii and S."""


def exact_e_step(problem: Problem) -> EStep:
    return lambda trials, noise_var, gamma: posterior(problem.matrix, problem.Y[trials], noise_var, gamma)[:3]


def prior_weight(problem: Problem) -> float:
    """The priors are stated for real samples. A complex sample counts as two, which halves a prior's share."""
    return 0.5 if problem.matrix.is_complex else 1


def noise_statistics(problem: Problem, state: Evidence) -> Statistics:
    """Of ξ ← (R + 2d)/(MT + 2c + 2), or R/(MT) with no prior, where R = Σ_t‖y_t − Aμ_t‖² + Tξ·Σ_iγ_iS_i."""
    misfit = trial_energy(state.y - problem.matrix.forward(state.x))
    fitted = problem.T * total(state.gamma * state.S)
    free = np.maximum(problem.T * problem.matrix.M - fitted, 0)
    if problem.prior and problem.prior.noise:
        (c, d), weight = problem.prior.noise, prior_weight(problem)
        misfit, free = misfit + weight * 2 * d, free + weight * (2 * c + 2)
    return Statistics(misfit, free, fitted)


def maximise_evidence(
    problem: Problem, e_step: EStep, update: Update, updates: int, tol: float | None, cut_short: bool
) -> Solution:
    """Take `updates`, or stop once no γ_i, nor ξ, changes by `tol` of itself in a step.

    That number is part of the estimator's definition, so reaching it counts as converged, unless it was `cut_short`.
    """
    matrix, noise_floor = problem.matrix, _NOISE_FLOOR * problem.noise_var

    def step(state: Evidence) -> Array:
        gamma, noise_var, steps = update(state)
        noise_var = np.maximum(noise_var, noise_floor[state.trials])
        allowed = steps * (_TOLERANCE if tol is None else tol)
        done = (np.abs(gamma - state.gamma) <= allowed * state.gamma).all(axis=2, keepdims=True)
        done &= np.abs(noise_var - state.noise_var) <= allowed * state.noise_var
        state.gamma, state.noise_var = gamma, noise_var
        state.x, state.variance, state.S = e_step(state.trials, noise_var, gamma)
        return np.asarray(done)

    gamma = problem.mean_power() * np.full(matrix.N, matrix.M / matrix.total_power)
    trials = np.arange(len(gamma))
    mu, Phi, S = e_step(trials, problem.noise_var, gamma)
    start = Evidence(mu, Phi, trials, problem.Y, gamma, problem.noise_var, S)
    solution = iterate(problem, start, step, updates)
    if not cut_short:
        solution.status[solution.status == Status.ITERATION_LIMIT] = Status.CONVERGED
    return solution
