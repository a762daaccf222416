"""The ℓ1 family (1.7, 1.8, 1.10), by ADMM: pull towards the data, shrink the moduli, and carry the difference.

In the basis of A's singular vectors the pull is a gain on each component of the residual. The three
problems differ in that gain alone. Under the default stopping rule, BPDN and LASSO try message passing first.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.linalg.operator import Operator
from sparsedash.method import Style
from sparsedash.solvers import l1_messages
from sparsedash.solvers.base import Solution, Solver, Status
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.proximal import descend
from sparsedash.solvers.rows import Problem, by_rows

_USUAL, _PATIENT = 0.01, 0.0005
"""Accuracies. Where messages fail, columns may be nearly parallel, and a nonzero creeps between them in tiny steps."""
_OVERSHOOT = 1.5
_RETUNED_STEPS = 300
"""ADMM is sure to converge only once its threshold stops changing."""


@dataclass
class Split(State):
    """`variance` holds Nσ², the scale against which a step counts as small."""

    rows: Array
    y: Array
    """In the basis of A's left singular vectors."""
    noise_var: Array
    out_of_reach: Array
    """The energy of y that no x can explain."""
    carried: Array
    threshold: Array
    multiplier: Array
    weights: Array
    """Each entry's share of the penalty, about 1."""


Gain = Callable[[Split, Array], Array]
"""(state, residual) -> the factor on each component of the residual."""


def _strengths(problem: Problem) -> Array:
    """Squared singular values, with those that are rounding error set to zero."""
    s2 = problem.matrix.spectrum.s2
    return np.where(s2 > DEPENDENT * s2.max(), s2, 0)


def _minimise(
    problem: Problem, gain: Gain, tol: float | None, max_iter: int | None, accuracy: float, weights: Array | None = None
) -> Solution:
    matrix, steps = problem.matrix.spectrum.D, count(1)

    def step(state: Split) -> Array:
        fitted = state.x - state.carried
        residual = state.y - matrix.forward(fitted)
        fitted += matrix.adjoint(gain(state, residual) * residual)
        target = state.carried + state.x + _OVERSHOOT * (fitted - state.x)
        threshold = state.threshold * state.weights
        state.carried = target * (threshold / np.maximum(np.abs(target), threshold))
        x = target - state.carried
        apart, moved, state.x = energy(fitted - x), energy(x - state.x), x
        # A low threshold makes every step short, however far there is to go.
        progress = moved * np.maximum(1, state.noise_var * 4 / (state.threshold**2 * column_energy))
        if (taken := next(steps)) < _RETUNED_STEPS and taken % 2 == 0:
            # Shrinking too hard keeps the two estimates apart; too gently, and they creep along together.
            change = np.where(apart > moved, 0.7, np.where(moved > 30 * apart, 1.4, 1))
            state.threshold *= change
            state.carried *= change
        return settled(apart + progress, x, state.variance, tol, accuracy)

    x, column_energy = problem.blank(), problem.matrix.mean_column_energy
    y = problem.Y @ problem.matrix.spectrum.U.conj() * (_strengths(problem) > 0)
    start = Split(
        x=x,
        variance=problem.noise_var * matrix.N / column_energy,
        rows=np.arange(len(x)),
        y=y,
        noise_var=problem.noise_var,
        out_of_reach=energy(problem.Y) - energy(y),
        carried=x.copy(),
        threshold=np.sqrt((0.5 * energy(y) / matrix.N + problem.noise_var) / column_energy),
        multiplier=np.zeros((len(x), 1)),
        weights=np.ones((len(x), 1)) if weights is None else weights,
    )
    return replace(iterate(problem, start, step, max_iter or 3000), variance=None)


