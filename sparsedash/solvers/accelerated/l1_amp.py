"""LASSO and BPDN by approximate message passing (Donoho, Maleki and Montanari, 2009).

It takes a dozen products with A and no factorisation, if A is like a random matrix. With c a little above the mean
energy of a column, repeat

    z = y − Ax + b·z;   θ = λ/c + b·θ;   x = soft(x + Aᴴz/c, θ).

b·z is the Onsager term, and b is the divergence of soft thresholding over the number of real measurements. At a fixed
point y − Ax = (1 − b)z and λ = (1 − b)cθ. These are the LASSO's optimality conditions for any A and any b, so a matrix
that does not suit can only fail to converge.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, energy, total, trial_energy
from sparsedash.solvers.accelerated.single_precision import as_float32
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import settled
from sparsedash.solvers.l1_program import Iterate, Program
from sparsedash.solvers.row_norms import shrinkage

FEWEST = 16
"""Rows and columns. Messages need some to average over."""
_ACCURACY, _THRESHOLD_SETTLED, _CONSTRAINT_MET = 0.015, 0.005, 0.02
"""The optimality conditions hold to these shares of the noise's error, of θ and of the allowance."""
_PER_NONZERO = 0.1
"""The most that the residual's energy may miss by, in σ² for each nonzero."""
_CONTRACTION = 0.7
"""Squared steps that shrink more slowly than this have far still to go, and must be ten times shorter to stop."""
_FREE_STEPS, _MOST_STEPS = 8, 40
"""Before b starts to freeze, and before the matrix is taken not to suit."""
_CAUTION = 1.1
"""At the full step, a few trials in a hundred ring along the strongest direction of their support."""
_FULLEST = 0.75
"""Past this b, steps are short however far there is to go."""


@dataclass
class Messages(Iterate):
    y: Array
    residual: Array
    z: Array
    onsager: Array
    """b."""
    threshold: Array
    moved: Array
    aim: Array
    """λ/c, or the allowance."""
    ceiling: Array
    """An energy of z that only a diverging run reaches."""


def amp(program: Program, single: bool) -> Solution:
    """For one penalty on all entries, or an allowance. `single` asks for single precision."""
    problem, tol = as_float32(program.problem) if single else program.problem, program.tol
    matrix, x, steps = problem.matrix, problem.zeros(), count(1)
    c, real, parts = _CAUTION * matrix.mean_column_energy, x.real.dtype, problem.T * (2 if matrix.is_complex else 1)
    aim, is_constraint = (program.allowance, True) if program.penalties is None else (program.penalties / c, False)
    assert aim is not None
    squared_norm = energy if problem.T == 1 else trial_energy
    # A step can round to zero, which is no proof that so small a `tol` is met.
    can_stop = tol is None or tol > np.finfo(real).resolution

    def next_threshold(state: Messages, size: Array) -> Array:
        if is_constraint:
            # This rests only where (1 − b)²‖z‖² is the aim, or where x = 0 already meets it.
            return state.threshold * (np.sqrt(state.aim / np.maximum(size, state.aim)) + state.onsager)
        return state.aim + state.onsager * state.threshold

    def step(state: Messages) -> Array:
        state.z = state.residual + state.onsager * state.z
        size = squared_norm(state.z)
        state.threshold = threshold = next_threshold(state, size)
        r = state.x + matrix.adjoint(state.z / c)
        kept = shrinkage(r, threshold)
        x, divergence = kept * r, total(np.sign(kept))
        if parts > 1:
            # The slope is 1 along a row, and `kept` in each direction across it.
            divergence = (divergence + (parts - 1) * total(kept)) / parts
        # b moves in jumps as entries come and go. Any b will do, so it is slowly frozen, or it could cycle.
        state.onsager += min(1, _FREE_STEPS / next(steps)) ** 4 * (divergence / matrix.M - state.onsager)
        moved, last_move = squared_norm(x - state.x), state.moved
        state.x, state.moved, state.residual = x, moved, state.y - matrix.forward(x)
        np.copyto(x, np.nan, where=size > state.ceiling)
        done = settled(moved, x, state.variance, tol, _ACCURACY)
        if np.count_nonzero(done):
            done &= state.onsager < _FULLEST if can_stop else False
            if tol is None:
                done &= (moved <= _CONTRACTION * last_move) | settled(moved, x, state.variance, None, _ACCURACY / 10)
            done &= np.abs(next_threshold(state, size) - threshold) <= max(tol or 0, _THRESHOLD_SETTLED) * threshold
            if is_constraint:
                # The residual of a very sparse x hardly depends on x, so it must then be met more closely.
                margin = np.maximum(tol or 0, np.minimum(_CONSTRAINT_MET, _PER_NONZERO * divergence / matrix.M))
                excess = squared_norm(state.residual) / state.aim - 1
                done &= (excess < margin) & ((excess > -margin) | (divergence == 0))
        return done

    power = squared_norm(problem.Y) + problem.noise_var
    start = Messages(
        x=x,
        variance=program.error_scale() / _CAUTION,
        trials=np.arange(len(x)),
        y=problem.Y,
        residual=problem.Y,
        z=np.zeros_like(problem.Y),
        onsager=np.full(power.shape, 0.5, real),
        threshold=2 * np.sqrt(power / (matrix.M * c)),
        moved=np.zeros_like(power),
        aim=aim.astype(real),
        ceiling=4 * power,
    )
    return program.run(start, step, _MOST_STEPS, "AMP in single precision" if single else "AMP")
