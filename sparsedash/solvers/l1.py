"""The ℓ1 family: three convex programmes (thesis 1.7, 1.8 and 1.10), each defined by its minimiser.

With T snapshots ‖x‖₁ is the ℓ2,1 norm Σ‖x_i‖, where x_i holds entry i of every snapshot (Malioutov, Çetin and
Willsky, 2005). `interior_point` solves all three on any matrix, and `fista` the LASSO on an operator. AMP, ADMM
and coordinate descent usually reach the same minimisers far sooner: see `accelerated/l1_first_order.py`.
"""

import math
from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.operator import Operator
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.l1_first_order import admm_first, amp_first
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.fista import fista
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.l1_program import Program
from sparsedash.solvers.row_norms import noise_chance, noise_quantile

_OPERATOR_STEPS = 3000
"""FISTA's limit when `max_iter` is unset. The other methods each have their own."""


def _program(problem: Problem, tol: float | None, max_iter: int | None, **term: Array) -> Program:
    return Program(problem, tol, np.full(len(problem.Y), max_iter or np.inf), **term)


def basis_pursuit(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ‖x‖₁ with Ax = y; where there is no such x, among the least-squares fits."""
    return admm_first(_program(problem, tol, max_iter))


def basis_pursuit_denoising(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ‖x‖₁ with ‖y − Ax‖² ≤ MTσ²; where there is no such x, among the least-squares fits."""
    allowance = problem.matrix.M * problem.T * problem.noise_var
    return amp_first(_program(problem, tol, max_iter, allowance=allowance))


def lasso_penalty(problem: Problem) -> Array:
    """λ = σ·√(½ ln N) for one snapshot. For T, the λ that noise alone exceeds in a column just as often."""
    chance = noise_chance(problem, math.log(max(problem.matrix.N, 2)) / 2)
    return np.sqrt(problem.noise_var * noise_quantile(problem, chance))


def lasso(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ½‖y − Ax‖² + λ‖x‖₁."""
    if isinstance(problem.matrix, Operator):
        return fista(_program(problem, tol, max_iter or _OPERATOR_STEPS, penalties=lasso_penalty(problem)))
    return amp_first(_program(problem, tol, max_iter, penalties=lasso_penalty(problem)))


def weighted_lasso(problem: Problem, penalties: Array) -> Solution:
    """The least ½‖y − Ax‖² + Σλ_i‖x_i‖, for positive `penalties` λ of shape (trials, 1, N)."""
    return admm_first(_program(problem, None, None, penalties=penalties))


BP = Solver(
    key="bp",
    label="BP",
    summary="Basis pursuit: the least ℓ1 norm that fits y exactly, noise included.",
    source="thesis 1.7",
    style=Style("purple", marker="triangle-up"),
    compute=basis_pursuit,
    reads=(TOL, MAX_ITER),
    takes_joint=True,
    operations=lambda p: p["N"] ** 3,
)
BPDN = replace(
    BP,
    key="bpdn",
    label="BPDN",
    summary="Basis pursuit denoising: the least ℓ1 norm that leaves a squared residual of at most Mσ².",
    source="thesis 1.8",
    style=Style("purple", marker="triangle-right"),
    compute=basis_pursuit_denoising,
    has_kernel=True,
)
LASSO = replace(
    BP,
    key="lasso",
    label="LASSO",
    summary="The least ½‖y − Ax‖² + λ‖x‖₁, with λ = σ·√(½ ln N).",
    source="thesis 1.10",
    style=Style("purple", marker="pentagon"),
    compute=lasso,
    has_kernel=True,
    takes_operator=True,
)
