"""Importance sampling of the rare supports whose columns are nearly dependent, and which can carry a bound.

With a ridge ε, h(S) = tr (B_SS + εI)⁻¹/L is the mean over j in S of 1/d_j, where d_j is the Schur complement of
column j: at ε = 0, its energy outside the span of the other L − 1. So supports can be drawn in proportion to h by
starting from a column j and adding columns in proportion to how much each shrinks d_j. This is Rosenbluth sampling
with resampling at every step (Grassberger, Phys. Rev. E 56, 1997).

Each support is grown in one order only: the column that shrinks d_j most comes first. So a choice rules out the columns
that would have shrunk it more, and what makes a support rare is settled in the first steps.

A ridge ε finds the supports that matter at σ² ≈ ε. Samples at several ridges and a uniform one are pooled by the
balance heuristic (Veach and Guibas, SIGGRAPH 1995), so one weighted sample serves every SNR and every bound.
"""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from sparsedash.bounds import sampling
from sparsedash.bounds.sampling import Draws
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.overlaps import is_clustered, real_dimensions

_RIDGES = (1e-3, 1e-6, 1e-13)
"""In units of the mean column energy. The last is just above rounding error."""
_BATCHES = 16
"""Independent repeats of the whole procedure, whose spread gives the standard error."""
_MOST_PARTICLES = 64
"""For one ridge in one batch."""
_WORK = 2e7
"""Multiplications for one ridge in one batch. Large problems get fewer particles, and a wider interval."""
_LIGHT_TAIL = 4
"""Above this tail index a sample variance has a finite variance itself, so a plain standard error is reliable."""


def tail_index(matrix: Matrix, L: int) -> float:
    """For columns in random directions, 1/d_j has finite moments only of lower order than this."""
    return (abs(matrix.M - L) + 1) * real_dimensions(matrix) / 2


def _resampled(rng: np.random.Generator, mass: Array, count: int) -> Array:
    """Indices in proportion to `mass`, one from each of `count` equal shares of it."""
    edges = np.cumsum(mass)
    return np.searchsorted(edges, (np.arange(1, count + 1) - rng.random(count)) / count * edges[-1])


def _in_place_order(parents: Array) -> Array:
    """An order in which each surviving particle keeps its own row, so that only duplicates need copying."""
    survivors, first = np.unique(parents, return_index=True)
    order, spare = np.full(len(parents), -1), np.ones(len(parents), bool)
    order[survivors], spare[first] = first, False
    order[order < 0] = np.flatnonzero(spare)
    return order


def _chance_of_being_first(sizes: Array, drawn: int, N: int) -> Array:
    """For each size n, the chance that each rank under N is the lowest of `drawn` taken uniformly from the first n."""
    others = sizes[:, None] - 1.0 - np.arange(N - 1)
    steps = (others - drawn + 1).clip(0) / others.clip(1)
    return np.cumprod(np.hstack([drawn / sizes[:, None], steps]), axis=1)


