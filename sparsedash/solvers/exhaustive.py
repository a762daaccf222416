"""Solvers that try every support of size L: the best fit (1.4) and the exact posterior mean."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, blocks
from sparsedash.linalg.matrix import DEPENDENT, Matrix
from sparsedash.method import Style
from sparsedash.model.scenario import Scenario
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.rows import Problem, by_rows

_MOST_ENTRIES = 1_500_000
"""Of all the L×L blocks together. It bounds both the memory held and the time of a trial."""
_latest: WeakKeyDictionary[Matrix, tuple[Array, Array, Array]] = WeakKeyDictionary()


def _factored(matrix: Matrix, L: int) -> tuple[Array, Array, Array]:
    """Every support, with the eigenvalues and eigenvectors of its B_SS. They serve every trial and SNR."""
    if matrix not in _latest or _latest[matrix][0].shape[1] != L:
        supports = np.array(list(combinations(range(matrix.N), L)))
        values, vectors = np.linalg.eigh(blocks(matrix.gram, supports))
        _latest.clear()
        _latest[matrix] = supports, np.where(values > DEPENDENT * values[:, -1:], values, 0), vectors
    return _latest[matrix]


def _coordinates(problem: Problem, supports: Array, vectors: Array) -> Iterator[tuple[slice, Array]]:
    """A_Sᴴy in the eigenvectors of B_SS, as (trials, supports, L), a bounded number of trials at a time."""
    matched, stride = problem.matrix.adjoint(problem.Y), max(1, 2**17 // supports.size)
    for first in range(0, len(matched), stride):
        rows = slice(first, first + stride)
        yield rows, np.einsum("slk,tsl->tsk", vectors, matched[rows, supports].conj()).conj()


def _scatter(supports: Array, values: Array, N: int) -> Array:
    """Add up (trials, supports, L) values by the column that each belongs to."""
    total = np.zeros(len(values) * N, values.dtype)
    np.add.at(total, (N * np.arange(len(values))[:, None, None] + supports).ravel(), values.ravel())
    return total.reshape(-1, N)


def best_fit(problem: Problem) -> Solution:
    assert problem.L is not None
    supports, values, vectors = _factored(problem.matrix, problem.L)
    inverse = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
    x = problem.blank()
    for rows, coordinates in _coordinates(problem, supports, vectors):
        best = np.einsum("tsk,sk->ts", abs2(coordinates), inverse).argmax(axis=1)
        fit = np.matvec(vectors[best], inverse[best] * coordinates[range(len(best)), best])
        np.put_along_axis(x[rows], supports[best], fit, axis=1)
    return Solution.direct(x)


def posterior_mean(problem: Problem) -> Solution:
    """The genie's estimate on each support, weighted by p(y | S)."""
    assert problem.L is not None
    matrix, x = problem.matrix, problem.blank()
    supports, values, vectors = _factored(matrix, problem.L)
    second_moment, shares = np.zeros(x.shape), abs2(vectors)
    for rows, coordinates in _coordinates(problem, supports, vectors):
        noise_var = problem.noise_var[rows, :, None]
        inverse = 1 / (values + noise_var)
        evidence = (abs2(coordinates) * inverse / noise_var + np.log(inverse)).sum(axis=2, keepdims=True)
        weight = np.exp((evidence - evidence.max(axis=1, keepdims=True)) * (1 if matrix.is_complex else 0.5))
        weight /= weight.sum(axis=1, keepdims=True)
        mean = np.einsum("slk,tsk->tsl", vectors, inverse * coordinates)
        variance = np.einsum("slk,tsk->tsl", shares, inverse * noise_var)
        x[rows] = _scatter(supports, weight * mean, matrix.N)
        second_moment[rows] = _scatter(supports, weight * (variance + abs2(mean)), matrix.N)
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
    compute=by_rows(best_fit),
    told=("L",),
    declines=_too_many,
    work=_work,
    stand_in="omp",
    operations=lambda p: p["N"] ** p["L"],
)
MMSE = Solver(
    key="mmse",
    label="Exact MMSE",
    summary="The exact posterior mean over all supports of size L, which no estimator beats without knowing more.",
    source="Bayes' rule, support by support",
    style=Style("sky", marker="hexagon"),
    compute=by_rows(posterior_mean),
    told=("L",),
    declines=_too_many,
    work=_work,
    stand_in="omp",
    operations=L0.operations,
)
