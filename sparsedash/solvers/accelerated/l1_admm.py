"""Basis pursuit and the weighted LASSO by ADMM (Boyd, Parikh, Chu, Peleato and Eckstein, 2011, sections 3 and 6).

Split x into a copy f that answers to the data and a copy x that answers to the norm. With the scaled dual u, repeat

    f = v + Aᴴ·G·(y − Av), where v = x − u;   f̂ = αf + (1 − α)x;   x = soft(f̂ + u, θ);   u = u + f̂ − x.

The threshold θ is the penalty over Boyd's ρ. In the basis of A's singular vectors G is diagonal, and the programmes
differ in it alone: 1/s² for Ax = y, and 1/(s² + ρ) for the LASSO. The optimality conditions hold where the primal
residual f − x and the dual residual, which is the step in x, are both zero.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import settled
from sparsedash.solvers.l1_program import Iterate, Program
from sparsedash.solvers.row_norms import row_norm

_RELAXATION = 1.5
"""α."""
_BALANCING_STEPS = 300
"""θ is tuned to balance the two residuals, but ADMM is sure to converge only once it stops changing."""
_LOWER, _RAISE, _IMBALANCE = 0.7, 1.4, 30
"""The factors on θ, and how far the squared dual residual may exceed the primal one before θ is raised."""


@dataclass
class Split(Iterate):
    y: Array
    """In the basis of A's left singular vectors."""
    noise_var: Array
    scaled_dual: Array
    threshold: Array
    weights: Array
    """Each entry's share of the penalty, about 1."""


Gain = Callable[[Split], Array]
"""The diagonal of G."""


def _data_term(program: Program) -> tuple[Array, Gain, Array]:
    """Uᴴy, the gain, and the weights."""
    s2, y = program.in_singular_basis()
    if program.penalties is not None:
        usual = np.median(program.penalties, axis=2, keepdims=True)
        return y, lambda state: 1 / (s2 + usual[state.trials] / state.threshold), program.penalties / usual
    inverse = np.divide(1, s2, out=np.zeros_like(s2), where=s2 > 0)
    return y, lambda _: inverse, np.ones((len(y), 1, 1))


def admm(program: Program, accuracy: float) -> Solution:
    """Without `tol`, stop when both residuals are under `accuracy` times the error that the noise causes."""
    problem, steps = program.problem, count(1)
    matrix, column_energy = problem.matrix.spectrum.D, problem.matrix.mean_column_energy
    y, gain, weights = _data_term(program)

    def step(state: Split) -> Array:
        fitted = state.x - state.scaled_dual
        residual = state.y - matrix.forward(fitted)
        fitted += matrix.adjoint(gain(state) * residual)
        target = state.scaled_dual + state.x + _RELAXATION * (fitted - state.x)
        threshold = state.threshold * state.weights
        state.scaled_dual = target * (threshold / np.maximum(row_norm(target), threshold))
        x = target - state.scaled_dual
        primal, moved, state.x = trial_energy(fitted - x), trial_energy(x - state.x), x
        # The dual residual is the step times ρ: under a threshold of 2σ, steps are short however far there is to go.
        dual = moved * np.maximum(1, state.noise_var * (4 * problem.T / column_energy) / state.threshold**2)
        if (taken := next(steps)) < _BALANCING_STEPS and taken % 2 == 0:
            change = np.where(primal > moved, _LOWER, np.where(moved > _IMBALANCE * primal, _RAISE, 1))
            state.threshold *= change
            state.scaled_dual *= change
        return settled(primal + dual, x, state.variance, program.tol, accuracy)

    start = Split(
        x=problem.zeros(),
        variance=program.error_scale(),
        trials=np.arange(len(y)),
        y=y,
        noise_var=problem.noise_var,
        scaled_dual=problem.zeros(),
        threshold=np.sqrt((0.5 * trial_energy(y) / matrix.N + problem.T * problem.noise_var) / column_energy),
        weights=weights,
    )
    # By then the steps have cost about what the interior-point method does.
    return program.run(start, step, max(500, 3 * matrix.N), "ADMM")
