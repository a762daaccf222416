"""Where the matrix of an experiment comes from: a random ensemble, or the user."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from sparsedash.linalg.arrays import Array, with_unit_columns
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model import families
from sparsedash.params import Values

_SMALL = 40_000
"""Entries of the Gram matrix. A larger matrix carries megabytes of factorisations, so only the latest is kept."""
_MOST_SMALL = 16
"""As many as a phase diagram has. Each takes up to a few megabytes, in every process."""


@dataclass(frozen=True)
class MatrixSource:
    """`count` M×N matrices. Its repr is part of a cache key, so it must tell apart any two that differ."""

    M: int
    N: int
    is_complex: bool
    count: int

    private: ClassVar[bool] = False
    """Whether results on it must stay out of the shared cache."""

    @property
    def has_independent_entries(self) -> bool:
        return False

    @property
    def column_energy(self) -> float:
        """Of the strongest column."""
        return 1

    def make(self, number: int) -> Matrix:
        raise NotImplementedError

    def matrix(self, number: int = 0) -> Matrix:
        return (_recent_small if self.N * max(self.N, self.M) <= _SMALL else _latest_large)(self, number)


def _make(source: MatrixSource, number: int) -> Matrix:
    return source.make(number)


_recent_small, _latest_large = lru_cache(maxsize=_MOST_SMALL)(_make), lru_cache(maxsize=1)(_make)


@dataclass(frozen=True)
class Ensemble(MatrixSource):
    family: str
    seed: int
    condition: float | None

    @classmethod
    def at(cls, settings: Values) -> Self:
        family, count = settings["matrix"], min(settings["matrices"], settings["trials"])
        condition = settings["condition"] if family == "conditioned" else None
        # Steering vectors have nothing random in them.
        count = 1 if family == "steering" else count
        is_complex = settings["field"] == "complex"
        return cls(settings["M"], settings["N"], is_complex, count, family, settings["seed"], condition)

    @property
    def has_independent_entries(self) -> bool:
        return self.family in ("gaussian", "sign")

    def make(self, number: int) -> Matrix:
        makers: dict[str, Callable[..., Array]] = {
            "gaussian": families.independent_gaussian,
            "sign": families.signs,
            "fourier": families.partial_fourier,
            "steering": families.steering_vectors,
            "conditioned": partial(families.conditioned, condition=self.condition or 1),
        }
        A = makers[self.family](stream(self.seed, Purpose.MATRIX, number), self.M, self.N, self.is_complex)
        return Matrix(A / np.linalg.norm(A, axis=0))


@dataclass(frozen=True)
class OwnMatrix(MatrixSource):
    """The user's A, with its columns scaled to norm 1. It is known by a hash of its entries."""

    digest: str
    A: Array = field(repr=False, compare=False)

    @classmethod
    def of(cls, A: Array) -> Self:
        A = with_unit_columns(A)
        return cls(A.shape[0], A.shape[1], A.dtype.kind == "c", 1, hashlib.sha256(A.data).hexdigest()[:32], A)

    def make(self, number: int) -> Matrix:
        return Matrix(self.A)

    def __str__(self) -> str:
        return f"{self.M}x{self.N}:{self.digest[:12]}"


@dataclass(frozen=True)
class Ready(MatrixSource):
    """A matrix that is taken as it is, for one call of `solve` or `bound`."""

    ready: Matrix

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        return cls(matrix.M, matrix.N, matrix.is_complex, 1, matrix)

    @property
    def has_independent_entries(self) -> bool:
        """Nothing can tell how it was made, so whoever asks for a method that assumes this is believed."""
        return True

    @property
    def column_energy(self) -> float:
        return float(self.ready.column_energy.max())

    def matrix(self, number: int = 0) -> Matrix:
        return self.ready


def source_at(settings: Values) -> MatrixSource:
    own: Any = settings.get("A")
    return own or Ensemble.at(settings)
