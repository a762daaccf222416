"""The hundreds of steps that define EM-SBL and VB-SBL, covered in a few dozen strides along the same path."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.evidence import EStep, Evidence, Statistics, maximise_evidence, noise_statistics

_GROWTH, _GROWTH_WITH_PRIOR, _GROWTH_LEARNING_NOISE = 0.25, 0.45, 0.08
"""A stride covers this share of the EM steps behind it, since EM slows in proportion to them.

A prior of finite power makes the end point matter more than the path. γ and a learned ξ swing against each other in
long strides.
"""


def stride(value: Array, trend: Array, statistics: Statistics, steps: float) -> Array:
    """About `steps` EM steps on a variance, and exactly one if that is 1.

    Under EM a rising variance grows linearly, and so does the precision of a fading one. Each step also undoes some of
    the drift: all of it if every sample is seen, and otherwise about the square of the seen share, of which a
    stride feels half on average. That shortens the stride. The factor `trend`, by which the last stride changed the
    variance, stands in for the part cut off.
    """
    _, seen, unseen = statistics
    ratio = np.where(value > 0, statistics.em_update(value) / value, 1)
    share = seen / (seen + unseen)
    stiffness = (steps - 1) * share**2 * (1 + share) / 2
    reach = steps / (1 + stiffness)
    change = np.where(ratio > 1, 1 + reach * (ratio - 1), 1 / (1 + reach * (1 / ratio - 1)))
    return np.asarray(value * change * trend ** (stiffness / (1 + stiffness)))


def _lengths(problem: Problem, steps: int) -> list[float]:
    """The EM steps in each stride. Only the last depends on how many there are in all."""
    finite_power = problem.prior is not None and problem.prior.nu > 2
    growth = (_GROWTH_WITH_PRIOR if finite_power else _GROWTH) if problem.noise_known else _GROWTH_LEARNING_NOISE
    ends = [0]
    while ends[-1] < steps:
        ends.append(min(ends[-1] + max(round(growth * ends[-1]), 1), steps))
    return list(np.diff(ends))


def in_strides(
    problem: Problem,
    e_step: EStep,
    gamma_statistics: Callable[[Problem, Evidence], Statistics],
    steps: int,
    tol: float | None,
    cut_short: bool,
) -> Solution:
    lengths = _lengths(problem, steps)
    remaining = iter(lengths)
    gamma_trend, noise_trend = np.ones((len(problem.Y), 1, problem.matrix.N)), np.ones(problem.noise_var.shape)

    def update(state: Evidence) -> tuple[Array, Array, float]:
        length, statistics, trend = next(remaining), gamma_statistics(problem, state), gamma_trend[state.trials]
        if problem.prior:
            # A prior gives γ a resting point within reach, and a trend that has passed it would ring around it.
            trend = np.where((trend > 1) == (statistics.power > statistics.seen * state.gamma), trend, 1)
        gamma, xi = stride(state.gamma, trend, statistics, length), state.noise_var
        gamma_trend[state.trials] = np.where(state.gamma > 0, gamma / state.gamma, 1)
        if not problem.noise_known:
            xi = stride(xi, noise_trend[state.trials], noise_statistics(problem, state), length)
            noise_trend[state.trials] = xi / state.noise_var
        return gamma, xi, length

    return replace(maximise_evidence(problem, e_step, update, len(lengths), tol, cut_short), route="strides")
