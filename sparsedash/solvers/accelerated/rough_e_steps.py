"""EM-SBL and VB-SBL on a large A, where nearly all the time goes into E-steps.

A run takes the cheapest E-step first: that of `mean_field.py`, then the exact one in single precision. It ends with one
exact E-step, which gives the estimate and checks the cheap one. A trial that fails starts again with the next.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sparsedash.linalg.arrays import total
from sparsedash.linalg.gaussian_posterior import posterior, posterior_in_float32
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.mean_field import mean_field_e_step
from sparsedash.solvers.accelerated.single_precision import float32_pays
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.evidence import EStep, exact_e_step

_PAYS_FROM = 200
"""Rows and columns. With fewer, the mean field is too rough for single entries, and exact steps are cheap."""
_ROOM = 0.4
"""The share of the measurements that a fit by the mean field may use, as Σγ_iS_i/M.

A fuller one may be near the phase transition, where small errors on the way cost 1 dB or more.
"""
_LEAST_NOISE = 3e-5
"""For factoring C in single precision, relative to the power of y."""
_OFF_MEAN_FIELD, _OFF_SINGLE = 0.3, 3
"""The most by which any Φ_ii may be off at the end, as a multiple of the exact one.

In the mean field, more shows structure in A. Single precision blurs the Φ_ii of large entries, whose γ barely feels it.
"""

Run = Callable[[Problem, EStep], Solution]


class Shortcut(NamedTuple):
    name: str
    e_step: Callable[[Problem], EStep]
    off: float
    room: float = np.inf


def _single_e_step(problem: Problem) -> EStep:
    return lambda trials, xi, gamma: posterior_in_float32(problem.matrix, problem.Y[trials], xi, gamma)[:3]


def with_cheapest_e_step(problem: Problem, run: Run) -> Solution:
    shortcuts = []
    # Snapshots share an exact step's factorisation, and a learned ξ would feel the errors in S.
    if min(problem.matrix.M, problem.matrix.N) >= _PAYS_FROM and problem.T == 1 and problem.noise_known:
        shortcuts.append(Shortcut("mean-field E-steps", mean_field_e_step, _OFF_MEAN_FIELD, _ROOM))
        is_wide = problem.matrix.M <= problem.matrix.N
        if is_wide and float32_pays(problem) and (problem.noise_var >= _LEAST_NOISE * problem.mean_power()).all():
            shortcuts.append(Shortcut("single precision", _single_e_step, _OFF_SINGLE))
    return _first_that_holds(problem, run, shortcuts)


def _first_that_holds(problem: Problem, run: Run, shortcuts: Sequence[Shortcut]) -> Solution:
    if not shortcuts:
        return run(problem, exact_e_step(problem))
    shortcut, *others = shortcuts
    # A shortcut that overflows shows as a diverged trial.
    with np.errstate(all="ignore"):
        solution = run(problem, shortcut.e_step(problem))
        gamma, rough = solution.gamma, solution.variance
        assert gamma is not None and rough is not None
        used = total(np.where(gamma > 0, 1 - rough / gamma, 0)).ravel() / problem.matrix.M
    holds = (solution.status != Status.DIVERGED) & (used <= shortcut.room)
    if len(rows := np.flatnonzero(holds)):
        mu, Phi, _, _ = posterior(problem.matrix, problem.Y[rows], problem.noise_var[rows], gamma[rows])
        holds[rows] = (np.abs(rough[rows] - Phi) <= shortcut.off * Phi).all(axis=(1, 2))
        solution.x[rows], rough[rows] = mu, Phi
    if not holds.any():
        return _first_that_holds(problem, run, others)

    if solution.history:
        last = solution.iterations == len(solution.history)
        solution.history[-1] = solution.x[last], rough[last]
    solution.reject(~holds)
    solution.iterations[~holds] = 0
    solution = replace(solution, route=f"{solution.route}, {shortcut.name}")
    return solution.retry(problem, ~holds, lambda rest: _first_that_holds(rest, run, others))
