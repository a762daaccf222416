"""The GAMP recursion (4.40–4.51) for any entrywise denoiser, with adaptive damping."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, energy, total
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.iteration import State, iterate, settled
from sparsedash.solvers.learning import Learner
from sparsedash.solvers.rows import Problem

Denoiser = Callable[[Array, Array, Array], tuple[Array, Array]]
"""(r, t, rows of the batch) -> posterior mean and variance of x, given r = x + noise of variance t."""

_BOLDEST, _MOST_CAUTIOUS = 0.9, 0.1


@dataclass(frozen=True)
class Pace:
    """How a run is damped. The defaults suit a smooth denoiser."""

    retreat: float = 0.85
    """The factor on the damping after a step that grew."""
    lag: float = 1.0
    """The share of the damping by which s moves."""


@dataclass
class Messages(State):
    rows: Array
    y: Array
    noise_var: Array
    s: Array
    v_p: Array
    weight: Array
    x_damped: Array
    moved: Array
    error: Array
    damping: Array


def adapt_damping(damping: Array, step_grew: Array, retreat: float = Pace.retreat) -> Array:
    revised = np.where(step_grew, retreat * damping, 1.02 * damping)
    return np.maximum(np.minimum(revised, _BOLDEST), _MOST_CAUTIOUS)


def steady(error: Array, previous: Array, accuracy: Array) -> Array:
    """Whether the total variance has settled. The mean can pause while that is still falling."""
    return np.abs(error - previous) <= accuracy * error


def reject_misfits(problem: Problem, solution: Solution) -> Solution:
    """A run can also blow up without overflowing: its fit is then far worse than that of x = 0."""
    with np.errstate(over="ignore", invalid="ignore"):
        misfit = energy(problem.Y - problem.matrix.forward(solution.x.astype(problem.Y.dtype, copy=False)))
    failed = ~(misfit <= 2 * energy(problem.Y) + problem.matrix.M * problem.noise_var)[:, 0]
    solution.reject(failed | (solution.status == Status.DIVERGED) | (problem.joint and failed.any()))
    return solution


def pass_messages(
    problem: Problem,
    denoise: Denoiser,
    prior_var: Array,
    tol: float | None,
    accuracy: float,
    max_iter: int,
    learner: Learner | None = None,
    pace: Pace = Pace(),
) -> Solution:
    """From x = 0 with variance `prior_var`, repeat, where A2 = |A|²:

        v_p = A2·v;  w = 1/(v_p + σ²);  s = w·(y − Ax + v_p·s);  t = 1/(A2ᵀw);  r = x + t·Aᴴs

    and denoise r. v_p, w, s and the x in r move only part of the way to their new values, and a smaller
    part in a trial whose steps have stopped shrinking. The fixed points are those of the plain recursion.
    A `learner` revises σ² after each step.
    """
    matrix = problem.matrix

    def step(state: Messages) -> Array:
        damping = state.damping
        state.v_p += damping * (matrix.forward_power(state.variance) - state.v_p)
        weight = 1 / (state.v_p + state.noise_var)
        gap = state.y - matrix.forward(state.x) - state.noise_var * state.s
        state.s += (pace.lag * damping * weight) * gap
        state.weight += damping * (weight - state.weight)
        state.x_damped += damping * (state.x - state.x_damped)
        t = 1 / matrix.adjoint_power(state.weight)
        mean, variance = denoise(state.x_damped + t * matrix.adjoint(state.s), t, state.rows)

        moved, error = energy(mean - state.x_damped), total(variance)
        state.damping = adapt_damping(damping, moved > state.moved, pace.retreat)
        done = steady(error, state.error, accuracy * damping) & settled(moved, mean, error, tol, accuracy)
        if learner:
            # The residual of the fit is σ²s, and each measurement keeps σ²w of its degree of freedom.
            misfit, free = state.noise_var * energy(state.s), matrix.M * state.weight.mean(axis=1, keepdims=True)
            state.noise_var, quiet = learner.revise_noise(misfit, free, damping, state.rows)
            # As a learned noise falls, x can stall far from a fixed point, where the gap would be zero.
            done &= quiet & (energy(gap) <= matrix.M * state.noise_var)
        state.x, state.variance, state.moved, state.error = mean, variance, moved, error
        return done

    x = problem.blank()
    real = x.real.dtype
    variance = np.full(x.shape, prior_var, real)
    v_p = matrix.forward_power(variance)
    start = Messages(
        x=x,
        variance=variance,
        rows=np.arange(len(x)),
        y=problem.Y,
        noise_var=problem.noise_var,
        s=np.zeros_like(problem.Y),
        v_p=v_p,
        weight=1 / (v_p + problem.noise_var),
        x_damped=x.copy(),
        moved=np.full((len(x), 1), np.inf, real),
        error=total(variance),
        damping=np.full((len(x), 1), _BOLDEST, real),
    )
    solution = iterate(problem, start, step, max_iter)
    return reject_misfits(problem, learner.report(solution) if learner else solution)
