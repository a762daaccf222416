"""Matching pursuit and its orthogonal form. Both work on the correlations Aᴴr, through the Gram matrix."""

import warnings
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.special import ndtri

from sparsedash.method import Style
from sparsedash.model.matrix import Array, abs2, energy
from sparsedash.solvers.base import MAX_ITER, Problem, Solution, Solver, State, iterate

_FALSE_ALARM = 0.05
_ROUNDING = 1e-24
"""A squared correlation this far under ‖y‖² is rounding error."""
_IN_SPAN = 1e-12
"""A column with less than this share of its energy outside the chosen ones adds nothing."""


@dataclass
class Pursuit(State):
    correlation: Array
    floor: Array
    """The squared correlation, per unit of column energy, under which a column is not worth taking."""


@dataclass
class OrthogonalPursuit(Pursuit):
    """Gram-Schmidt turns the k-th chosen column into a unit vector q_k."""

    atoms: Array
    overlaps: Array
    """Row k is Aᴴq_k."""
    recipes: Array
    """Row k makes q_k from the chosen columns: together, the inverse of their Cholesky factor."""

    def widen(self, extra: int) -> None:
        self.atoms = np.pad(self.atoms, ((0, 0), (0, extra)))
        self.recipes = np.pad(self.recipes, ((0, 0), (0, extra), (0, extra)))
        trials, taken, N = self.overlaps.shape
        known, self.overlaps = self.overlaps, np.empty((trials, taken + extra, N), self.x.dtype)
        self.overlaps[:, :taken] = known


def _noise_peak(problem: Problem) -> Array:
    """The squared correlation that noise alone exceeds, in any of the N columns, at most 5% of the time."""
    chance = _FALSE_ALARM / problem.matrix.N
    return problem.noise_var * (-np.log(chance) if problem.matrix.is_complex else ndtri(chance / 2) ** 2)


def _best_column(state: Pursuit, column_energy: Array) -> tuple[tuple[Array, Array], Array]:
    """The index of each trial's best match, and whether it stands above the floor."""
    score = abs2(state.correlation) / column_energy
    best = np.arange(len(score)), score.argmax(axis=1)
    return best, score[best] > state.floor[:, 0]


def matching_pursuit(problem: Problem, max_iter: int | None) -> Solution:
    gram, x = problem.matrix.gram, problem.blank()
    column_energy = gram.diagonal().real.copy()

    def step(state: Pursuit) -> Array:
        best, useful = _best_column(state, column_energy)
        amount = useful * state.correlation[best] / column_energy[best[1]]
        state.x[best] += amount
        state.correlation -= amount[:, None] * gram[best[1]].conj()
        return ~useful

    start = Pursuit(x, np.zeros(x.shape), problem.matrix.adjoint(problem.Y), _noise_peak(problem))
    return replace(iterate(problem, start, step, max_iter or 200 + 20 * problem.matrix.M), variance=None)


def orthogonal_matching_pursuit(problem: Problem) -> Solution:
    matrix, x, steps = problem.matrix, problem.blank(), count()
    column_energy = matrix.gram.diagonal().real.copy()
    most = min(matrix.M, matrix.N, problem.L or matrix.N)
    if problem.L and most < problem.L:
        warnings.warn(f"omp was asked for {problem.L} atoms, but A has rank {most} at most", stacklevel=2)

    def step(state: OrthogonalPursuit) -> Array:
        if (k := next(steps)) == state.atoms.shape[1]:
            state.widen(min(max(3 * k, 8, matrix.M // 8), most - k))
        best, useful = _best_column(state, column_energy)
        trials, atom = best
        along = state.overlaps[trials, :k, atom].conj()
        outside = column_energy[atom] - energy(along)[:, 0]
        useful &= outside > _IN_SPAN * column_energy[atom]
        scale = np.where(useful, outside**-0.5, 0)[:, None]

        state.atoms[:, k] = atom
        state.overlaps[:, k] = scale * (matrix.gram[atom].conj() - (along[:, None] @ state.overlaps[:, :k])[:, 0])
        state.recipes[:, k, :k] = -scale * (along[:, None] @ state.recipes[:, :k, :k])[:, 0]
        state.recipes[:, k, k] = scale[:, 0]
        amount = scale * state.correlation[best][:, None]
        state.correlation -= amount * state.overlaps[:, k]
        np.add.at(state.x, (trials[:, None], state.atoms[:, : k + 1]), amount * state.recipes[:, k, : k + 1])
        # Dropping trials copies the factors, so finished ones idle until they are the majority.
        return (~useful & (useful.mean() < 0.25)) | (k + 1 == most)

    start = OrthogonalPursuit(
        x=x,
        variance=np.zeros(x.shape),
        correlation=matrix.adjoint(problem.Y),
        floor=_ROUNDING * energy(problem.Y) if problem.L else _noise_peak(problem),
        atoms=np.zeros((len(x), 0), int),
        overlaps=np.zeros((len(x), 0, matrix.N), x.dtype),
        recipes=np.zeros((len(x), 0, 0), x.dtype),
    )
    solution = iterate(problem, start, step, most)
    return replace(solution, variance=None, iterations=np.count_nonzero(solution.x, axis=1))


_STOPS = "until no column matches the residual better than noise of variance σ² would in 95% of draws"
MP = Solver(
    key="mp",
    label="MP",
    summary=f"Matching pursuit: subtracts the best-matching column, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="x"),
    compute=matching_pursuit,
    reads=(MAX_ITER,),
    operations=lambda p: p["N"] * p["M"] * p["L"],
    seconds=lambda p: 2e-5 + 3e-8 * p["N"] * p["L"] + 5e-10 * p["N"] * p["M"],
)
OMP = Solver(
    key="omp",
    label="OMP",
    summary=f"Orthogonal matching pursuit: adds the best-matching column and refits, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="cross"),
    compute=orthogonal_matching_pursuit,
    operations=MP.operations,
    seconds=lambda p: 2e-5 + p["N"] * p["L"] * (3e-8 + 6e-10 * p["L"]) + 5e-10 * p["N"] * p["M"],
)
