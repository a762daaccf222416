"""What a solver receives. It never holds the truth."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array, positive_or, smallest, trial_energy
from sparsedash.linalg.matrix import Matrix

QUIETEST = 1e-12
"""The least noise assumed, relative to the power of y. Below it, double precision cannot factor C."""


def mean_power(Y: Array) -> Array:
    """Of one measurement in each trial, as (trials, 1, 1)."""
    return trial_energy(Y) / (Y.shape[1] * Y.shape[2])


def guessed_noise_var(Y: Array) -> Array:
    """Where learning the noise variance starts."""
    return 0.1 * positive_or(mean_power(Y), 1)


def floored(noise_var: Array, Y: Array, power_of_silence: float) -> Array:
    """Raised to QUIETEST of each trial's power, for which `power_of_silence` stands in where y is zero."""
    # No trial's power exceeds the energy of all, which is quicker to find.
    if smallest(noise_var) > QUIETEST * max(float(np.vdot(Y, Y).real), power_of_silence):
        return noise_var
    return np.maximum(noise_var, QUIETEST * positive_or(mean_power(Y), power_of_silence))


@dataclass(frozen=True)
class Hyperprior:
    """Each variance of x is InvGamma(ν/2, ν/(2λ)). `lam` is one number, or (trials, 1, N)."""

    nu: float
    lam: float | Array
    noise: tuple[float, float] | None = None
    """(c, d) of an InvGamma prior on the noise variance."""


@dataclass(frozen=True)
class Problem:
    """Independent trials that share A. Y is (trials, T, M), and the T snapshots of a trial share one support.

    `noise_var` is (trials, 1, 1). `L`, `support` (a (trials, 1, N) mask) and `prior` are side information, set only
    for solvers that declare them.
    """

    matrix: Matrix
    Y: Array
    noise_var: Array
    L: int | None = None
    support: Array | None = None
    prior: Hyperprior | None = None
    noise_known: bool = True
    """If not, `noise_var` is only where learning it starts."""
    scale_known: bool = True
    """Whether the nonzeros truly have unit variance, as in a sweep, or are only scaled to be near that."""
    nonnegative: bool = False
    """Whether x is known to be real and not negative. A and Y are then real."""
    keep_history: bool = False
    progress: Callable[[str, float], None] | None = None
    """A long run calls it with the name of its stage, and the share of that stage which is done."""

    @property
    def T(self) -> int:
        return self.Y.shape[1]

    def only(self, trials: Array) -> Self:
        """Some of the trials, by index or by mask."""
        support, prior = None if self.support is None else self.support[trials], self.prior
        if prior and isinstance(prior.lam, np.ndarray):
            prior = replace(prior, lam=prior.lam[trials])
        return replace(self, Y=self.Y[trials], noise_var=self.noise_var[trials], support=support, prior=prior)

    def progress_of_part(self, part: int, parts: int) -> Callable[[str, float], None] | None:
        """For one of several equal parts of a run, counted from 0."""
        whole = self.progress
        return whole and (lambda stage, share: whole(stage, (part + share) / parts))

    def mean_power(self) -> Array:
        return mean_power(self.Y)

    def without_noise_var(self) -> Self:
        """The same data, with the noise variance replaced by a guess from y alone."""
        return replace(self, noise_var=guessed_noise_var(self.Y), noise_known=False)

    def zeros(self) -> Array:
        """An estimate of zero for every trial, as (trials, T, N)."""
        return np.zeros((*self.Y.shape[:-1], self.matrix.N), self.Y.dtype)
