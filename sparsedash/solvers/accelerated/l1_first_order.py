"""Cheap first-order steps for the ℓ1 programmes, and the test of whether their answer can be trusted.

AMP and ADMM stop when the optimality conditions nearly hold. That puts x near the minimiser only if the objective
curves in every direction. It is almost flat between two nearly parallel columns, and for basis pursuit also where x
has too many large entries to be recovered well. Such trials go on to the interior-point method, as does any trial
that does not settle.
"""

import math
from collections.abc import Callable

import numpy as np

from sparsedash.linalg.arrays import Array, row_energy
from sparsedash.linalg.crowding import largest_overlaps, typical
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.accelerated.l1_admm import admm
from sparsedash.solvers.accelerated.single_precision import float32_pays
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.interior_point import interior_point
from sparsedash.solvers.l1_program import Program

_FEWEST = 16
"""Rows and columns. Messages need some to average over."""
_USUAL, _PATIENT, _STRICT = 1e-2, 5e-4, 5e-5
"""ADMM's accuracies: as a first method, for trials that AMP could not settle, and on coherent columns."""
_PARALLEL, _COHERENT = 0.8, 0.4
"""Overlaps |a_iᴴa_j| of unit columns. A typical column's largest overlap is coherent if it also exceeds chance."""
_ROWS_COMPARED = 40
"""Random columns all but never overlap by 0.8 on so many rows, and parallel ones are parallel on any rows."""
_SPREAD = np.arange(_ROWS_COMPARED) * (math.sqrt(5) - 1) / 2 % 1
"""Where those rows lie. The golden ratio gives them no period, which a Fourier matrix would alias."""
_COLUMNS_SAMPLED, _OVERLAPS_AT_ONCE = 16, 2**17
_LARGE, _CROWDED = 6, 0.3
"""Basis pursuit is near its phase transition when entries above this many σ number this share of M."""


def _largest_overlaps(matrix: Matrix, columns: Array) -> Array:
    """Of each of these columns with any other, a block at a time."""
    A, norms, stride = matrix.A, np.sqrt(matrix.column_energy), max(1, _OVERLAPS_AT_ONCE // matrix.N)
    largest = np.empty(len(columns))
    with np.errstate(all="ignore"):
        for first in range(0, len(columns), stride):
            part = columns[first : first + stride]
            largest[first : first + stride] = largest_overlaps(A.take(part, axis=1).T.conj().dot(A), part, norms)
    return largest


def _screen(matrix: Matrix) -> Matrix:
    """Some of its rows, where overlaps are screened for a fraction of the cost."""
    return Matrix(matrix.A[(_SPREAD * matrix.M).astype(int)]) if matrix.M > 2 * _ROWS_COMPARED else matrix


def _typical_overlap(matrix: Matrix) -> float:
    """Over a sample of columns."""
    return typical(_largest_overlaps(matrix, np.arange(0, matrix.N, 1 + matrix.N // _COLUMNS_SAMPLED)))


def _coherent_from(matrix: Matrix) -> float:
    # Random columns of d real entries overlap by c with a chance of about (1 − c²)^(d/2). This makes that 1/(10N).
    return max(_COHERENT, math.sqrt(1 - (10 * matrix.N) ** (-(1 if matrix.is_complex else 2) / matrix.M)))


def _uses_parallel(matrix: Matrix, screen: Matrix, x: Array) -> Array:
    """Whether each trial's support holds a column that is nearly parallel to another column of A."""
    used = np.logical_or.reduce(x, axis=(0, 1)).nonzero()[0]
    if not len(suspects := used[~(_largest_overlaps(screen, used) <= _PARALLEL)]):
        return np.zeros(len(x), bool)
    parallel = suspects[_largest_overlaps(matrix, suspects) > _PARALLEL]
    return np.logical_or.reduce(x[..., parallel], axis=(1, 2))


def _is_crowded(program: Program, x: Array) -> Array:
    matrix = program.problem.matrix
    large = row_energy(x) > _LARGE**2 * program.error_scale() / matrix.N
    return (large.sum(axis=(1, 2)) > _CROWDED * matrix.M) & (matrix.M < matrix.N)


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


def admm_first(program: Program, accuracy: float = _USUAL) -> Solution:
    """ADMM, unless most columns are nearly parallel to another, and then the interior-point method."""
    matrix = program.problem.matrix
    if (overlap := _typical_overlap(matrix)) > _PARALLEL:
        return interior_point(program)
    solution = admm(program, _STRICT if overlap > _coherent_from(matrix) else accuracy)
    unfinished = (solution.status != Status.CONVERGED) | _uses_parallel(matrix, _screen(matrix), solution.x)
    if program.penalties is None and program.allowance is None:
        unfinished |= _is_crowded(program, solution.x)
    _hand_on(program, solution, unfinished, interior_point)
    return solution


def amp_first(program: Program) -> Solution:
    """AMP, if A is large enough and no more coherent than a random matrix, and then `admm_first`."""
    single = float32_pays(program.problem)
    matrix = program.problem.matrix.single if single else program.problem.matrix
    screen = _screen(matrix)
    if min(matrix.M, matrix.N) < _FEWEST or _typical_overlap(screen) > _coherent_from(screen):
        return admm_first(program, _PATIENT)
    from sparsedash.solvers.compiled.l1_amp import amp

    solution = amp(program, single)
    parallel = _uses_parallel(matrix, screen, solution.x)
    unsettled = (solution.status != Status.CONVERGED) & ~parallel
    _hand_on(program, solution, unsettled, lambda rest: admm_first(rest, _PATIENT))
    _hand_on(program, solution, parallel, interior_point)
    return solution
