"""The LASSO from products with A alone, by accelerated proximal gradient steps (FISTA) with restarts."""

from dataclasses import dataclass, replace

import numpy as np

from sparsedash.linalg.arrays import Array, energy, inner
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import Purpose, gaussian, stream
from sparsedash.solvers.base import Solution
from sparsedash.solvers.iteration import State, iterate, settled
from sparsedash.solvers.rows import Problem

_ACCURACY = 0.001
_COOLING = 0.9
"""The penalty falls by this factor a step to its true value. Starting at a small one takes far longer."""


@dataclass
class Descent(State):
    """`variance` holds Nσ², the scale against which a step counts as small."""

    y: Array
    ahead: Array
    run: Array
    """Steps since the last restart."""
    penalty: Array
    final_penalty: Array


def _steepest(matrix: Matrix) -> float:
    """‖A‖² by power iteration, with a margin since that approaches it from below."""
    v = gaussian(stream(0, Purpose.MATRIX), (1, matrix.N), matrix.is_complex)
    for _ in range(20):
        v = matrix.adjoint(matrix.forward(v / np.linalg.norm(v)))
    return 1.1 * float(np.linalg.norm(v))


def descend(problem: Problem, penalty: Array, tol: float | None, max_iter: int) -> Solution:
    """The least ½‖y − Ax‖² + penalty·‖x‖₁."""
    matrix, x, length = problem.matrix, problem.blank(), 1 / _steepest(problem.matrix)

    def step(state: Descent) -> Array:
        state.penalty = np.maximum(_COOLING * state.penalty, state.final_penalty)
        target = state.ahead + length * matrix.adjoint(state.y - matrix.forward(state.ahead))
        threshold = length * state.penalty
        x = target * (1 - threshold / np.maximum(np.abs(target), threshold))
        change = x - state.x
        state.run = np.where(inner(state.ahead - x, change) > 0, 0, state.run + 1)
        moved = energy(change) + energy(state.ahead - x)
        state.x, state.ahead = x, x + state.run / (state.run + 3) * change
        return (state.penalty == state.final_penalty) & settled(moved, x, state.variance, tol, _ACCURACY)

    start = Descent(
        x=x,
        variance=problem.noise_var * matrix.N / matrix.mean_column_energy,
        y=problem.Y,
        ahead=x,
        run=np.zeros((len(x), 1)),
        penalty=np.abs(matrix.adjoint(problem.Y)).max(axis=1, keepdims=True),
        final_penalty=penalty,
    )
    return replace(iterate(problem, start, step, max_iter), variance=None)
