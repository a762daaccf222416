"""`solve`: from the user's arrays to a solver's problem, and back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from sparsedash.estimate.checks import NOISE_VAR, PRIOR_OPTIONS, checked_L, measurements, support_mask
from sparsedash.estimate.pilot import DEFAULT_SOLVER, OPERATOR_SOLVER, pilot
from sparsedash.estimate.result import Estimate
from sparsedash.estimate.units import Columns, peaks, real_phases, signal_unit
from sparsedash.experiments.settings import parse_values
from sparsedash.model.matrix import Array, Matrix, divided, energy
from sparsedash.params import Choice, Values
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import QUIETEST, Prior, Problem, Solution, Solver

Fields = dict[str, Array]
"""Fields of an Estimate, with one row for each problem."""
_UNSEEN = {"variance": np.inf, "deviation": np.inf}
"""A column of zeros says nothing about its entry."""


@dataclass(frozen=True)
class Request:
    """The checked arguments of `solve`, apart from y."""

    method: Solver
    given: Values
    columns: Columns
    noise_var: float | None
    L: int | None
    support: Array | None
    joint: bool
    rescale: bool


def solve(
    A: Any,
    y: ArrayLike,
    solver: str | None = None,
    *,
    noise_var: float | None = None,
    L: int | None = None,
    support: ArrayLike | None = None,
    joint: bool = False,
    rescale: bool = True,
    **options: Any,
) -> Estimate:
    """Estimate a sparse x from y = Ax + w, learning the noise variance and the sparsity L if they are left out.

    A is an array, a SciPy sparse array or a LinearOperator. A y of shape (M, T) is T independent problems, or
    with `joint`, snapshots with one support. `options` are the solver's own settings, such as `b`, `tol` and
    `max_iter`; "vb-sbl" takes `nu` and `lam`, in the units of x. With `rescale`, the solver works in units where
    columns have norm 1 and nonzeros are near 1, so the answer does not depend on the units of y or of any
    column. Bad input raises ValueError.
    """
    method = _method(solver, isinstance(A, LinearOperator), joint)
    tails = {name: PRIOR_OPTIONS[name] for name in ("nu", "lam") if "prior" in method.told}
    given = parse_values(options, {p.name: p for p in method.reads} | tails)
    if len(tails.keys() - given.keys()) == 1:
        raise ValueError(f"{method.key} needs nu and lam, the parameters of the prior, together")
    if support is not None and "support" not in method.told:
        raise ValueError(f"{method.key} does not use a support")
    columns = Columns.of(A, rescale)
    M, N = columns.A.shape
    Y = measurements(y, M)
    request = Request(
        method,
        given,
        columns,
        None if noise_var is None else NOISE_VAR.parse(noise_var),
        None if L is None else min(checked_L(L, N), len(columns.unit)),
        None if support is None else support_mask(support, N)[columns.seen],
        bool(joint),
        rescale,
    )
    return _assemble(request, list(_by_field(request, Y)), Y)


def _method(solver: str | None, is_operator: bool, joint: bool) -> Solver:
    if solver is None:
        solver = OPERATOR_SOLVER if is_operator else DEFAULT_SOLVER
    method = SOLVERS[Choice("solver", "", None, "", dict.fromkeys(SOLVERS, "")).parse(solver)]
    needs = (is_operator, "takes_operator", "a LinearOperator"), (joint, "takes_joint", "joint snapshots")
    for needed, ability, what in needs:
        if needed and not getattr(method, ability):
            able = ", ".join(key for key, other in SOLVERS.items() if getattr(other, ability))
            raise ValueError(f"{method.key} cannot take {what}; these can: {able}")
    return method


def _by_field(request: Request, Y: Array) -> Iterator[tuple[Array, Fields]]:
    """(rows, their results). With a real A, a y that is one phase times a real vector is a real problem."""
    real, phase = np.zeros(len(Y), bool), np.ones((len(Y), 1))
    if request.columns.A.dtype.kind != "c":
        real, phase = real_phases(Y, request.joint)
    for is_real in np.unique(real):
        rows = np.flatnonzero(real == is_real)
        part = (Y[rows] * phase[rows].conj()).real if is_real else Y[rows].astype(complex)
        for some, fields in _by_sparsity(request, part):
            for name in fields.keys() & {"x", "centre"} if is_real else ():
                fields[name] = fields[name] * phase[rows[some]]
            yield rows[some], fields


def _by_sparsity(request: Request, Y: Array) -> Iterator[tuple[Array, Fields]]:
    """(rows, their results). A pilot run fills in what is missing, and rows with the same L share a batch."""
    method, matrix = request.method, request.columns.matrix(Y.dtype)
    deviation, unit = np.sqrt(request.noise_var or 0), np.ones((len(Y), 1))
    if request.rescale:
        # Nothing is squared until y is near 1.
        unit = np.maximum(np.abs(peaks(Y, request.joint)), deviation)
        unit[unit == 0] = 1
    Y, noise_var = divided(Y, unit), (deviation / unit) ** 2
    # With more rows than columns the residual pins the noise down, and the compressible solvers' own EM is safe.
    learns = method.learns or (method.model == "compressible" and matrix.M > matrix.N)
    known, counts = request.noise_var is not None, np.full(len(Y), request.L or 0)
    lacks_L = "L" in method.told and request.L is None
    if not learns and (lacks_L or not known):
        noise_var, found = pilot(_pose(matrix, Y, noise_var, known, request.joint))
        known, counts = True, found if lacks_L else counts
    for L in np.unique(counts).tolist():
        rows = np.flatnonzero(counts == L)
        size = np.ones((len(rows), 1))
        if request.rescale:
            size = signal_unit(Y[rows], noise_var[rows], L or matrix.M / 10, request.joint)
        problem = _pose(matrix, Y[rows] / size, noise_var[rows] / size**2, known, request.joint)
        yield rows, _run(request, replace(problem, L=L or None), unit[rows] * size)


def _pose(matrix: Matrix, Y: Array, noise_var: Array, known: bool, joint: bool) -> Problem:
    power = np.full((len(Y), 1), energy(Y).mean()) if joint else energy(Y)
    problem = Problem(
        matrix, Y, np.maximum(noise_var, QUIETEST * np.where(power > 0, power, 1) / matrix.M), joint=joint
    )
    return problem if known else problem.without_noise_var()


def _run(request: Request, problem: Problem, y_unit: Array) -> Fields:
    method, given, matrix = request.method, request.given, problem.matrix
    settings = {p.name: given.get(p.name, p.default) for p in method.reads}
    point = {"N": matrix.N, "M": matrix.M, "L": problem.L, "field": "complex" if matrix.is_complex else "real"}
    # The compressible solvers decline only what their model cannot simulate, never a user's data.
    if method.model == "sparse" and (reason := method.declines(point | settings)):
        raise ValueError(f"{method.key} does not apply to this problem: {reason}")
    if request.support is not None:
        problem = replace(problem, support=np.tile(request.support, (len(problem.Y), 1)))
    x_unit, posed = y_unit / request.columns.unit, problem
    stacked = problem.joint and method.model == "compressible"
    if stacked:
        posed = replace(problem, Y=problem.Y[None], noise_var=problem.noise_var[:1], joint=False)
    if "nu" in given:
        posed = replace(posed, prior=Prior(given["nu"], given["lam"] * x_unit[: len(posed.Y)] ** 2))
    elif "prior" in method.told:
        # A Cauchy prior whose core lies under the noise: it says only that most entries are negligible.
        posed = replace(posed, prior=Prior(1, 100 * matrix.total_power / matrix.N / posed.noise_var))
    solution = method.compute(posed, **settings)
    if stacked:
        solution.x = solution.x[0]
    return _in_given_units(request, problem, solution, x_unit, y_unit)


def _in_given_units(request: Request, problem: Problem, solution: Solution, x_unit: Array, y_unit: Array) -> Fields:
    fields = {"x": solution.x * x_unit, "iterations": solution.iterations, "status": solution.status}
    if solution.support_probability is not None:
        fields["support_probability"] = solution.support_probability
    # A variance can pass the range of a float while x and its deviation are still within it.
    with np.errstate(over="ignore"):
        if solution.variance is not None:
            fields["variance"] = (np.sqrt(solution.variance) * x_unit) ** 2
            centre, spread = solution.x, solution.variance
            if solution.unshrunk is not None and solution.unshrunk_var is not None:
                centre, spread = solution.unshrunk, solution.unshrunk_var
            fields["centre"] = centre * x_unit
            fields["deviation"] = np.sqrt(spread / (2 if problem.matrix.is_complex else 1)) * x_unit
        learned = problem.noise_var if solution.noise_var is None else solution.noise_var
        heard = problem.Y.any() if problem.joint else problem.Y.any(axis=1)
        noise_var = heard * (np.sqrt(learned) * y_unit)[:, 0] ** 2
    fields["noise_var"] = noise_var if request.noise_var is None else np.full(len(y_unit), request.noise_var)
    return fields


def _assemble(request: Request, parts: list[tuple[Array, Fields]], Y: Array) -> Estimate:
    """Put the rows back in order and the columns of zeros back in place, with one problem to a column."""
    T, seen = len(Y), request.columns.seen
    whole: dict[str, Any] = {"variance": None}
    for name, first in parts[0][1].items():
        dtype = np.result_type(*(fields[name] for _, fields in parts))
        per_entry = first.ndim == 2
        array = np.full((len(seen), T) if per_entry else T, _UNSEEN.get(name, 0), dtype)
        for rows, fields in parts:
            array[np.ix_(seen, rows) if per_entry else rows] = fields[name].T
        if per_entry:
            whole[name] = array[:, 0] if T == 1 else array
        else:
            whole[name] = array.item(0) if T == 1 or request.joint else array
    return Estimate(solver=request.method.key, **whole)
