"""The matrix of a simulated point: unit-norm columns, drawn once per seed."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model import families
from sparsedash.params import Values

MATRIX_SETTINGS = ("N", "M", "field", "seed", "matrix", "condition")
_SMALL = 40_000


def _draw(N: int, M: int, field: str, seed: int, family: str, condition: float) -> Matrix:
    makers: dict[str, Callable[..., Array]] = {
        "gaussian": families.independent_gaussian,
        "sign": families.signs,
        "fourier": families.partial_fourier,
        "steering": families.steering_vectors,
        "conditioned": partial(families.conditioned, condition=condition),
    }
    A = makers[family](stream(seed, Purpose.MATRIX), M, N, field == "complex")
    return Matrix(A / np.linalg.norm(A, axis=0))


# A matrix carries its factorisations, tens of megabytes at N = 1000, so only small ones are kept in numbers.
_recent_small = lru_cache(maxsize=16)(_draw)
_latest_large = lru_cache(maxsize=1)(_draw)


def matrix_at(point: Values) -> Matrix:
    recall = _recent_small if point["N"] * max(point["N"], point["M"]) <= _SMALL else _latest_large
    return recall(*(point[name] for name in MATRIX_SETTINGS))
