"""The default solver. On an operator it has only GAMP, so the operator is written out where that is not enough."""

from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.crowding import largest_overlaps, typical
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.operator import Operator
from sparsedash.model.problem import Problem
from sparsedash.recovery.memory import COPIES_OF_A, fits
from sparsedash.recovery.verdict import judged
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Status

DEFAULT_SOLVER = "auto"
"""The most dependable in `python -m benchmarks default_solver`."""
_SAMPLED, _AT_ONCE = 16, 256
_OVERLAPPING = 0.5
"""GAMP can come to rest on a wrong support, with a residual that looks right, if columns overlap this much."""


def run_default(
    problem: Problem, stated: Array | None, tol: float | None = None, max_iter: int | None = None
) -> Solution:
    """The judged solution. `stated` is the user's noise variance."""
    method, matrix = SOLVERS[DEFAULT_SOLVER], problem.matrix

    def run(posed: Problem) -> Solution:
        return judged(method, posed, method.compute(posed, tol=tol, max_iter=max_iter), stated)

    if not isinstance(matrix, Operator):
        return run(problem)
    if not fits(COPIES_OF_A * matrix.M * matrix.N, matrix.is_complex):
        if problem.nonnegative:
            raise ValueError("nonnegative needs the entries of A, and this LinearOperator is too large to write out")
        return run(problem)
    tried = []
    if not problem.nonnegative and not _overlaps(matrix):
        first = run(problem)
        as_asked = (first.status == Status.ITERATION_LIMIT) & (max_iter is not None)
        if ((first.status == Status.CONVERGED) | as_asked).all():
            return first
        tried = [first.route]
    solution = run(replace(problem, matrix=_written_out(matrix, problem)))
    return replace(solution, route=", ".join([*tried, "A written out", solution.route]))


def _unit_vectors(places: Array, length: int, is_complex: bool) -> Array:
    return (places[:, None] == np.arange(length)).astype(complex if is_complex else float)


def _overlaps(matrix: Operator) -> bool:
    """Whether a typical column, of a few that are spread over A, is close to another."""
    places = np.linspace(0, matrix.N - 1, _SAMPLED).astype(int)
    products = matrix.adjoint(matrix.forward(_unit_vectors(places, matrix.N, matrix.is_complex)))
    return typical(largest_overlaps(products, places, np.sqrt(matrix.column_energy))) > _OVERLAPPING


def _written_out(matrix: Operator, problem: Problem) -> Matrix:
    """Along its shorter side, a block at a time."""
    A, by_rows = np.empty((matrix.M, matrix.N), problem.Y.dtype), matrix.M < matrix.N
    count = min(A.shape)
    for start in range(0, count, _AT_ONCE):
        block = slice(start, start + _AT_ONCE)
        units = _unit_vectors(np.arange(count)[block], count, matrix.is_complex)
        if by_rows:
            A[block] = matrix.adjoint(units).conj()
        else:
            A[:, block] = matrix.forward(units).T
        if problem.progress:
            problem.progress("writing out A", start / count)
    return Matrix(A)
