"""The LASSO from products with A alone, by FISTA (Beck and Teboulle, 2009).

With the Lipschitz constant ℓ = ‖A‖² of the gradient, and k the steps since the last restart, repeat

    x⁺ = soft(v + Aᴴ(y − Av)/ℓ, λ/ℓ);   v = x⁺ + k/(k + 3)·(x⁺ − x).

The momentum restarts when it points uphill (O'Donoghue and Candès, 2015). The run stops by the duality gap at v, whose
dual point is the residual, scaled until no ‖a_iᴴr‖ exceeds λ.
"""

from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, inner, total, trial_energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import settled
from sparsedash.solvers.l1_program import Iterate, Program
from sparsedash.solvers.row_norms import row_norm, shrinkage

_ACCURACY = 0.001
"""A longer step, relative to the error that the noise causes, shows without the gap that the run is not over."""
_GAP = 1e-3
"""Relative to NTσ²."""
_CONTINUATION = 0.9
"""The penalty falls by this factor a step to its true value. Starting at a small one takes far longer."""


@dataclass
class Descent(Iterate):
    y: Array
    extrapolated: Array
    """v."""
    since_restart: Array
    penalty: Array
    final_penalty: Array


def _lipschitz(matrix: Matrix) -> float:
    """‖A‖² by power iteration, with a margin since that approaches it from below."""
    v = gaussian(stream(0, Purpose.MATRIX), (1, matrix.N), matrix.is_complex)
    for _ in range(20):
        v = matrix.adjoint(matrix.forward(v / np.linalg.norm(v)))
    return 1.1 * float(np.linalg.norm(v))


def _trial_inner(u: Array, v: Array) -> Array:
    return inner(u, v).sum(axis=1, keepdims=True)


def _duality_gap(x: Array, residual: Array, correlation: Array, penalty: Array) -> Array:
    scale = penalty / np.maximum(row_norm(correlation).max(axis=2, keepdims=True), penalty)
    misfit = (1 - scale) ** 2 * trial_energy(residual) / 2
    return misfit + penalty * total(row_norm(x)) - scale * _trial_inner(correlation, x)


def fista(program: Program) -> Solution:
    """For one penalty on all entries."""
    assert program.penalties is not None
    problem, matrix, x = program.problem, program.problem.matrix, program.problem.zeros()
    length, most_gap = 1 / _lipschitz(matrix), _GAP * matrix.mean_column_energy

    def step(state: Descent) -> Array:
        state.penalty, v = np.maximum(_CONTINUATION * state.penalty, state.final_penalty), state.extrapolated
        residual = state.y - matrix.forward(v)
        correlation = matrix.adjoint(residual)
        target = v + length * correlation
        x = target * shrinkage(target, length * state.penalty)
        change, uphill = x - state.x, v - x
        state.since_restart = k = np.where(_trial_inner(uphill, change) > 0, 0, state.since_restart + 1)
        state.x, state.extrapolated = x, x + k / (k + 3) * change
        done = settled(trial_energy(change) + trial_energy(uphill), x, state.variance, program.tol, _ACCURACY)
        done &= state.penalty == state.final_penalty
        if program.tol is None and done.any():
            done &= _duality_gap(v, residual, correlation, state.penalty) <= most_gap * state.variance
        return done

    start = Descent(
        x=x,
        variance=program.error_scale(),
        trials=np.arange(len(x)),
        y=problem.Y,
        extrapolated=x,
        since_restart=np.zeros((len(x), 1, 1)),
        penalty=row_norm(matrix.adjoint(problem.Y)).max(axis=2, keepdims=True),
        final_penalty=program.penalties,
    )
    return program.run(start, step, int(program.steps_left.max()), "FISTA")
