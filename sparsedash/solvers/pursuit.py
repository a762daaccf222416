"""What matching pursuit and its orthogonal form share: the choice of a column, and when to stop choosing."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.iteration import State
from sparsedash.solvers.row_norms import noise_quantile, row_energy

_FALSE_ALARM = 0.05


@dataclass
class Pursuit(State):
    correlation: Array
    """Aᴴr, as (trials, T, N)."""
    floor: Array
    """The ‖a_iᴴr‖²/‖a_i‖² under which a column is not worth taking."""


def noise_peak(problem: Problem) -> Array:
    """The ‖a_iᴴr‖²/‖a_i‖² that T snapshots of noise alone exceed, in any of the N columns, at most 5% of the time."""
    return problem.noise_var * noise_quantile(problem, _FALSE_ALARM / problem.matrix.N)


def best_column(state: Pursuit, matrix: Matrix) -> tuple[Array, Array, Array]:
    """The index of each trial, its best match, and whether that stands above the floor."""
    score = row_energy(state.correlation)[:, 0] / matrix.column_energy
    trials, atom = np.arange(len(score)), score.argmax(axis=1)
    return trials, atom, score[trials, atom] > state.floor[:, 0, 0]


def gram_columns(matrix: Matrix, expected: int) -> Callable[[Array], Array]:
    """Aᴴa_i for each given i. All of AᴴA is formed only if the `expected` number of these repays it."""
    if 2 * expected > matrix.N:
        return lambda atoms: matrix.gram.take(atoms, axis=0).conj()
    return lambda atoms: matrix.adjoint(matrix.columns(atoms))
