"""Orthogonal matching pursuit (Pati, Rezaiifar and Krishnaprasad, 1993).

For T snapshots it is simultaneous OMP with the ℓ2 norm (Cotter, Rao, Engan and Kreutz-Delgado, 2005). From an empty
support S and r = y, repeat

    i = argmax ‖a_iᴴr‖/‖a_i‖;   S = S ∪ {i};   x_S = argmin ‖y − A_S·x_S‖;   r = y − A_S·x_S.

Gram-Schmidt turns the k-th chosen column into a unit vector q_k, so that the refit is r = r − q_k·q_kᴴr. Only Aᴴr and
the Aᴴq_k are kept, and x is fitted at the end.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import iterate
from sparsedash.solvers.pursuit import Pursuit, best_column, gram_columns, noise_peak

_ROUNDING = {np.dtype("d"): 1e-24, np.dtype("f"): 1e-10}
"""By precision. A squared correlation this far under ‖y‖² is rounding error."""
_IN_SPAN = {np.dtype("d"): 1e-12, np.dtype("f"): 1e-3}
"""By precision. A column with less than this share of its energy outside the chosen ones adds nothing."""


@dataclass
class OrthogonalPursuit(Pursuit):
    trials: Array
    atoms: Array
    """−1 where a step took none."""
    overlaps: Array
    """Row k is Aᴴq_k."""

    def widen(self, room: int) -> None:
        (trials, taken, N), atoms, overlaps = self.overlaps.shape, self.atoms, self.overlaps
        self.atoms, self.overlaps = np.empty((trials, room), int), np.empty((trials, room, N), overlaps.dtype)
        self.atoms[:, :taken], self.overlaps[:, :taken] = atoms, overlaps


def _least_squares(matrix: Matrix, Y: Array, atoms: Array) -> Array:
    """The best fit to each trial's snapshots from its atoms."""
    unused = atoms < 0
    columns = matrix.columns(atoms)
    columns[unused] = 0
    system, adjoint = np.eye(atoms.shape[1]) * unused[:, None], columns.conj()
    fit = np.linalg.solve(system + adjoint @ columns.mT, adjoint @ Y.mT)
    # The spare last entry takes the zeros of the unused places.
    x = np.zeros((*Y.shape[:2], matrix.N + 1), Y.dtype)
    x[np.arange(len(Y))[:, None], :, atoms] = fit
    return x[..., :-1]


def orthogonal_matching_pursuit(problem: Problem, rounded: Problem | None = None) -> Solution:
    """Take L atoms if L is given, and otherwise those that stand above the noise.

    They are chosen on `rounded`, a copy in lower precision, if there is one. A trial that meets the limits of that
    precision is marked as diverged.
    """
    search, x, steps = rounded or problem, problem.zeros(), count()
    matrix = search.matrix
    most, precision = min(matrix.M, matrix.N, problem.L or matrix.N), matrix.column_energy.dtype
    expected = most if problem.L else min(most, max(8, matrix.M // 8))
    overlaps_with, least_outside = gram_columns(matrix, len(x) * expected), _IN_SPAN[precision] * matrix.column_energy

    def step(state: OrthogonalPursuit) -> Array:
        if (k := next(steps)) == state.atoms.shape[1]:
            state.widen(min(3 * k, most))
        trials, atom, useful = best_column(state, matrix)
        overlap = overlaps_with(atom) - np.vecmat(state.overlaps[trials, :k, atom], state.overlaps[:, :k])
        outside = overlap[trials, atom].real
        taken = useful & (outside > least_outside[atom])
        scale = np.where(taken, outside**-0.5, 0)[:, None]
        state.atoms[:, k] = np.where(taken, atom, -1)
        overlap = np.multiply(scale, overlap, out=state.overlaps[:, k])
        state.correlation -= (scale * state.correlation[trials, :, atom])[..., None] * overlap[:, None]
        # Dropping trials copies the factors, so finished ones idle until they are the majority.
        leaving = k + 1 == most or 4 * np.count_nonzero(taken) < len(taken)
        done = (~taken | (k + 1 == most)) if leaving else np.zeros(len(taken), bool)
        if leaving or problem.keep_history:
            state.x = _least_squares(problem.matrix, problem.Y[state.trials], state.atoms[:, : k + 1])
            if rounded:
                state.x[~taken if problem.L else useful & ~taken] = np.nan
        return done

    start = OrthogonalPursuit(
        x=x,
        variance=np.zeros((len(x), 1, 1)),
        correlation=matrix.adjoint(search.Y),
        floor=_ROUNDING[precision] * trial_energy(problem.Y) if problem.L else noise_peak(problem),
        trials=np.arange(len(x)),
        atoms=np.empty((len(x), expected), int),
        overlaps=np.empty((len(x), expected, matrix.N), search.Y.dtype),
    )
    solution = iterate(problem, start, step, most)
    solution.variance, solution.iterations = None, solution.x.any(axis=1).sum(axis=1)
    return solution
