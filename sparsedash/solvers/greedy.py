"""The greedy solvers. Each searches in single precision where that pays."""

import warnings
from dataclasses import replace

from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.single_precision import as_float32, float32_pays
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER
from sparsedash.solvers.mp import matching_pursuit

_SINGLE = "single precision"


def _mp(problem: Problem, max_iter: int | None) -> Solution:
    if not float32_pays(problem):
        return matching_pursuit(problem, max_iter)
    return replace(matching_pursuit(as_float32(problem), max_iter), route=_SINGLE)


def _omp(problem: Problem) -> Solution:
    from sparsedash.solvers.compiled.omp import orthogonal_matching_pursuit

    if problem.L and (rank := min(problem.matrix.M, problem.matrix.N)) < problem.L:
        warnings.warn(f"omp was asked for {problem.L} atoms, but A has rank {rank} at most", stacklevel=2)
    if not float32_pays(problem):
        return orthogonal_matching_pursuit(problem)
    first = replace(orthogonal_matching_pursuit(problem, single=True), route=_SINGLE)
    return first.retry(problem, first.status == Status.DIVERGED, orthogonal_matching_pursuit)


_STOPS = "until no column matches the residual better than noise of variance σ² would in 95% of draws"
MP = Solver(
    key="mp",
    label="MP",
    summary=f"Matching pursuit: subtracts the best-matching column, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="x"),
    compute=_mp,
    takes_joint=True,
    reads=(MAX_ITER,),
    operations=lambda p: p["N"] * p["M"] * p["L"],
)
OMP = Solver(
    key="omp",
    label="OMP",
    summary=f"Orthogonal matching pursuit: adds the best-matching column and refits, {_STOPS}.",
    source="thesis chapter 1",
    style=Style("olive", marker="cross"),
    compute=_omp,
    has_kernel=True,
    takes_joint=True,
    operations=MP.operations,
)
