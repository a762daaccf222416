"""A problem with its rows weighted by their noise, and an offset and outliers taken out as if each had a flat prior."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sparsedash.linalg.arrays import Array, column_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution

_LOST = 1e-20
"""A column with less of its energy left is a constant, or lay in the rows that are gone."""


def _without(direction: Array, columns: Array) -> Array:
    """In an orthonormal basis of the vectors at right angles to it, so that white noise stays white. One row goes."""
    unit = direction / np.linalg.norm(direction)
    return np.asarray(columns[1:] - np.outer(unit[1:], (columns[0] + unit @ columns) / (1 + unit[0])))


@dataclass(frozen=True)
class Cleaned:
    """Of a problem of one trial."""

    whole: Problem
    offset: bool
    outliers: tuple[int, ...]
    deviations: Array | None = None
    """Of each row's noise, if that is uneven."""

    @property
    def kind(self) -> tuple[bool, tuple[int, ...], bool]:
        return self.offset, self.outliers, self.deviations is not None

    @property
    def is_whole(self) -> bool:
        return not any(self.kind)

    def _weighted(self, columns: Array) -> Array:
        return np.asarray(np.delete(columns, self.outliers, axis=0) * self._weights[:, None])

    def _centred(self, columns: Array) -> Array:
        return _without(self._weights, columns) if self.offset else columns

    @cached_property
    def _weights(self) -> Array:
        weights = np.ones(self.whole.matrix.M) if self.deviations is None else 1 / self.deviations
        return np.delete(weights, self.outliers)

    @cached_property
    def _columns(self) -> tuple[Array, Array]:
        """And the factor on each that makes up for the loss of its mean, which says nothing of x's scale."""
        weighted = self._weighted(self.whole.matrix.A)
        A, before = self._centred(weighted), column_energy(weighted)
        kept = (left := column_energy(A)) > _LOST * before
        factor = np.sqrt(np.divide(before, left, out=np.ones(len(left)), where=kept))
        return A * (factor * kept), factor

    @property
    def unit(self) -> Array:
        """An x of the cleaned problem, times this, is one of the whole problem."""
        return np.ones(self.whole.matrix.N) if self.is_whole else self._columns[1]

    @cached_property
    def problem(self) -> Problem:
        if self.is_whole:
            return self.whole
        Y = np.ascontiguousarray(self._centred(self._weighted(self.whole.Y[0].T)).T[None])
        problem = replace(self.whole, matrix=Matrix(self._columns[0]), Y=Y)
        return problem if problem.noise_known else problem.without_noise_var()

    def restored(self, solution: Solution) -> Solution:
        """In the whole problem's units, with the size of what was taken out."""
        if self.is_whole:
            return solution
        assert solution.variance is not None and solution.extrinsic_mean is not None
        x, rows = solution.x * self.unit, list(self.outliers)
        residual = self.whole.Y - self.whole.matrix.forward(x)
        offset = np.average(np.delete(residual, rows, axis=2), 2, self._weights**2, keepdims=True) * self.offset
        outliers = np.zeros_like(residual)
        outliers[..., rows] = residual[..., rows] - offset
        return replace(
            solution,
            x=x,
            variance=solution.variance * self.unit**2,
            extrinsic_mean=solution.extrinsic_mean * self.unit,
            extrinsic_var=solution.extrinsic_var * self.unit**2,
            offset=offset,
            outliers=outliers,
            route=solution.route + ("" if self.deviations is None else ", weighted rows"),
        )
