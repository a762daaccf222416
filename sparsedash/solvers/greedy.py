"""Matching pursuit and its orthogonal form. Both work on the correlations Aᴴr."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from statistics import NormalDist

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.method import Style
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER, State, iterate
from sparsedash.solvers.rows import Problem, by_rows

_FALSE_ALARM = 0.05
_ROUNDING = {np.dtype("d"): 1e-24, np.dtype("f"): 1e-10}
"""By precision. A squared correlation this far under ‖y‖² is rounding error."""
_IN_SPAN = {np.dtype("d"): 1e-12, np.dtype("f"): 1e-3}
"""By precision. A column with less than this share of its energy outside the chosen ones adds nothing."""


@dataclass
class Pursuit(State):
    correlation: Array
    floor: Array
    """The squared correlation, per unit of column energy, under which a column is not worth taking."""


@dataclass
class OrthogonalPursuit(Pursuit):
    """Gram-Schmidt turns the k-th chosen column into a unit vector q_k."""

    rows: Array
    atoms: Array
    """−1 where a step took none."""
    overlaps: Array
    """Row k is Aᴴq_k."""

    def widen(self, room: int) -> None:
        (trials, taken, N), atoms, overlaps = self.overlaps.shape, self.atoms, self.overlaps
        self.atoms, self.overlaps = np.empty((trials, room), int), np.empty((trials, room, N), overlaps.dtype)
        self.atoms[:, :taken], self.overlaps[:, :taken] = atoms, overlaps


def _noise_peak(problem: Problem) -> Array:
    """The squared correlation that noise alone exceeds, in any of the N columns, at most 5% of the time."""
    chance = _FALSE_ALARM / problem.matrix.N
    return problem.noise_var * (-np.log(chance) if problem.matrix.is_complex else NormalDist().inv_cdf(chance / 2) ** 2)


def _best_column(state: Pursuit, matrix: Matrix) -> tuple[tuple[Array, Array], Array]:
    """The index of each trial's best match, and whether it stands above the floor."""
    score = abs2(state.correlation) / matrix.column_energy
    best = np.arange(len(score)), score.argmax(axis=1)
    return best, score[best] > state.floor[:, 0]


def _overlaps_with(matrix: Matrix, expected: int) -> Callable[[Array], Array]:
    """Aᴴa_i for each given i. All of AᴴA is formed only if the `expected` number of these repays it."""
    if 2 * expected > matrix.N:
        return lambda atoms: matrix.gram.take(atoms, axis=0).conj()
    return lambda atoms: matrix.adjoint(matrix.columns(atoms))


def matching_pursuit(problem: Problem, max_iter: int | None) -> Solution:
    problem = problem.quickened()
    matrix, x = problem.matrix, problem.blank()
    overlaps_with = _overlaps_with(matrix, len(x) * matrix.M // 4)

    def step(state: Pursuit) -> Array:
        best, useful = _best_column(state, matrix)
        amount = useful * state.correlation[best] / matrix.column_energy[best[1]]
        state.x[best] += amount
        state.correlation -= amount[:, None] * overlaps_with(best[1])
        return ~useful

    start = Pursuit(x, np.zeros((len(x), 1)), matrix.adjoint(problem.Y), _noise_peak(problem))
    return replace(iterate(problem, start, step, max_iter or 200 + 20 * matrix.M), variance=None)


def _least_squares(matrix: Matrix, Y: Array, atoms: Array) -> Array:
    """The best fit to each y from its atoms."""
    unused = atoms < 0
    columns = matrix.columns(atoms)
    columns[unused] = 0
    system, adjoint = np.eye(atoms.shape[1]) * unused[:, None], columns.conj()
    fit = np.linalg.solve(system + adjoint @ columns.mT, adjoint @ Y[..., None])[..., 0]
    # The spare last entry takes the zeros of the unused places.
    x = np.zeros((len(Y), matrix.N + 1), Y.dtype)
    x[np.arange(len(Y))[:, None], atoms] = fit
    return x[:, :-1]


def _pursue(problem: Problem, search: Problem) -> Solution:
    """Choose atoms on `search`, which may be `problem` in single precision, and fit them in double."""
    matrix, x, steps = search.matrix, problem.blank(), count()
    most, precision = min(matrix.M, matrix.N, problem.L or matrix.N), matrix.column_energy.dtype
    expected = most if problem.L else min(most, max(8, matrix.M // 8))
    overlaps_with, least_outside = _overlaps_with(matrix, len(x) * expected), _IN_SPAN[precision] * matrix.column_energy

    def step(state: OrthogonalPursuit) -> Array:
        if (k := next(steps)) == state.atoms.shape[1]:
            state.widen(min(3 * k, most))
        best, useful = _best_column(state, matrix)
        trials, atom = best
        overlap = overlaps_with(atom) - np.vecmat(state.overlaps[trials, :k, atom], state.overlaps[:, :k])
        outside = overlap[best].real
        taken = useful & (outside > least_outside[atom])
        scale = np.where(taken, outside**-0.5, 0)[:, None]
        state.atoms[:, k] = np.where(taken, atom, -1)
        overlap = np.multiply(scale, overlap, out=state.overlaps[:, k])
        state.correlation -= (scale * state.correlation[best][:, None]) * overlap
        # Dropping trials copies the factors, so finished ones idle until they are the majority.
        leaving = k + 1 == most or 4 * np.count_nonzero(taken) < len(taken)
        done = (~taken | (k + 1 == most)) if leaving else np.zeros(len(taken), bool)
        if leaving or problem.keep_history:
            state.x = _least_squares(problem.matrix, problem.Y[state.rows], state.atoms[:, : k + 1])
            if search is not problem:
                state.x[~taken if problem.L else useful & ~taken] = np.nan
        return done

    start = OrthogonalPursuit(
        x=x,
        variance=np.zeros((len(x), 1)),
        correlation=matrix.adjoint(search.Y),
        floor=_ROUNDING[precision] * energy(problem.Y) if problem.L else _noise_peak(problem),
        rows=np.arange(len(x)),
        atoms=np.empty((len(x), expected), int),
        overlaps=np.empty((len(x), expected, matrix.N), search.Y.dtype),
    )
    solution = iterate(problem, start, step, most)
    solution.variance, solution.iterations = None, np.count_nonzero(solution.x, axis=1)
    return solution


def orthogonal_matching_pursuit(problem: Problem) -> Solution:
    if problem.L and (rank := min(problem.matrix.M, problem.matrix.N)) < problem.L:
        warnings.warn(f"omp was asked for {problem.L} atoms, but A has rank {rank} at most", stacklevel=2)
    # A trial that meets the limits of single precision, in a fit or a column, is marked as diverged and run again.
    first = _pursue(problem, problem.quickened())
    return first.retry(problem, first.status == Status.DIVERGED, lambda rest: _pursue(rest, rest))


_STOPS = "until no column matches the residual better than noise of variance σ² would in 95% of draws"
MP = Solver(
    key="mp",
    label="MP",
    summary=f"Matching pursuit: subtracts the best-matching column, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="x"),
    compute=by_rows(matching_pursuit),
    reads=(MAX_ITER,),
    operations=lambda p: p["N"] * p["M"] * p["L"],
)
OMP = Solver(
    key="omp",
    label="OMP",
    summary=f"Orthogonal matching pursuit: adds the best-matching column and refits, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="cross"),
    compute=by_rows(orthogonal_matching_pursuit),
    operations=MP.operations,
)
