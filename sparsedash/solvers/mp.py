"""Matching pursuit (Mallat and Zhang, 1993), and for T snapshots M-BMP (Cotter, Rao, Engan and Kreutz-Delgado, 2005).

From x = 0 and r = y, repeat

    i = argmax ‖a_iᴴr‖/‖a_i‖;   c = a_iᴴr/‖a_i‖²;   x_i = x_i + c;   r = r − a_i·c,

where the norm runs over the snapshots. Only the correlations Aᴴr are kept, and not r itself.
"""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import iterate
from sparsedash.solvers.pursuit import Pursuit, best_column, gram_columns, noise_peak


def matching_pursuit(problem: Problem, max_iter: int | None) -> Solution:
    matrix, x = problem.matrix, problem.zeros()
    overlaps_with = gram_columns(matrix, len(x) * matrix.M // 4)

    def step(state: Pursuit) -> Array:
        trials, atom, useful = best_column(state, matrix)
        amount = state.correlation[trials, :, atom] * (useful / matrix.column_energy[atom])[:, None]
        state.x[trials, :, atom] += amount
        state.correlation -= amount[..., None] * overlaps_with(atom)[:, None]
        return ~useful

    start = Pursuit(x, np.zeros((len(x), 1, 1)), matrix.adjoint(problem.Y), noise_peak(problem))
    return replace(iterate(problem, start, step, max_iter or 200 + 20 * matrix.M), variance=None)
