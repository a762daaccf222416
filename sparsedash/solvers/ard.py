"""Automatic relevance determination (ARD): EM-SBL's objective, minimised by reweighted ℓ1.

Wipf and Nagarajan, "A new view of automatic relevance determination", NIPS 2007. The objective is
log|C| + yᴴC⁻¹y, with C = ξI + A·diag(γ)·Aᴴ. Its first term is concave in γ, so it lies under its tangent, and each
round minimises that upper bound:

    z_i = a_iᴴC⁻¹a_i                                    the slope of log|C| in γ_i
    x = argmin ‖y − Ax‖² + 2ξ·Σ_i √z_i·|x_i|            a weighted lasso
    γ_i = |x_i|/√z_i

With T snapshots, z_i is T times as large and |x_i| is the norm over them: Wipf and Nagarajan, "Iterative reweighted
ℓ1 and ℓ2 methods for finding sparse solutions", IEEE J. Selected Topics in Signal Processing 4(2), 2010.

The estimate is the posterior mean at the γ of the tenth round. The paper takes ξ as known; here an unknown ξ takes
a few EM steps in each round. `evidence.py` has the loop.
"""

from dataclasses import replace
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, row_energy
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.l1_admm import admm
from sparsedash.solvers.accelerated.strides import stride
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.evidence import Evidence, exact_e_step, maximise_evidence, noise_statistics
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.l1 import weighted_lasso
from sparsedash.solvers.l1_program import Program
from sparsedash.solvers.sbl_compressible import EM_SBL

_ROUNDS = 10
_NOISE_STEPS = 3
"""EM steps on an unknown ξ in a round. With one, ten rounds leave it far above the truth."""
_ACCURACY = 0.01
"""ADMM's, as a share of the error that the noise causes."""


def _rough_lasso(problem: Problem, penalties: Array) -> Solution:
    """A round need only lower its bound, since the next one makes up for what it leaves.

    On nearly parallel columns the exact minimisers cost ten times as much, and leave the typical error as it is.
    """
    rough = admm(Program(problem, None, np.full(len(problem.Y), np.inf), penalties), _ACCURACY)
    unsettled = rough.status != Status.CONVERGED
    return rough.retry(problem, unsettled, lambda rest: weighted_lasso(rest, penalties[unsettled]))


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    noise_trend, taken = np.ones(problem.noise_var.shape), count()

    def one_round(state: Evidence) -> tuple[Array, Array, float]:
        xi, weights = state.noise_var, np.sqrt(problem.T * state.S)
        # Rough minimisers can keep γ from ever settling, which is what further rounds are for.
        minimise = _rough_lasso if next(taken) < _ROUNDS else weighted_lasso
        lasso = minimise(Problem(problem.matrix, state.y, xi), xi * weights)
        gamma = np.sqrt(row_energy(lasso.x)) / weights
        gamma[lasso.status == Status.DIVERGED] = np.nan
        if not problem.noise_known:
            xi = stride(xi, noise_trend[state.trials], noise_statistics(problem, state), _NOISE_STEPS)
            noise_trend[state.trials] = xi / state.noise_var
        return gamma, xi, _NOISE_STEPS

    rounds = max_iter or _ROUNDS
    return maximise_evidence(problem, exact_e_step(problem), one_round, rounds, tol, cut_short=rounds < _ROUNDS)


ARD = replace(
    EM_SBL,
    key="ard",
    label="ARD",
    summary="Automatic relevance determination: EM-SBL's objective, by ten rounds of reweighted ℓ1.",
    source="Wipf and Nagarajan, 2007",
    style=Style("brown", marker="pentagon"),
    compute=run,
    reads=(TOL, MAX_ITER),
)
