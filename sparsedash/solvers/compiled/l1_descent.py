"""LASSO and BPDN by coordinate descent on a working set of columns.

With the correlations c = Aᴴ(y − Ax), x minimises the LASSO if c_i = λ·x_i/‖x_i‖ on its support and ‖c_i‖ ≤ λ off it.
Each step checks those conditions on all of A. If they fail, it minimises over the support and the columns that violate
them most, by `l1_sweeps`. λ starts high and falls with each step, which keeps that set small.

BPDN is the LASSO at the λ whose residual meets the allowance. On a fixed support, ‖y − Ax‖² is close to linear in λ²,
so each step also looks for that λ by the secant method.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array
from sparsedash.solvers.base import Solution
from sparsedash.solvers.compiled.l1_sweeps import minimise
from sparsedash.solvers.compiled.products import abs2, adjoint, energy, row_energy, set_residual
from sparsedash.solvers.compiled.runs import (
    CONVERGED,
    DIVERGED,
    NO_TOL,
    RUNNING,
    STOPPED,
    Runs,
    behind,
    plain,
    run_record,
)
from sparsedash.solvers.l1_program import Program

_ROUNDING, _LEAST_PENALTY = 1e-14, 1e-9
"""Relative to the largest ‖a_i‖‖y‖: the error in c, and a λ under which that error would hide the conditions."""
_FALL = 0.2
"""The least factor on λ in one step."""
_PROGRESS = 0.03
"""While the set or λ may still change, a step aims to leave this share of the worst violation."""
_LEAST_SHARE = 0.01
"""Of ‖y − Ax‖² that is taken to grow with λ². A flatter secant would throw λ far."""
_FEWEST_NEW, _MOST_SECANTS, _MOST_STEPS = 10, 8, 100
_SMALLEST_WORK = 10**7
"""What the interior-point method costs on the smallest problem, in multiplications."""

_RUN = run_record("aim", "accuracy", "last_step", "scale", "penalty", "share", "work")
"""The allowance or the final λ, the share of λ to which the conditions must hold, the trial's limit on steps, its
largest ‖a_i‖‖y‖, the current λ, the share of ‖y − Ax‖² that grows with λ², and the multiplications in its sweeps."""


@part
def _correlate(A: Array, y: Array, x: Array, c: Array) -> float:
    """Sets c for a batch of one trial. Returns ‖y − Ax‖²."""
    only, residual = np.zeros(1, np.int64), np.empty_like(y)
    set_residual(A, x, y, only, residual)
    adjoint(A, residual, only, c)
    return energy(residual[0])


@part
def _violations(x: Array, c: Array, penalty: float, power: Array, out: Array) -> float:
    """How far each c_i is from meeting its condition, given the ‖x_i‖² in `power`. Returns the worst."""
    worst = 0.0
    for i in range(len(out)):
        pull, total = penalty / math.sqrt(power[i]) if power[i] else 0.0, 0.0
        for t in range(len(x)):
            total += abs2(c[t, i] - pull * x[t, i])
        out[i] = math.sqrt(total) - (0.0 if power[i] else penalty)
        worst = max(worst, out[i])
    return worst


@part
def _working_set(power: Array, violations: Array, worst: float, fewest_new: int) -> tuple[Array, int]:
    """The support and at most as many new columns, which are the worst violators, and the number of those."""
    used, cut, chosen = 0, 0.0, np.empty(len(power), np.int64)
    for i in range(len(power)):
        used += power[i] > 0
    room, size, new = max(fewest_new, used), 0, 0
    # Raising a cut is quicker than sorting. It cannot part equal columns, so the tries are limited.
    for _ in range(20):
        above = 0
        for i in range(len(power)):
            above += power[i] == 0 and violations[i] > cut
        if above <= room:
            break
        cut += (worst - cut) / 4
    for i in range(len(power)):
        is_new = power[i] == 0 and violations[i] > cut and new < room
        chosen[size] = i
        size, new = size + (is_new or power[i] > 0), new + is_new
    return chosen[:size], new


@part
def _gathered(rows: Array, chosen: Array, conjugate: bool) -> Array:
    out = np.empty((len(rows), len(chosen)), rows.dtype)
    for m in range(len(rows)):
        for k in range(len(chosen)):
            out[m, k] = rows[m, chosen[k]].conjugate() if conjugate else rows[m, chosen[k]]
    return out


@part
def _penalty_for(run: Any, misfit: float) -> float:
    """The λ at which ‖y − Ax‖², now `misfit`, would meet the allowance."""
    return float(run.penalty * math.sqrt(min(max(1 + (run.aim / misfit - 1) / run.share, _FALL**2), _FALL**-2)))


@part
def _minimise_over(run: Any, A: Array, chosen: Array, x: Array, c: Array, accuracies: Any, search: Any) -> float:
    """Returns the energy of the change in x.

    `search` is whether to look for BPDN's λ, the least λ to try, and ‖y − Ax‖². The sweeps for each λ are only as
    accurate as its change calls for, between the two `accuracies`.
    """
    gram = np.dot(_gathered(A, chosen, False).T, _gathered(A, chosen, True))
    own_x, own_c = _gathered(x, chosen, False), _gathered(c, chosen, False)
    (accuracy, finest), (is_constraint, least, first_misfit) = accuracies, search
    last_penalty, last_misfit, moved = 0.0, 0.0, 0.0
    for _ in range(_MOST_SECANTS):
        is_settled, work = minimise(gram, own_x, own_c, run.penalty, accuracy if is_constraint else finest)
        run.work += work
        if not (is_constraint and is_settled):
            break
        misfit = first_misfit
        for t in range(len(x)):
            for k in range(len(chosen)):
                misfit -= ((own_x[t, k] - x[t, chosen[k]]).conjugate() * (own_c[t, k] + c[t, chosen[k]])).real
        if last_penalty:
            slope = (1 - last_misfit / misfit) / (1 - (last_penalty / run.penalty) ** 2)
            run.share = min(max(slope, _LEAST_SHARE), 1.0)
        wanted = max(_penalty_for(run, misfit), least)
        change, last_penalty = abs(wanted - run.penalty), 0.0
        # A smaller change than this would be lost in the error that the sweeps leave.
        if change > 10 * accuracy:
            last_penalty, last_misfit, run.penalty = run.penalty, misfit, wanted
        elif accuracy <= finest:
            break
        accuracy = max(finest, min(accuracy, _PROGRESS**2 * max(change, accuracy)))
    for t in range(len(x)):
        for k in range(len(chosen)):
            moved, x[t, chosen[k]] = moved + abs2(own_x[t, k] - x[t, chosen[k]]), own_x[t, k]
    return moved


@part
def _step(run: Any, A: Array, rule: Any, x: Array, c: Array, misfit: float) -> int:
    """Returns the trial's new state."""
    (is_constraint, tol, most_work), power, violations = rule, np.empty(x.shape[1]), np.empty(x.shape[1])
    row_energy(x, power)
    strongest = _violations(x, c, 0.0, power, violations)
    if not math.isfinite(misfit + strongest):
        return DIVERGED
    if energy(x) == 0 and (strongest == 0 or (misfit if is_constraint else strongest) <= run.aim):
        return CONVERGED
    if run.steps == 0:
        run.penalty, run.share = strongest, 1.0
    least = _FALL * min(run.penalty, strongest)
    if is_constraint:
        is_final = abs(misfit / run.aim - 1) <= 10 * run.accuracy + _ROUNDING * run.scale / run.penalty
        run.penalty = run.penalty if is_final else _penalty_for(run, misfit)
    else:
        run.penalty, is_final = max(run.aim, least), run.aim >= least
    if not run.penalty > _LEAST_PENALTY * run.scale:
        return STOPPED

    worst, allowed = _violations(x, c, run.penalty, power, violations), run.accuracy * run.penalty
    allowed = max(allowed, _ROUNDING * run.scale)
    if is_final and worst <= allowed:
        return CONVERGED
    if run.work > most_work:
        return STOPPED
    chosen, new = _working_set(power, violations, worst, max(_FEWEST_NEW, len(A) // 8))
    rough = max(_PROGRESS * worst, allowed / 10)
    accuracies = rough, allowed / 10 if new == 0 and (is_final or is_constraint) else rough
    moved = _minimise_over(run, A, chosen, x, c, accuracies, (is_constraint, min(least, run.penalty), misfit))
    return CONVERGED if is_final and tol != NO_TOL and moved <= tol**2 * energy(x) else RUNNING


@compiled
def _advance(data: Any, rule: Any, x: Array, runs: Array, until: int, budget: int) -> bool:
    (A, longest_column, Y), c = data, np.empty_like(x[:1])
    for k in behind(runs, until):
        run = runs[k]
        run.scale = longest_column * math.sqrt(energy(Y[k]))
        while run.state == RUNNING and run.steps < until:
            if budget == 0:
                return False
            misfit = _correlate(A, Y[k : k + 1], x[k : k + 1], c)
            run.state = _step(run, A, rule, x[k], c[0], misfit)
            run.steps, budget = run.steps + 1, budget - 1
            if run.state == RUNNING and run.steps >= run.last_step:
                run.state = STOPPED
    return True


def _interior_point_work(M: int, N: int, T: int) -> float:
    """Roughly, the multiplications that sweeps get through in the time of that method."""
    unknowns = min(N, M * T)
    return _SMALLEST_WORK + 5.0 * N * (unknowns * max(unknowns, M) + 50 * M * T)


def descend(program: Program, x: Array, accuracy: Array | float) -> Solution:
    """From x, which it changes, until the conditions hold to `accuracy` times λ.

    A trial stops unconverged once its sweeps have cost about what the interior-point method does.
    """
    problem, matrix, runs = program.problem, program.problem.matrix, np.zeros(len(x), _RUN)
    tol = NO_TOL if program.tol is None else float(program.tol)
    runs["aim"], runs["last_step"] = program.aims.ravel(), program.steps_left
    runs["accuracy"] = accuracy if program.tol is None else np.minimum(accuracy, tol)
    most_work = _interior_point_work(matrix.M, matrix.N, problem.T)

    data = plain(matrix.A), math.sqrt(matrix.column_energy.max()), plain(problem.Y)
    kernel = partial(_advance, data, (program.penalties is None, tol, most_work), x, runs)
    descent = Runs(runs, kernel, int(most_work / 10), problem.keep_history)
    descent.take(_MOST_STEPS, x, problem.noise_var)
    return descent.solution(x, None, "coordinate descent")
