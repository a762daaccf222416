"""Cheap first-order steps for the ℓ1 programmes, and the test of whether their answer can be trusted.

AMP and ADMM stop when the optimality conditions nearly hold. That puts x near the minimiser only if the objective
curves in every direction. It is almost flat between two nearly parallel columns, and for basis pursuit also where x
has too many large entries to be recovered well. Such trials, and any that do not settle, go on to a method that is
exact: coordinate descent after AMP, and in the end the interior-point method.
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
_SMALLEST = 10_000
"""Entries of A. On fewer, checking whether AMP suits A takes longer than an exact solve."""
_USUAL, _STRICT = 1e-2, 5e-5
"""ADMM's accuracies. The strict one is for coherent columns."""
_CLOSE, _EXACT = 1e-4, 1e-8
"""The accuracies of coordinate descent. The exact one is for columns that may overlap."""
_PARALLEL, _COHERENT = 0.8, 0.4
"""Overlaps |a_iᴴa_j| of unit columns. A typical column's largest overlap is coherent if it also exceeds chance."""
_OVERLAPPING = 0.6
"""With a larger overlap in its support, AMP can stop over 0.1 dB from the minimiser."""
_ROWS_COMPARED = 40
"""Random columns seldom overlap by 0.6 on so many rows, and parallel ones are parallel on any rows."""
_SPREAD = np.arange(_ROWS_COMPARED) * (math.sqrt(5) - 1) / 2 % 1
"""Where those rows lie. The golden ratio gives them no period, which a Fourier matrix would alias."""
_COLUMNS_SAMPLED, _OVERLAPS_AT_ONCE = 16, 2**17
_LARGE, _CROWDED = 6, 0.3
"""Basis pursuit is near its phase transition when entries above this many σ number this share of M."""

Sequel = Callable[[Program, Array], Solution]
"""It is given the programme of the trials that are handed on, and their mask."""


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


def _uses_overlapping(matrix: Matrix, screen: Matrix, x: Array, least: float) -> Array:
    """Whether each trial's support holds a column that overlaps another column of A by more than `least`."""
    used = np.logical_or.reduce(x, axis=(0, 1)).nonzero()[0]
    if not len(suspects := used[~(_largest_overlaps(screen, used) <= least)]):
        return np.zeros(len(x), bool)
    overlapping = suspects if screen is matrix else suspects[_largest_overlaps(matrix, suspects) > least]
    return np.logical_or.reduce(x[..., overlapping], axis=(1, 2))


def _is_crowded(program: Program, x: Array) -> Array:
    matrix = program.problem.matrix
    large = row_energy(x) > _LARGE**2 * program.error_scale() / matrix.N
    return (large.sum(axis=(1, 2)) > _CROWDED * matrix.M) & (matrix.M < matrix.N)


def _hand_on(program: Program, solution: Solution, unfinished: Array, method: Sequel) -> None:
    """Solve the unfinished trials by another method, with the steps that they have left."""
    if not np.count_nonzero(unfinished):
        return
    solution.status[unfinished] = Status.ITERATION_LIMIT
    if (trials := unfinished & (solution.iterations < program.steps_left)).any():
        rest = method(program.only(trials, solution.iterations), trials)
        solution.x[trials], solution.status[trials] = rest.x, rest.status
        solution.iterations[trials] += rest.iterations
        solution.history += rest.history
        solution.route += f", then {rest.route}"


def admm_first(program: Program) -> Solution:
    """ADMM, unless most columns are nearly parallel to another, and then the interior-point method."""
    matrix = program.problem.matrix
    if (overlap := _typical_overlap(matrix)) > _PARALLEL:
        return interior_point(program)
    solution = admm(program, _STRICT if overlap > _coherent_from(matrix) else _USUAL)
    parallel = _uses_overlapping(matrix, _screen(matrix), solution.x, _PARALLEL)
    unfinished = (solution.status != Status.CONVERGED) | parallel
    if program.penalties is None:
        unfinished |= _is_crowded(program, solution.x)
    _hand_on(program, solution, unfinished, lambda rest, _: interior_point(rest))
    return solution


def amp_first(program: Program) -> Solution:
    """AMP, if A is large enough and no more coherent than a random matrix, and then the two exact methods."""
    from sparsedash.solvers.compiled.l1_amp import amp
    from sparsedash.solvers.compiled.l1_descent import descend

    single = float32_pays(program.problem)
    matrix = program.problem.matrix.single if single else program.problem.matrix
    screen = _screen(matrix)
    is_small = min(matrix.M, matrix.N) < _FEWEST or matrix.M * matrix.N < _SMALLEST
    if is_small or _typical_overlap(screen) > _coherent_from(screen):
        solution = descend(program, program.problem.zeros(), _EXACT)
    else:
        solution = amp(program, single)
        overlapping = _uses_overlapping(matrix, screen, solution.x, _OVERLAPPING)
        if not np.count_nonzero(unfinished := (solution.status != Status.CONVERGED) | overlapping):
            return solution
        # A trial that diverged has no support to judge by.
        accuracy = np.where(overlapping | (solution.status == Status.DIVERGED), _EXACT, _CLOSE)
        _hand_on(program, solution, unfinished, lambda rest, rows: descend(rest, solution.x[rows], accuracy[rows]))
    _hand_on(program, solution, solution.status != Status.CONVERGED, lambda rest, _: interior_point(rest))
    return solution
