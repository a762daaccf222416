"""Expectation maximisation, inside message passing, of the Bernoulli-Gaussian prior and the noise variance."""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.model.priors.denoisers import spike_and_slab
from sparsedash.model.problem import QUIETEST
from sparsedash.solvers.base import Solution
from sparsedash.solvers.rows import Problem

_FIRST_LOAD, _HEAVIEST_LOAD = 0.2, 0.75
"""Nonzeros per measurement. With as many nonzeros as measurements, a fit would explain all the noise away."""
_NOISE_SETTLED = 0.01


class Learner:
    """The rate, slab variance and noise of each trial, as (trials, 1). What the problem gives stays fixed.

    `rows` names the trials still running. Joint snapshots share all three.
    """

    def __init__(self, problem: Problem) -> None:
        matrix, x = problem.matrix, problem.blank()
        self.problem, self.noise_var = problem, problem.noise_var.copy()
        power = self._pooled(problem.mean_power())
        power = np.where(power > 0, power, 1)
        self.noise_range = QUIETEST * power, power
        self.rate_range = 0.5 / matrix.N, min(_HEAVIEST_LOAD * matrix.M / matrix.N, 1 - 0.5 / matrix.N)
        rate = problem.L / matrix.N if problem.L else min(_FIRST_LOAD * matrix.M / matrix.N, 0.5)
        self.rate = np.full(power.shape, rate)
        self.slab = np.maximum(power - self.noise_var, 0.1 * power) * matrix.M / (matrix.total_power * rate)
        self.active, self.r, self.t = np.zeros(x.shape), x, np.ones(x.shape)

    def _pooled(self, values: Array) -> Array:
        return np.full_like(values, values.mean()) if self.problem.joint else values

    def _mean(self, values: Array) -> Array:
        return self._pooled(values.mean(axis=1, keepdims=True))

    def denoise(self, r: Array, t: Array, rows: Array) -> tuple[Array, Array]:
        """The posterior mean and variance under the present prior, which then takes one EM step."""
        slab, matrix = self.slab[rows], self.problem.matrix
        mean, variance, active = spike_and_slab(r / np.sqrt(slab), t / slab, self.rate[rows], self.problem.joint)
        mean, variance, share = mean * np.sqrt(slab), variance * slab, self._mean(active)
        # A slab narrower than the noise could not be told from it, and would take its place.
        narrowest = self.noise_var[rows] / matrix.mean_column_energy
        self.slab[rows] = np.fmax(self._mean(abs2(mean) + variance) / share, narrowest)
        if self.problem.L is None:
            self.rate[rows] = np.clip(share, *self.rate_range)
        self.active[rows], self.r[rows], self.t[rows] = active, r, t
        return mean, variance

    def revise_noise(self, misfit: Array, free: Array, damping: Array, rows: Array) -> tuple[Array, Array]:
        """The next noise variance, and whether it has settled.

        The squared residual over the degrees of freedom that the fit leaves has EM's fixed point, and nears it sooner.
        """
        old = self.noise_var[rows]
        if self.problem.noise_known:
            return old, np.ones(old.shape, bool)
        least, most = (limit[rows] for limit in self.noise_range)
        ratio = np.clip(self._pooled(misfit) / self._pooled(free), least, most) / old
        self.noise_var[rows] = old * ratio ** self._pooled(damping)
        return self.noise_var[rows], np.abs(ratio - 1) < _NOISE_SETTLED

    def report(self, solution: Solution) -> Solution:
        return replace(
            solution,
            noise_var=self.noise_var,
            support_probability=self.active,
            extrinsic_mean=self.r,
            extrinsic_var=self.t,
        )