class _Grower:
    """Draws supports in proportion to h(S) at one ridge."""

    def __init__(self, gram: Array, ridge: float) -> None:
        self.gram, self.ridge, self.diagonal = gram, ridge, gram.diagonal().real + ridge

    @cached_property
    def start(self) -> Array:
        """The chance of each j: its 1/d_j summed over all pairs, so that no near-duplicate is missed."""
        inverse = 1 / np.maximum(self.diagonal[:, None] - abs2(self.gram) / self.diagonal, self.ridge)
        np.fill_diagonal(inverse, 0)
        return inverse.sum(axis=1) / inverse.sum()

    def grow(self, rng: np.random.Generator, L: int, count: int) -> tuple[Array, float]:
        """`count` supports, and an unbiased estimate of E[h(S)]."""
        N, each = len(self.gram), np.arange(count)
        supports = np.empty((count, L), int)
        supports[:, 0] = j = _resampled(rng, self.start, count)
        # Each particle has a Cholesky factor of its added columns, and what that leaves of row j and the diagonal.
        factor = np.empty((count, L - 2, N), self.gram.dtype)
        overlap, left = self.gram[j], np.tile(self.diagonal, (count, 1))
        weight, allowed = 1 / (count * N * self.start[j]), np.arange(N) != j[:, None]
        for k in range(1, L):
            d = np.maximum(left[each, supports[:, 0], None] - abs2(overlap) / left, self.ridge)
            d[~allowed] = np.inf
            ranked = np.argsort(d, axis=1)
            d = np.take_along_axis(d, ranked, axis=1)
            mass = weight[:, None] * _chance_of_being_first(allowed.sum(axis=1), L - k, N) / d
            mean = float(mass.sum())
            rank, parents = np.divmod(_resampled(rng, mass.T.ravel(), count), count)
            order = _in_place_order(parents)
            parents, rank = parents[order], rank[order]
            supports, weight = supports[parents], mean / count * d[parents, rank]
            supports[:, k] = added = ranked[parents, rank]
            if k == L - 1:
                break
            np.put_along_axis(allowed, ranked[parents], (np.arange(N) > rank[:, None]) & (d[parents] < np.inf), axis=1)
            copies, done = parents != each, factor[:, : k - 1]
            done[copies], overlap, left = done[parents[copies]], overlap[parents], left[parents]
            row = self.gram[added] - (done[each, :, added].conj()[:, None] @ done)[:, 0]
            row[each[:, None], supports[:, 1 : k + 1]] = 0
            factor[:, k - 1] = row = row / np.sqrt(left[each, added, None])
            overlap -= row[each, supports[:, 0], None].conj() * row
            left = np.maximum(left - abs2(row), self.ridge)
        return supports, mean


class WeightedSample:
    """`draws`, the eigenvalues of B_SS for each, and the same draws as two independent `halves`."""

    def __init__(self, matrix: Matrix, L: int) -> None:
        rng, unit = sampling.generator(3), matrix.mean_column_energy
        count = int(np.clip(_WORK / (matrix.N * L * (L + 20)), 1, _MOST_PARTICLES))
        entries = 6 * sampling.entries_needed(matrix.M, L) // _BATCHES
        gram = matrix.gram / unit
        growers = [_Grower(gram, ridge) for ridge in _RIDGES]
        batches, means = [], np.empty((_BATCHES, len(growers)))
        for batch in range(_BATCHES):
            uniform = sampling.stratified_supports(rng, matrix.N, L, entries)
            grown, means[batch] = zip(*(grower.grow(rng, L, count) for grower in growers), strict=True)
            batches.append(np.concatenate([uniform, *grown]))
        supports, pooled = np.concatenate(batches), means.mean(axis=0)
        self.eigenvalues = sampling.block_eigenvalues(matrix, supports)
        h = np.array([(1 / (self.eigenvalues.clip(0) / unit + ridge)).mean(axis=1) for ridge in _RIDGES])
        density = len(uniform) + count / pooled @ h
        shares = np.hstack([np.ones((_BATCHES, len(uniform))), np.repeat(means / pooled, count, axis=1)])
        weights, numbers = shares.ravel() / density, np.repeat(np.arange(_BATCHES), len(batches[0]))
        powers = np.concatenate([sampling.stratified_powers(rng, batch) for batch in batches])

        def part(rows: slice) -> Draws:
            kept = weights[rows]
            return Draws(supports[rows], powers[rows], kept / kept.sum(), numbers[rows] - numbers[rows][0])

        self.L, self.draws = L, part(slice(None))
        self.halves = part(slice(len(supports) // 2)), part(slice(len(supports) // 2, None))


_latest: WeakKeyDictionary[Matrix, WeightedSample] = WeakKeyDictionary()


def weighted_sample(matrix: Matrix, L: int) -> WeightedSample | None:
    """The importance sample, or None if no rare support matters and a uniform sample is enough."""
    if not (1 < L < matrix.N and matrix.total_power and (is_clustered(matrix) or tail_index(matrix, L) <= _LIGHT_TAIL)):
        return None
    if matrix not in _latest or _latest[matrix].L != L:
        _latest[matrix] = WeightedSample(matrix, L)
    return _latest[matrix]
