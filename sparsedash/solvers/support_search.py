"""A local search over supports, by their exact posterior probability under the Bernoulli-Gaussian prior.

Two neighbouring columns with opposite signs nearly cancel, so neither matches y alone. Message passing can then
settle on several columns to either side of them. This search can add a column and its neighbour in one move.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.overlaps import Neighbours
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution

_CLUSTERED, _TOUCHING = 0.3, 0.1
"""Overlaps of two unit-norm columns."""
_CLEARLY = 3.0
"""Log odds by which a rival must win. Closer ones are doubt that the posterior mean should average over."""
_SEARCHED_LOAD, _SEARCHED_NOISE = 0.6, 0.005
"""The most nonzeros per measurement, and noise per nonzero's power, at which one support can stand out."""


@dataclass(frozen=True)
class Overlaps:
    """What searches on one matrix share. Each part is formed when it is first needed."""

    matrix: Matrix
    _known: dict[int, Array] = field(default_factory=dict)

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours.of(self.matrix)

    def with_columns(self, support: list[int]) -> Array:
        """Those columns of B = AᴴA."""
        if new := [column for column in support if column not in self._known]:
            self._known.update(zip(new, self.matrix.adjoint(self.matrix.columns(np.array(new))), strict=True))
        return np.array([self._known[column] for column in support]).reshape(-1, self.matrix.N).T


@dataclass(frozen=True)
class Search:
    """For one y, scaled so that nonzeros have unit variance."""

    matrix: Matrix
    overlaps: Overlaps
    y: Array
    noise_var: float
    rate: float

    @cached_property
    def _matched(self) -> Array:
        return self.matrix.adjoint(self.y)

    def _worth(self, match: Array, outside: Array) -> Array:
        """The log odds for adding a column with this match to the residual, and this energy outside the support."""
        evidence = abs2(match) / (outside * self.noise_var) + np.log(self.noise_var / outside)
        return evidence / (1 if self.matrix.is_complex else 2) + math.log(self.rate / (1 - self.rate))

    def _fit(self, support: list[int]) -> tuple[Array, Array, Array]:
        """B's columns on the support, (B_SS + σ²I)⁻¹, and the posterior mean there."""
        overlaps = self.overlaps.with_columns(support)
        inverse = np.linalg.inv(overlaps[support] + self.noise_var * np.eye(len(support)))
        return overlaps, inverse, inverse @ self._matched[support]

    def _log_odds(self, support: list[int]) -> float:
        """Against the empty support."""
        _, inverse, mean = self._fit(support)
        evidence = np.vdot(self._matched[support], mean).real / self.noise_var
        evidence += np.linalg.slogdet(self.noise_var * inverse)[1]
        return float(
            evidence / (1 if self.matrix.is_complex else 2) + len(support) * math.log(self.rate / (1 - self.rate))
        )

    def _moved(self, support: list[int]) -> list[int] | None:
        """Without a column that is not worth its place, or else with the best one or two more."""
        overlaps, inverse, mean = self._fit(support)
        diagonal = inverse.diagonal().real
        if support and (kept := self._worth(mean / diagonal, 1 / diagonal)).min() < 0:
            return [column for column in support if column != support[kept.argmin()]]
        match, along = self._matched - overlaps @ mean, overlaps @ inverse
        outside = np.maximum(self.matrix.column_energy - np.vecdot(overlaps, along).real, 0) + self.noise_var
        one = self._worth(match, outside)
        one[support] = -np.inf
        other = self.overlaps.neighbours.columns
        shared = self.overlaps.neighbours.products - np.vecdot(overlaps[other], along[:, None])
        left = np.maximum(outside[other] - abs2(shared) / outside[:, None], self.noise_var)
        two = one[:, None] + self._worth(match[other] - shared.conj() * (match / outside)[:, None], left)
        two[np.isinf(one[other])] = -np.inf
        if max(one.max(), two.max()) <= 0:
            return None
        first = int(two.max(axis=1).argmax())
        return (
            [*support, first, other[first, two[first].argmax()]]
            if two.max() > one.max()
            else [*support, int(one.argmax())]
        )

    def _climb(self, support: list[int]) -> list[int]:
        for _ in range(2 * self.matrix.M):
            if (moved := self._moved(support)) is None:
                break
            support = moved
        return support

    def rival(self, found: Array) -> Array | None:
        """x on a support that is clearly more probable than `found`, if that holds a cluster and one turns up."""
        unit = self.matrix.columns(found) / np.sqrt(self.matrix.column_energy[found])[:, None]
        overlap = np.abs(unit.conj() @ unit.T)
        clustered = (overlap > _CLUSTERED).sum(axis=1) > 1
        if not clustered.any():
            return None
        starts = {(), *(tuple(found[row < _TOUCHING]) for row in overlap[clustered])}
        best = max((self._climb(list(start)) for start in sorted(starts)), key=self._log_odds)
        if self._log_odds(best) < self._log_odds(list(found)) + _CLEARLY:
            return None
        x = np.zeros(self.matrix.N, self.y.dtype)
        x[best] = self._fit(best)[2]
        return x


def better_supports(problem: Problem, solution: Solution) -> Array:
    """For one snapshot: x on a clearly more probable support in each trial where one turns up, and zero elsewhere."""
    assert solution.variance is not None
    matrix, overlaps, guess = problem.matrix, Overlaps(problem.matrix), problem.zeros()
    # An entry counts as found if it is two standard deviations from zero.
    nonzero = (abs2(solution.x) > 4 * solution.variance)[:, 0]
    for trial, (y, noise_var) in enumerate(zip(problem.Y[:, 0], problem.noise_var.ravel(), strict=True)):
        if 1 < len(found := np.flatnonzero(nonzero[trial])) < _SEARCHED_LOAD * min(matrix.M, matrix.N):
            slab = energy(y).item() / (matrix.mean_column_energy * len(found))
            search = Search(matrix, overlaps, y / slab**0.5, noise_var / slab, len(found) / matrix.N)
            if search.noise_var < _SEARCHED_NOISE and (rival := search.rival(found)) is not None:
                guess[trial] = rival * slab**0.5
    return guess
