"""A Gibbs sampler over the variances γ of a compressible x, and over the noise variance ξ if that is random.

A sweep draws x | γ, ξ, y, which is Gaussian, and then γ | x and ξ | x, y. Here g = ΓAᵀC⁻¹y, with C = ξI + AΓAᵀ.

For τ > 2 the prior is no mixture of Gaussians. Then γ is drawn as if x were Student-t, so that x | γ, ξ, y is that
Gaussian times the ratio of the two priors. Slice steps keep this law, and g is x itself.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.linalg import lapack

from sparsedash.chains.walk import Walk, averages
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.priors.mixing import variances_given

_WITHIN_EVERY = 8
"""Sweeps from one posterior variance to the next. It costs more than a sweep, and moves little."""
_SLICE_STEPS = 4
"""In one sweep, where they share a factorisation."""


class _Gaussian:
    """The posterior of x with γ and ξ known. It factors the smaller of ξI + SSᵀ and ξI + SᵀS, where S = A√Γ."""

    def __init__(self, matrix: Matrix, gamma: Array, noise_var: float) -> None:
        self.deviation, self.noise_var, self.is_wide = np.sqrt(gamma), noise_var, matrix.M < matrix.N
        self.S = S = matrix.A * self.deviation
        system = S @ S.T if self.is_wide else S.T @ S
        system.flat[:: len(system) + 1] += noise_var
        self.root, failed = lapack.dpotrf(system.T, lower=1, overwrite_a=1)
        if failed:
            raise ValueError("the noise variance is too small beside the signal for double precision")

    def _solve(self, columns: Array) -> Array:
        return np.asarray(lapack.dpotrs(self.root, columns, lower=1)[0])

    def mean(self, Y: Array) -> Array:
        return self.deviation * (self._solve(Y.T).T @ self.S if self.is_wide else self._solve((Y @ self.S).T).T)

    def variance(self) -> Array:
        if self.is_wide:
            return np.asarray(self.deviation**2 * (1 - (self.S * self._solve(self.S)).sum(axis=0)))
        return np.asarray(self.deviation**2 * self.noise_var * self._solve(np.eye(len(self.root))).diagonal())

    def error(self, rng: Generator, T: int) -> Array:
        """A draw of x less its mean: the error on a made-up problem, whose law does not depend on y."""
        unit, noise = (rng.standard_normal((T, size)) for size in self.S.shape[::-1])
        return np.asarray(self.deviation * unit - self.mean(unit @ self.S.T + self.noise_var**0.5 * noise))


def _log_ratio(x: Array, prior: Compressible, student_lam: float) -> float:
    """Of the prior's density to the Student-t's, up to a constant."""
    (nu, lam), tau = prior.tails(), prior.tau
    return (nu + 1) * float((np.log1p(student_lam / nu * x * x) / 2 - np.log1p(lam / nu * abs(x) ** tau) / tau).sum())


def _slice_step(rng: Generator, x: Array, mean: Array, error: Array, log_weight: Callable[[Array], float]) -> Array:
    """Elliptical slice sampling (Murray, Adams and MacKay, 2010), for a Gaussian times a weight."""
    level, angle = log_weight(x) - rng.standard_exponential(), 2 * math.pi * rng.random()
    left, right = angle - 2 * math.pi, angle
    while log_weight(tried := x + (math.cos(angle) - 1) * (x - mean) + math.sin(angle) * error) < level:
        left, right = (angle, right) if angle < 0 else (left, angle)
        angle = left + (right - left) * rng.random()
    return tried


def walk_variances(
    matrix: Matrix,
    Y: Array,
    noise_var: Array,
    start: Array,
    sweeps: int,
    streams: Sequence[Generator],
    prior: Compressible,
    noise_prior: tuple[float, float] | None = None,
) -> Walk:
    """An even number of sweeps from the x in `start`."""
    is_mixture, T = prior.tau <= 2, Y.shape[1]
    nu, lam, tau = (*prior.tails(), prior.tau) if is_mixture else (*prior.nearest_student(), 2)
    log_ratio = partial(_log_ratio, prior=prior, student_lam=lam)
    summaries, within, end = [], np.zeros((len(Y), 1, matrix.N)), np.empty_like(start)
    for trial, (y, x, variance, rng) in enumerate(zip(Y, start, noise_var.ravel(), streams, strict=True)):
        g = np.empty((sweeps, *x.shape))
        for sweep in range(sweeps):
            if noise_prior:
                c, d = noise_prior
                variance = (d + np.square(y - matrix.forward(x)).sum() / 2) / rng.standard_gamma(c + y.size / 2)
            posterior = _Gaussian(matrix, variances_given(rng, x, nu, lam, tau), variance)
            mean = posterior.mean(y)
            if not is_mixture:
                g[sweep] = x
                for error in posterior.error(rng, _SLICE_STEPS):
                    x = _slice_step(rng, x, mean, error, log_ratio)
                continue
            if sweep % _WITHIN_EVERY == 0:
                within[trial] += posterior.variance() / math.ceil(sweeps / _WITHIN_EVERY)
            g[sweep], x = mean, mean + posterior.error(rng, T)
        end[trial] = x
        summaries.append(averages(g))
    first, second, spread = np.stack(summaries, axis=1)
    return Walk((first, second), spread, within, end)
