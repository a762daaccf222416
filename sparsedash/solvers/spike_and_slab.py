"""The Bernoulli-Gaussian prior that GAMP, VAMP and EP assume, given or learned.

Learning is by expectation maximisation inside the iteration, after Vila and Schniter, "Expectation-maximization
Gaussian-mixture approximate message passing", IEEE Trans. Signal Processing 61 (2013). With π_i the posterior
probability that entry i is nonzero, each step sets

    rate = mean π_i        slab variance = mean E|x_i|² / mean π_i
"""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array, positive_or
from sparsedash.linalg.per_trial import PerTrial, clipped, energy_of, per_trial, places, sum_of
from sparsedash.model.priors.denoisers import spike_and_slab
from sparsedash.model.problem import QUIETEST, Problem
from sparsedash.solvers.base import Solution, Status

_FIRST_LOAD, _HEAVIEST_LOAD = 0.2, 0.75
"""Nonzeros per measurement. With as many nonzeros as measurements, a fit would explain all the noise away."""
_LEAST_SIGNAL = 0.1
"""The share of y's power that the first slab explains, however strong the noise is said to be."""
_NOISE_SETTLED = 0.01
"""Relative change."""


class KnownPrior:
    """A share L/N of the entries are nonzero, with unit variance."""

    def __init__(self, problem: Problem) -> None:
        assert problem.L is not None
        self.rate = problem.L / problem.matrix.N
        self.variance = np.full(problem.noise_var.shape, self.rate)

    def denoise(self, r: Array, tau: Array, trials: Array) -> tuple[Array, Array]:
        return spike_and_slab(r, tau, self.rate, joint=r.shape[1] > 1)[:2]

    def report(self, solution: Solution) -> Solution:
        assert solution.extrinsic_mean is not None and solution.extrinsic_var is not None
        with np.errstate(all="ignore"):
            active = spike_and_slab(solution.extrinsic_mean, solution.extrinsic_var, self.rate, joint=True)[2]
        active[solution.status == Status.DIVERGED] = 0
        return replace(solution, support_probability=active)


class LearnedPrior:
    """The rate, slab variance and noise of each trial, as (trials, 1, 1). What the problem gives stays fixed.

    `trials` names those still running.
    """

    def __init__(self, problem: Problem) -> None:
        matrix, power = problem.matrix, positive_or(problem.mean_power(), 1)
        self.problem, self.noise_var = problem, problem.noise_var.copy()
        self.power, self.column_energy = power, matrix.mean_column_energy
        self.rate_range = 0.5 / matrix.N, min(_HEAVIEST_LOAD * matrix.M / matrix.N, 1 - 0.5 / matrix.N)
        rate = problem.L / matrix.N if problem.L else min(_FIRST_LOAD * matrix.M / matrix.N, 0.5)
        self.rate = np.full(power.shape, rate)
        self.variance = np.maximum(power - self.noise_var, _LEAST_SIGNAL * power) * matrix.M / matrix.total_power
        self.slab = self.variance / rate
        self.active = np.zeros((len(power), 1, matrix.N))

    def denoise(self, r: Array, tau: Array, trials: Array) -> tuple[Array, Array]:
        """The posterior mean and variance under the present prior, which then takes one EM step."""
        at, (_, T, N) = places(trials), r.shape
        slab = self.slab[at]
        unit = np.sqrt(slab)
        mean, variance, active = spike_and_slab(r / unit, tau / slab, self.rate[at], T > 1)
        mean, variance, nonzeros = mean * unit, variance * slab, sum_of(active)
        # A slab narrower than the noise could not be told from it, and would take its place.
        narrowest = self.noise_var[at] / self.column_energy
        self.slab[at] = np.fmax((energy_of(mean) + sum_of(variance)) / (T * nonzeros), narrowest)
        if self.problem.L is None:
            self.rate[at] = clipped(nonzeros / N, *self.rate_range)
        self.active[trials] = active
        return mean, variance

    def revise_noise(self, misfit: PerTrial, free: PerTrial, beta: PerTrial, trials: Array) -> tuple[Array, PerTrial]:
        """The next noise variance, damped by β, and whether it has settled.

        The squared residual over the degrees of freedom that the fit leaves has EM's fixed point, and nears it sooner.
        """
        if self.problem.noise_known:
            return self.noise_var[trials], np.True_
        at = places(trials)
        old, power = self.noise_var[at], self.power[at]
        ratio = clipped(per_trial(misfit / free), QUIETEST * power, power) / old
        self.noise_var[at] = old * ratio ** per_trial(beta)
        return self.noise_var.take(trials, axis=0), abs(ratio - 1) < _NOISE_SETTLED

    def report(self, solution: Solution) -> Solution:
        solution.noise_var, solution.support_probability = self.noise_var, self.active
        solution.reject(solution.status == Status.DIVERGED)
        return solution


AssumedPrior = KnownPrior | LearnedPrior


def is_given(problem: Problem) -> bool:
    """Whether there is nothing to learn."""
    return problem.L is not None and problem.noise_known


def assumed_prior(problem: Problem) -> AssumedPrior:
    return KnownPrior(problem) if is_given(problem) else LearnedPrior(problem)
