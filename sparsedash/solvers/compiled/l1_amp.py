"""LASSO and BPDN by approximate message passing (Donoho, Maleki and Montanari, 2009).

It takes a dozen products with A and no factorisation, if A is like a random matrix. With c a little above the mean
energy of a column, repeat

    z = y − Ax + b·z;   θ = λ/c + b·θ;   x = soft(x + Aᴴz/c, θ).

b·z is the Onsager term, and b is the divergence of soft thresholding over the number of real measurements. At a fixed
point y − Ax = (1 − b)z and λ = (1 − b)cθ. These are the LASSO's optimality conditions for any A and any b, so a matrix
that does not suit can only fail to converge.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array
from sparsedash.solvers.base import Solution
from sparsedash.solvers.compiled.products import abs2, adjoint, energy, row_energy, set_residual
from sparsedash.solvers.compiled.runs import CONVERGED, DIVERGED, NO_TOL, Runs, behind, plain, run_record
from sparsedash.solvers.l1_program import Program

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

_RUN = run_record("onsager", "threshold", "z_energy", "moved", "nonzeros", "ceiling")
"""b, θ, ‖z‖², the energy of the last step, the divergence, and a ‖z‖² that only a diverging run reaches."""


@part
def _begin(run: Any, y: Array, noise_var: float, c: float) -> None:
    power = energy(y) + noise_var
    run.onsager, run.threshold, run.ceiling = 0.5, 2 * math.sqrt(power / (y.shape[1] * c)), 4 * power


@part
def _next_threshold(run: Any, aim: float, is_constraint: bool, c: float) -> float:
    """`aim` is the allowance, or λ."""
    if is_constraint:
        # This rests only where (1 − b)²‖z‖² is the aim, or where x = 0 already meets it.
        return float(run.threshold * (math.sqrt(aim / max(run.z_energy, aim)) + run.onsager))
    return float(aim / c + run.onsager * run.threshold)


@part
def _soft_threshold(run: Any, x: Array, r: Array, c: float, kept: Array) -> float:
    """x = soft(x + Aᴴz/c, θ), given Aᴴz in `r`. Returns the energy of the step.

    `kept` is room for the share of each entry that the threshold leaves.
    """
    for t in range(len(x)):
        for i in range(len(kept)):
            r[t, i] = x[t, i] + r[t, i] * (1 / c)
    row_energy(r, kept)
    threshold, nonzeros, across, moved = run.threshold, 0.0, 0.0, 0.0
    for i in range(len(kept)):
        norm = math.sqrt(kept[i])
        kept[i] = 1 - threshold / norm if norm > threshold else 0.0
        nonzeros, across = nonzeros + (norm > threshold), across + kept[i]
    for t in range(len(x)):
        for i in range(len(kept)):
            moved, x[t, i] = moved + abs2(kept[i] * r[t, i] - x[t, i]), kept[i] * r[t, i]
    # An entry has several real parts. The slope is 1 along the entry, and `kept` in each direction across it.
    parts = len(x) * (2 if np.iscomplexobj(x) else 1)
    run.nonzeros = (nonzeros + (parts - 1) * across) / parts
    return moved


@part
def _is_still(run: Any, moved: float, x: Array, error: float, tol: float) -> bool:
    """`error` is what the noise causes."""
    if tol != NO_TOL:
        return bool(moved <= tol**2 * energy(x))
    accuracy = _ACCURACY if moved <= _CONTRACTION * run.moved else _ACCURACY / 10
    return moved <= accuracy**2 * error


@part
def _meets_constraint(run: Any, residual: Array, allowance: float, tol: float) -> bool:
    # The residual of a very sparse x hardly depends on x, so it must then be met more closely.
    margin = max(tol, min(_CONSTRAINT_MET, _PER_NONZERO * run.nonzeros / residual.shape[1]))
    excess = energy(residual) / allowance - 1
    return bool(excess < margin and (excess > -margin or run.nonzeros == 0))


@compiled
def _advance(data: Any, rule: Any, x: Array, z: Array, residual: Array, runs: Array, until: int, budget: int) -> bool:
    (A, c, Y, noise_var, aims, is_constraint), (tol, can_stop) = data, rule
    (M, N), T = A.shape, Y.shape[1]
    r, kept, moved, trials = np.empty_like(x), np.empty(N), np.empty(len(x)), behind(runs, until)
    while len(trials) and budget > 0:
        for k in trials:
            run = runs[k]
            if run.steps == 0:
                _begin(run, Y[k], noise_var[k, 0, 0], c)
            for t in range(T):
                for m in range(M):
                    z[k, t, m] = residual[k, t, m] + run.onsager * z[k, t, m]
            run.z_energy = energy(z[k])
            run.threshold = _next_threshold(run, aims[k, 0, 0], is_constraint, c)
        adjoint(A, z, trials, r)
        for k in trials:
            moved[k] = _soft_threshold(runs[k], x[k], r[k], c, kept)
        set_residual(A, x, Y, trials, residual)
        for k in trials:
            run, aim = runs[k], aims[k, 0, 0]
            run.steps += 1
            # b moves in jumps as entries come and go. Any b will do, so it is slowly frozen, or it could cycle.
            run.onsager += min(1.0, _FREE_STEPS / run.steps) ** 4 * (run.nonzeros / M - run.onsager)
            drift = abs(_next_threshold(run, aim, is_constraint, c) / run.threshold - 1)
            if not (run.z_energy <= run.ceiling and math.isfinite(moved[k])):
                run.state = DIVERGED
            elif (
                can_stop
                and run.onsager < _FULLEST
                and drift <= max(tol, _THRESHOLD_SETTLED)
                and _is_still(run, moved[k], x[k], noise_var[k, 0, 0] * T * N / c, tol)
                and (not is_constraint or _meets_constraint(run, residual[k], aim, tol))
            ):
                run.state = CONVERGED
            run.moved = moved[k]
        budget, trials = budget - len(trials), behind(runs, until)
    return len(trials) == 0


def amp(program: Program, single: bool) -> Solution:
    """For one penalty on all entries, or an allowance. `single` asks for products in single precision."""
    problem, tol = program.problem, program.tol
    A, Y = plain((problem.matrix.single if single else problem.matrix).A), plain(problem.Y)
    c = _CAUTION * problem.matrix.mean_column_energy
    data = A, c, Y, plain(problem.noise_var), plain(program.aims), program.penalties is None
    # A step can round to zero, which is no proof that so small a `tol` is met.
    rule = (NO_TOL, True) if tol is None else (float(tol), bool(tol > np.finfo(A.dtype).resolution))

    x, runs = problem.zeros(), np.zeros(len(Y), _RUN)
    kernel = partial(_advance, data, rule, x, np.zeros(Y.shape, Y.dtype), Y.copy(), runs)
    messages = Runs(runs, kernel, 2 * Y[0].size * A.shape[1], problem.keep_history)
    messages.take(int(min(_MOST_STEPS, program.steps_left[0])), x, problem.noise_var)
    return messages.solution(x, None, "AMP in single precision" if single else "AMP")
