"""The laws of the nonzeros in the sparse model. Each has unit mean power."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sparsedash.linalg.arrays import Array, blocks
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import gaussian
from sparsedash.model.priors.base import Signal, Spikes
from sparsedash.model.priors.scalar_mmse import log_uniform_mmse
from sparsedash.params import Number

RANGE_DB = Number(
    "range_db",
    "Amplitude range",
    20.0,
    "Largest spread amplitude over the smallest.",
    (0, 120),
    (0, 60),
    unit="dB",
    only_with=("amplitudes", "spread"),
)
_SCALAR_ORACLE = "oracle", "an oracle who knows the support and every other entry"


@dataclass(frozen=True)
class GaussianSpikes(Spikes):
    """The thesis's prior."""

    key, label = "gaussian", "Gaussian"
    oracle, oracle_is, has_oracle_estimate = "genie", "a genie who knows the support", True

    def amplitudes(self, rng: Generator, shape: tuple[int, int], is_complex: bool) -> Array:
        return gaussian(rng, shape, is_complex)

    def scalar_mmse(self, noise_var: float, is_complex: bool) -> float:
        return 1 / (1 + 1 / noise_var)

    def oracle_estimate(self, signal: Signal, matrix: Matrix, Y: Array, noise_var: float) -> Array:
        """E[x | y, S] = (B_SS + σ²I)⁻¹A_Sᴴy on the support."""
        assert signal.support is not None
        support, estimate = signal.support[:, None], np.zeros_like(signal.x)
        system = blocks(matrix.gram, signal.support) + noise_var * np.eye(self.L)
        matched = np.take_along_axis(matrix.adjoint(Y), support, axis=2)
        np.put_along_axis(estimate, support, np.linalg.solve(system, matched.mT).mT, axis=2)
        return estimate


@dataclass(frozen=True)
class UnitSpikes(Spikes):
    """±1, or a uniformly random phase."""

    key, label = "unit", "Unit size"
    oracle, oracle_is = _SCALAR_ORACLE
    sizes = 1.0, 1.0

    def amplitudes(self, rng: Generator, shape: tuple[int, int], is_complex: bool) -> Array:
        return np.sign(gaussian(rng, shape, is_complex))

    def scalar_mmse(self, noise_var: float, is_complex: bool) -> float:
        return log_uniform_mmse(*self.sizes, noise_var, is_complex)


@dataclass(frozen=True)
class SpreadSpikes(Spikes):
    """Sizes that are uniform in dB over `range_db`, with random signs or phases."""

    key, label = "spread", "Spread over a range"
    oracle, oracle_is = _SCALAR_ORACLE
    reads = (RANGE_DB,)
    range_db: float

    def size_at(self, quantile: Array) -> Array:
        log_range = self.range_db * math.log(10) / 10
        mean_power = math.expm1(log_range) / log_range if log_range else 1
        return np.exp(quantile * log_range / 2) / math.sqrt(mean_power)

    @property
    def sizes(self) -> tuple[float, float]:
        smallest, largest = self.size_at(np.array([0, 1])).tolist()
        return smallest, largest

    def amplitudes(self, rng: Generator, shape: tuple[int, int], is_complex: bool) -> Array:
        return np.sign(gaussian(rng, shape, is_complex)) * self.size_at(rng.random(shape))

    def scalar_mmse(self, noise_var: float, is_complex: bool) -> float:
        return log_uniform_mmse(*self.sizes, noise_var, is_complex)
