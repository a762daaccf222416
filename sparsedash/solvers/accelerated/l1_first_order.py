"""Cheap first-order steps for the ℓ1 programmes, and the test of whether their answer can be trusted.

AMP and ADMM stop when the optimality conditions nearly hold. That puts x near the minimiser only if the objective
curves in every direction. Between two nearly parallel columns it is almost flat, so a trial that uses such a column
goes on to the interior-point method, as does any trial that does not settle.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sparsedash.linalg.arrays import Array, column_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.accelerated.l1_admm import admm
from sparsedash.solvers.accelerated.l1_amp import FEWEST, amp
from sparsedash.solvers.accelerated.single_precision import float32_pays
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.interior_point import interior_point
from sparsedash.solvers.l1_program import Program

_PARALLEL = 0.8
"""The overlap |a_iᴴa_j| of unit columns from which they count as nearly parallel."""
_ROWS_COMPARED = 40
"""Random columns all but never overlap that much on so many rows, and parallel ones are parallel on any rows."""
_COLUMNS_SAMPLED, _OVERLAPS_AT_ONCE = 16, 2**18


def _has_parallel(matrix: Matrix, columns: Array) -> Array:
    """Whether each of these columns is nearly parallel to another column of A."""
    # The golden ratio spreads the rows without a period, which a Fourier matrix would alias.
    spread = (np.arange(_ROWS_COMPARED) * 0.6180339887 % 1 * matrix.M).astype(int)
    A = matrix.A[spread] if matrix.M > 2 * _ROWS_COMPARED else matrix.A
    found = _overlaps_another(A, columns)
    if len(A) < matrix.M and found.any():
        found[found] = _overlaps_another(matrix.A, columns[found])
    return found


def _overlaps_another(A: Array, columns: Array) -> Array:
    norms = np.sqrt(column_energy(A))
    unit = (A * (1 / np.where(norms > 0, norms, 1))).astype("F" if A.dtype.kind == "c" else "f", copy=False)
    # A column that is zero on these rows is not cleared by them.
    found, stride = norms[columns] == 0, max(1, _OVERLAPS_AT_ONCE // A.shape[1])
    for first in range(0, len(columns), stride):
        part = columns[first : first + stride]
        overlaps = np.abs(unit[:, part].conj().T @ unit)
        overlaps[np.arange(len(part)), part] = 0
        found[first : first + stride] |= overlaps.max(axis=1) > _PARALLEL
    return found


def _uses_parallel(matrix: Matrix, x: Array) -> Array:
    support = np.asarray(x.any(axis=1))
    used = np.flatnonzero(support.any(axis=0))
    return np.asarray(support[:, used[_has_parallel(matrix, used)]].any(axis=1))


def _hand_on(program: Program, solution: Solution, unfinished: Array, method: Callable[[Program], Solution]) -> None:
    """Solve the unfinished trials by another method, with the steps that they have left."""
    if not np.count_nonzero(unfinished):
        return
    solution.status[unfinished] = Status.ITERATION_LIMIT
    if (trials := unfinished & (solution.iterations < program.steps_left)).any():
        rest = method(program.only(trials, solution.iterations))
        solution.x[trials], solution.status[trials] = rest.x, rest.status
        solution.iterations[trials] += rest.iterations
        solution.history += rest.history
        solution.route += f", then {rest.route}"


def admm_first(program: Program, accuracy: float) -> Solution:
    """ADMM, unless most columns are nearly parallel to another, and then the interior-point method."""
    matrix = program.problem.matrix
    if _has_parallel(matrix, np.arange(0, matrix.N, 1 + matrix.N // _COLUMNS_SAMPLED)).mean() > 0.5:
        return interior_point(program)
    solution = admm(program, accuracy)
    unfinished = (solution.status != Status.CONVERGED) | _uses_parallel(matrix, solution.x)
    _hand_on(program, solution, unfinished, interior_point)
    return solution


def amp_first(program: Program, accuracy: float) -> Solution:
    """AMP, and then `admm_first` to this `accuracy`."""
    matrix = program.problem.matrix
    if min(matrix.M, matrix.N) < FEWEST:
        return admm_first(program, accuracy)
    solution = amp(program)
    parallel = _uses_parallel(matrix.single if float32_pays(program.problem) else matrix, solution.x)
    _hand_on(
        program, solution, (solution.status != Status.CONVERGED) & ~parallel, partial(admm_first, accuracy=accuracy)
    )
    _hand_on(program, solution, parallel, interior_point)
    return solution
