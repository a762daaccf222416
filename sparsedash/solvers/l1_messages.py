"""LASSO and BPDN by message passing: a dozen products with A and no factorisation, if A is like a random matrix.

With c a little above the mean energy of a column, repeat

    z = y − Ax + b·z;  θ = λ/c + b·θ;  x = shrink(x + Aᴴz/c, θ),

where b is the shrinkage's total slope over M. At a fixed point y − Ax = (1 − b)z and λ = (1 − b)cθ. These are the
LASSO's optimality conditions for any A and any b, so a matrix that does not suit can only fail to converge.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, energy, total
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import State, iterate, settled
from sparsedash.solvers.rows import Problem

_ACCURACY, _THRESHOLD_SETTLED, _CONSTRAINT_MET = 0.015, 0.005, 0.02
_SHRINKING = 0.7
_FREE_STEPS, _MOST_STEPS = 8, 40
_CAUTION = 1.1
"""At the full step, a few trials in a hundred ring along the strongest direction of their support."""
_FULLEST = 0.75
"""Past this b, steps are short however far there is to go."""


@dataclass
class Messages(State):
    """`variance` holds Nσ²/c, the scale against which a step counts as small."""

    y: Array
    residual: Array
    z: Array
    b: Array
    threshold: Array
    moved: Array
    aim: Array
    ceiling: Array
    """An energy of z that only a diverging run reaches."""


def _stiffness(matrix: Matrix) -> float:
    return _CAUTION * matrix.mean_column_energy


def _run(problem: Problem, aim: Array, is_constraint: bool) -> Solution:
    """`aim` is λ/c, or for a constraint the energy that the residual may have."""
    problem = problem.quickened()
    matrix, x, steps = problem.matrix, problem.blank(), count(1)
    c, real = _stiffness(matrix), x.real.dtype

    def next_threshold(state: Messages, size: Array) -> Array:
        if is_constraint:
            # This rests only where (1 − b)²‖z‖² is the aim, or where x = 0 already meets it.
            return state.threshold * (np.sqrt(state.aim / np.maximum(size, state.aim)) + state.b)
        return state.aim + state.b * state.threshold

    def step(state: Messages) -> Array:
        state.z = state.residual + state.b * state.z
        size = energy(state.z)
        state.threshold = threshold = next_threshold(state, size)
        r = state.x + matrix.adjoint(state.z / c)
        kept = 1 - threshold / np.maximum(np.abs(r), threshold)
        x, slope = kept * r, total(np.sign(kept))
        if matrix.is_complex:
            slope = (slope + total(kept)) / 2
        # b moves in jumps as entries come and go. Any b will do, so it is slowly frozen, or it could cycle.
        state.b += min(1, _FREE_STEPS / next(steps)) ** 4 * (slope / matrix.M - state.b)
        moved, last_move = energy(x - state.x), state.moved
        state.x, state.moved, state.residual = x, moved, state.y - matrix.forward(x)
        np.copyto(x, np.nan, where=size > state.ceiling)
        done = settled(moved, x, state.variance, None, _ACCURACY)
        if np.count_nonzero(done):
            # Steps that do not shrink may be creeping between nearly parallel columns, with far still to go.
            done &= (moved <= _SHRINKING * last_move) | settled(moved, x, state.variance, None, _ACCURACY / 10)
            done &= np.abs(next_threshold(state, size) - threshold) <= _THRESHOLD_SETTLED * threshold
            done &= state.b < _FULLEST
            if is_constraint:
                excess = energy(state.residual) / state.aim - 1
                done &= (excess < _CONSTRAINT_MET) & ((excess > -_CONSTRAINT_MET) | (slope == 0))
        return done

    power = energy(problem.Y) + problem.noise_var
    start = Messages(
        x=x,
        variance=problem.noise_var * (matrix.N / c),
        y=problem.Y,
        residual=problem.Y,
        z=np.zeros_like(problem.Y),
        b=np.full(power.shape, 0.5, real),
        threshold=2 * np.sqrt(power / (matrix.M * c)),
        moved=np.zeros_like(power),
        aim=aim.astype(real),
        ceiling=4 * power,
    )
    solution = iterate(problem, start, step, _MOST_STEPS)
    solution.variance = None
    return solution


def penalised(problem: Problem, penalty: Array) -> Solution:
    """The least ½‖y − Ax‖² + penalty·‖x‖₁."""
    return _run(problem, penalty / _stiffness(problem.matrix), is_constraint=False)


def within_noise(problem: Problem) -> Solution:
    """The least ‖x‖₁ with ‖y − Ax‖² ≤ Mσ²."""
    return _run(problem, problem.matrix.M * problem.noise_var, is_constraint=True)