def basis_pursuit(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ‖x‖₁ with Ax = y; where there is no such x, among the least-squares fits."""
    s2 = _strengths(problem)
    inverse = np.divide(1, s2, out=np.zeros_like(s2), where=s2 > 0)
    return _minimise(problem, lambda state, residual: inverse, tol, max_iter, _USUAL)


def _messages_first(
    problem: Problem,
    quick: Callable[[Problem], Solution],
    sure: Callable[[Problem, float | None, int | None], Solution],
    tol: float | None,
    max_iter: int | None,
) -> Solution:
    """Messages need a few rows and columns to average over, and have a stopping rule of their own."""
    if tol is not None or max_iter is not None or min(problem.matrix.M, problem.matrix.N) < 16:
        return sure(problem, tol, max_iter)
    first = quick(problem)
    return first.retry(problem, first.status != Status.CONVERGED, lambda rest: sure(rest, None, None))


def _within_noise(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    s2 = _strengths(problem)

    def gain(state: Split, residual: Array) -> Array:
        allowed = np.maximum(problem.matrix.M * state.noise_var - state.out_of_reach, 1e-12 * state.noise_var)
        power = abs2(residual) * (s2 > 0)
        # Newton's method on 1/‖what is left‖, which is nearly linear in the constraint's multiplier.
        for _ in range(2):
            kept = 1 / (1 + state.multiplier * s2)
            parts = power * kept * kept
            left, slope = parts.sum(axis=1, keepdims=True), ((parts * kept) @ s2)[:, None]
            # fmax also turns the 0/0 of an exact fit into a multiplier of zero.
            state.multiplier = np.fmax(state.multiplier + left / slope * (np.sqrt(left / allowed) - 1), 0)
        return state.multiplier / (1 + state.multiplier * s2)

    return _minimise(problem, gain, tol, max_iter, _PATIENT)


def basis_pursuit_denoising(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ‖x‖₁ with ‖y − Ax‖² ≤ Mσ²; where there is no such x, among the least-squares fits."""
    return _messages_first(problem, l1_messages.within_noise, _within_noise, tol, max_iter)


def _penalty(problem: Problem) -> Array:
    return np.sqrt(problem.noise_var * (math.log(max(problem.matrix.N, 2)) / 2))


def _penalised(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    return _weighted_lasso(problem, _penalty(problem), tol, max_iter, _PATIENT)


def lasso(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    """The least ½‖y − Ax‖² + λ‖x‖₁, with λ = σ·√(½ ln N)."""
    if isinstance(problem.matrix, Operator):
        return descend(problem, _penalty(problem), tol, max_iter or 3000)
    return _messages_first(problem, lambda each: l1_messages.penalised(each, _penalty(each)), _penalised, tol, max_iter)


def weighted_lasso(problem: Any, penalties: Array) -> Solution:
    """The least ½‖y − Ax‖² + Σλ_i|x_i|, for positive `penalties` λ of shape (trials, 1, N)."""
    solution: Solution = by_rows(_weighted_lasso)(problem, penalties=penalties[:, 0])
    return solution


def _weighted_lasso(
    problem: Problem, penalties: Array, tol: float | None = None, max_iter: int | None = None, accuracy: float = _USUAL
) -> Solution:
    """The least ½‖y − Ax‖² + Σλ_i|x_i|, for positive `penalties` λ: one for each trial, or shaped like x."""
    s2, usual = _strengths(problem), np.median(penalties, axis=1, keepdims=True)

    def gain(state: Split, residual: Array) -> Array:
        return 1 / (s2 + usual[state.rows] / state.threshold)

    return _minimise(problem, gain, tol, max_iter, accuracy, penalties / usual)


BP = Solver(
    key="bp",
    label="BP",
    summary="Basis pursuit: the least ℓ1 norm that fits y exactly, noise included.",
    source="thesis 1.7",
    style=Style("purple", marker="triangle-up"),
    compute=by_rows(basis_pursuit),
    reads=(TOL, MAX_ITER),
    operations=lambda p: p["N"] ** 3,
)
BPDN = replace(
    BP,
    key="bpdn",
    label="BPDN",
    summary="Basis pursuit denoising: the least ℓ1 norm that leaves a squared residual of at most Mσ².",
    source="thesis 1.8",
    style=Style("purple", marker="triangle-right"),
    compute=by_rows(basis_pursuit_denoising),
)
LASSO = replace(
    BP,
    key="lasso",
    label="LASSO",
    summary="The least ½‖y − Ax‖² + λ‖x‖₁, with λ = σ·√(½ ln N).",
    source="thesis 1.10",
    style=Style("purple", marker="pentagon"),
    compute=by_rows(lasso),
    takes_operator=True,
)
