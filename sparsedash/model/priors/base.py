"""What every prior offers, and what the priors with exactly L nonzeros share."""

from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.params import Parameter, Values


@dataclass(frozen=True)
class Signal:
    """Draws of x, as (trials, T, N), with the hidden variables behind them."""

    x: Array
    support: Array | None = None
    """(trials, L) indices, in the order in which they were drawn."""
    gamma: Array | None = None
    """(trials, 1, N) variances."""


@dataclass(frozen=True)
class Prior:
    """Its fields are settings, by name."""

    key: ClassVar[str]
    label: ClassVar[str]
    model: ClassVar[str]
    reads: ClassVar[tuple[Parameter, ...]] = ()
    """Settings of its own, beyond those of its model."""
    oracle: ClassVar[str | None] = None
    """The key of a bound that no estimator goes under."""
    oracle_is: ClassVar[str] = ""
    """Who reaches it, in a sentence."""
    has_oracle_estimate: ClassVar[bool] = False

    @classmethod
    def at(cls, settings: Values) -> Self:
        return cls(**{field.name: settings[field.name] for field in fields(cls)})

    def draw(self, seed: int, trials: range, T: int, N: int, is_complex: bool) -> Signal:
        """Each trial has its own random streams, so a draw does not depend on the block that it is in."""
        raise NotImplementedError

    def energy(self, N: int) -> float:
        """E‖x‖² of one snapshot."""
        raise NotImplementedError

    def oracle_estimate(self, signal: Signal, matrix: Matrix, Y: Array, noise_var: float) -> Array:
        """The posterior mean g of the oracle. For any solver, MSE = oracle's MSE + E‖x̂ − g‖², exactly."""
        raise NotImplementedError


@dataclass(frozen=True)
class Spikes(Prior):
    """Exactly L nonzeros, on a uniformly drawn support that the snapshots share."""

    model = "sparse"
    L: int

    def amplitudes(self, rng: Generator, shape: tuple[int, int], is_complex: bool) -> Array:
        """Independent nonzeros of unit mean power, as (T, L)."""
        raise NotImplementedError

    def scalar_mmse(self, noise_var: float, is_complex: bool) -> float | None:
        """The least MSE of one nonzero seen in Gaussian noise. Without it, the bound `oracle` declines."""
        return None

    def draw(self, seed: int, trials: range, T: int, N: int, is_complex: bool) -> Signal:
        x = np.zeros((len(trials), T, N), complex if is_complex else float)
        support = np.empty((len(trials), self.L), int)
        for row, trial in enumerate(trials):
            rng = stream(seed, Purpose.SIGNAL, trial)
            support[row] = rng.permutation(N)[: self.L]
            x[row][:, support[row]] = self.amplitudes(rng, (T, self.L), is_complex)
        return Signal(x, support)

    def energy(self, N: int) -> float:
        return float(self.L)
