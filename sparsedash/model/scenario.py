"""A scenario says how problems are made: Y = AX + W, with a source of A, a prior on X, noise, and T snapshots."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.model.matrices import MatrixSource, source_at
from sparsedash.model.noise import Noise
from sparsedash.model.priors import prior_kind
from sparsedash.model.priors.base import Prior, Signal, Spikes
from sparsedash.params import Values


@dataclass(frozen=True)
class Truth:
    """Some trials on one matrix. Solvers never see this, only the Problem that is posed from it."""

    trials: range
    signal: Signal
    noise_var: Array
    """(trials, 1, 1)."""
    Y: Array
    """(trials, T, M)."""

    @property
    def x(self) -> Array:
        return self.signal.x


@dataclass(frozen=True)
class Scenario:
    source: MatrixSource
    prior: Prior
    noise: Noise
    T: int = 1
    seed: int = 0
    matrix_number: int = 0
    """Which of the source's matrices `matrix` is."""

    @classmethod
    def at(cls, settings: Values) -> Self:
        prior = prior_kind(settings).at(settings)
        noise = Noise.at(settings, prior.energy(settings["N"]))
        return cls(source_at(settings), prior, noise, settings["T"], settings["seed"])

    @property
    def M(self) -> int:
        return self.source.M

    @property
    def N(self) -> int:
        return self.source.N

    @property
    def is_complex(self) -> bool:
        return self.source.is_complex

    @property
    def L(self) -> int | None:
        """The number of nonzeros, if x is exactly sparse."""
        return self.prior.L if isinstance(self.prior, Spikes) else None

    @property
    def matrix(self) -> Matrix:
        return self.source.matrix(self.matrix_number)

    def on_matrix(self, number: int) -> Self:
        return replace(self, matrix_number=number)

    def draw(self, trials: range) -> Truth:
        """Every solver and SNR sees the same x and the same unit noise, so comparisons are paired."""
        signal, unit_noise = _unit_draws(self.prior, self.seed, trials, self.T, self.M, self.N, self.is_complex)
        noise_var = self.noise.draw_variances(self.seed, trials)
        return Truth(trials, signal, noise_var, self.matrix.forward(signal.x) + np.sqrt(noise_var) * unit_noise)


@lru_cache(maxsize=4)
def _unit_draws(
    prior: Prior, seed: int, trials: range, T: int, M: int, N: int, is_complex: bool
) -> tuple[Signal, Array]:
    noise = [gaussian(stream(seed, Purpose.NOISE, trial), (T, M), is_complex) for trial in trials]
    return prior.draw(seed, trials, T, N, is_complex), np.array(noise)
