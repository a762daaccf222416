"""Matching pursuit (Mallat and Zhang, 1993), and for T snapshots M-BMP (Cotter, Rao, Engan and Kreutz-Delgado, 2005).

From x = 0 and r = y, repeat

    i = argmax ‖a_iᴴr‖/‖a_i‖;   c = a_iᴴr/‖a_i‖²;   x_i = x_i + c;   r = r − a_i·c,

where the norm runs over the snapshots. Only the correlations Aᴴr are kept, and not r itself.
"""

from dataclasses import dataclass, replace

import numpy as np

from sparsedash.linalg.arrays import Array, row_energy
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import State, iterate
from sparsedash.solvers.row_norms import noise_peak


@dataclass
class Pursuit(State):
    correlation: Array
    """Aᴴr, as (trials, T, N)."""
    floor: Array
    """The ‖a_iᴴr‖²/‖a_i‖² under which a column is not worth taking."""


def matching_pursuit(problem: Problem, max_iter: int | None) -> Solution:
    matrix, x = problem.matrix, problem.zeros()
    gram_pays = len(x) * matrix.M > 2 * matrix.N

    def step(state: Pursuit) -> Array:
        score = row_energy(state.correlation)[:, 0] / matrix.column_energy
        trials, atom = np.arange(len(score)), score.argmax(axis=1)
        useful = score[trials, atom] > state.floor[:, 0, 0]
        amount = state.correlation[trials, :, atom] * (useful / matrix.column_energy[atom])[:, None]
        overlaps = matrix.gram.take(atom, axis=0).conj() if gram_pays else matrix.adjoint(matrix.columns(atom))
        state.x[trials, :, atom] += amount
        state.correlation -= amount[..., None] * overlaps[:, None]
        return np.logical_not(useful)

    start = Pursuit(x, np.zeros((len(x), 1, 1)), matrix.adjoint(problem.Y), noise_peak(problem))
    return replace(iterate(problem, start, step, max_iter or 200 + 20 * matrix.M), variance=None)
