"""Solvers that try every support of size L: the best fit (1.4) and the exact posterior mean.

With B = AᴴA and the matched filter m_t = A_Sᴴy_t of snapshot t, the best fit has the largest Σ_t m_tᴴB_SS⁻¹m_t. For
Gaussian nonzeros of unit variance, with G = (B_SS + σ²I)⁻¹, the posterior on S has mean G·m_t and covariance σ²G, and

    ln p(Y | S) = Σ_t (m_tᴴG·m_t/σ² + ln det G) + a constant,

or half of that for real data. Both are sums over the eigenvalues of B_SS.
"""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial, reduce
from itertools import chain, combinations
from weakref import WeakKeyDictionary

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, blocks
from sparsedash.linalg.matrix import DEPENDENT, Matrix
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario
from sparsedash.solvers.base import Solution, Solver

_MOST_ENTRIES = 1_500_000
"""Of all the L×L blocks together. It bounds both the memory held and the time of a trial."""
_AT_ONCE = 2**17
"""Entries of a working array."""
_latest: WeakKeyDictionary[Matrix, tuple[Array, Array, Array]] = WeakKeyDictionary()


def _factored(matrix: Matrix, L: int) -> tuple[Array, Array, Array]:
    """Every support, with the eigenvalues and eigenvectors of its B_SS. They serve every trial and SNR."""
    if matrix not in _latest or _latest[matrix][0].shape[1] != L:
        supports = np.array(list(combinations(range(matrix.N), L)))
        values, vectors = np.linalg.eigh(blocks(matrix.gram, supports))
        _latest.clear()
        _latest[matrix] = supports, np.where(values > DEPENDENT * values[:, -1:], values, 0), vectors
    return _latest[matrix]


def _slices(count: int, size: int) -> list[slice]:
    """Of `count` items of this `size`, as many at a time as stay in the processor's cache."""
    stride = max(1, _AT_ONCE // size)
    return [slice(first, first + stride) for first in range(0, count, stride)]


def _coordinates(matched: Array, supports: Array, vectors: Array) -> Array:
    """Each m_t in the eigenvectors of B_SS, as (trials, T, supports, L)."""
    return np.einsum("slk,ntsl->ntsk", vectors, matched.conj()[..., supports]).conj()


def _batches(problem: Problem, supports: Array, vectors: Array) -> Iterator[tuple[slice, Array, Iterable[Array]]]:
    """Some trials, their squared coordinates summed over the snapshots, and the coordinates in slices of snapshots."""
    matched, snapshots = problem.matrix.adjoint(problem.Y), _slices(problem.T, supports.size)
    for trials in _slices(len(matched), problem.T * supports.size):
        parts = [matched[trials, some] for some in snapshots]
        first, rotate = (
            _coordinates(parts[0], supports, vectors),
            partial(_coordinates, supports=supports, vectors=vectors),
        )
        # Later snapshots are rotated twice, so that the memory held does not grow with T.
        power = reduce(np.add, (_snapshot_sum(abs2(part)) for part in chain([first], map(rotate, parts[1:]))))
        yield trials, power, chain([first], map(rotate, parts[1:]))


def _snapshot_sum(values: Array) -> Array:
    return values if values.shape[1] == 1 else values.sum(axis=1, keepdims=True)


def _scatter(supports: Array, values: Array, N: int) -> Array:
    """Add up (trials, T, supports, L) values by the column that each belongs to."""
    rows = len(values) * values.shape[1]
    total = np.zeros(rows * N, values.dtype)
    np.add.at(total, (N * np.arange(rows)[:, None, None] + supports).ravel(), values.ravel())
    return total.reshape(len(values), -1, N)


def best_fit(problem: Problem) -> Solution:
    assert problem.L is not None
    supports, values, vectors = _factored(problem.matrix, problem.L)
    inverse = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
    powers = (power for _, power, _ in _batches(problem, supports, vectors))
    best = np.concatenate([np.einsum("ntsk,sk->ns", power, inverse).argmax(axis=1) for power in powers])
    x, support, basis = problem.zeros(), supports[best, None], vectors[best]
    matched = np.take_along_axis(problem.matrix.adjoint(problem.Y), support, axis=2)
    np.put_along_axis(x, support, (matched @ basis.conj() * inverse[best, None]) @ basis.mT, axis=2)
    return Solution.direct(x)


def posterior_mean(problem: Problem) -> Solution:
    """The genie's estimate on each support, weighted by p(Y | S)."""
    assert problem.L is not None
    matrix, x = problem.matrix, problem.zeros()
    supports, values, vectors = _factored(matrix, problem.L)
    second_moment, shares = np.zeros(x.shape), abs2(vectors)
    for trials, power, coordinates in _batches(problem, supports, vectors):
        noise_var = problem.noise_var[trials, ..., None]
        inverse = 1 / (values + noise_var)
        evidence = (power * inverse / noise_var + problem.T * np.log(inverse)).sum(axis=3, keepdims=True)
        weight = np.exp((evidence - evidence.max(axis=2, keepdims=True)) * (1 if matrix.is_complex else 0.5))
        weight /= weight.sum(axis=2, keepdims=True)
        variance = np.einsum("slk,ntsk->ntsl", shares, inverse * noise_var)
        for snapshots, part in zip(_slices(problem.T, supports.size), coordinates, strict=True):
            mean = np.einsum("slk,ntsk->ntsl", vectors, inverse * part)
            x[trials, snapshots] = _scatter(supports, weight * mean, matrix.N)
            second_moment[trials, snapshots] = _scatter(supports, weight * (variance + abs2(mean)), matrix.N)
    return Solution.direct(x, np.maximum(second_moment - abs2(x), 0))


def _too_many(scenario: Scenario) -> str | None:
    if (L := scenario.L) is None:
        return "it needs x to be exactly sparse"
    count, most = math.comb(scenario.N, L), _MOST_ENTRIES // L**2
    if count <= most:
        return None
    spelled = f"{count:,}" if count < 10**12 else f"about 10^{round(Decimal(count).log10())}"
    return f"it would have to try {spelled} supports, and its limit at L = {L} is {most:,}"


def _work(scenario: Scenario) -> float:
    L = scenario.L or 1
    return 100.0 * scenario.T * math.comb(scenario.N, L) * L


L0 = Solver(
    key="l0",
    label="ℓ0 search",
    summary="The least-squares fit on the best of all supports of size L.",
    source="thesis 1.4",
    style=Style("grey", marker="star"),
    compute=best_fit,
    takes_joint=True,
    told=("L",),
    declines=_too_many,
    work=_work,
    stand_in="omp",
    operations=lambda p: p["N"] ** p["L"],
)
MMSE = Solver(
    key="mmse",
    label="Exact MMSE",
    summary="The posterior mean over all supports of size L. For Gaussian nonzeros, only knowing more beats it.",
    source="Bayes' rule, support by support",
    style=Style("sky", marker="hexagon"),
    compute=posterior_mean,
    takes_joint=True,
    told=("L",),
    declines=_too_many,
    work=_work,
    stand_in="omp",
    operations=L0.operations,
)
