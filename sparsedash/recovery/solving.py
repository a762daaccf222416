"""`solve`: from the user's arrays to a solver's problem, and back."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparsedash.linalg.arrays import Array, as_columns, divided
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.problem import QUIETEST, Hyperprior, Problem
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values, parse_values
from sparsedash.recovery.checks import NOISE_VAR, PRIOR_OPTIONS, checked_L, checked_names, measurements, support_mask
from sparsedash.recovery.default import DEFAULT_SOLVER, run_default
from sparsedash.recovery.findings import groups_of, numbered_groups, numbered_rows, one_each, outliers_of
from sparsedash.recovery.inputs import is_operator, matrix_and_rows
from sparsedash.recovery.memory import COPIES_OF_X, check_fits
from sparsedash.recovery.pilot import Pilot, pilot
from sparsedash.recovery.progress import Progress
from sparsedash.recovery.result import Estimate
from sparsedash.recovery.stacking import shows_offset, stacked, stacked_matrix, unstacked, with_constants
from sparsedash.recovery.units import Columns, peaks, real_phases, signal_unit
from sparsedash.recovery.verdict import judged
from sparsedash.registry import named
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver, Status

Fields = dict[str, Array]
"""Fields of an Estimate: (problems, snapshots, N) arrays, (problems, snapshots) offsets, or one value a problem."""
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
    rescale: bool
    nonnegative: bool
    progress: Progress | None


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
    nonnegative: bool = False,
    names: Iterable[Any] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Estimate:
    """`sparsedash.solve`, which describes the arguments, without its warning or its bar. A failure is a status."""
    method = _method(solver, is_operator(A), joint, nonnegative)
    tails = {name: PRIOR_OPTIONS[name] for name in ("nu", "lam") if "prior" in method.told}
    given = parse_values(options, {p.name: p for p in method.reads} | tails)
    if len(tails.keys() - given.keys()) == 1:
        raise ValueError(f"{method.key} needs nu and lam, the parameters of the prior, together")
    if support is not None and "support" not in method.told:
        raise ValueError(f"{method.key} does not use a support")
    labels = getattr(A, "columns", None) if names is None else names
    A, whole = matrix_and_rows(A)
    (Y, kept), N = measurements(y, whole, joint), A.shape[1]
    way_out = "give fewer columns of y at a time" if len(Y) > 1 else "give A fewer columns"
    is_complex = "c" in (A.dtype.kind, Y.dtype.kind)
    check_fits(f"solving for an x of {N}×{len(Y)}", COPIES_OF_X * N * len(Y), is_complex, way_out)
    noise_var = None if noise_var is None else NOISE_VAR.parse(noise_var)
    L = None if L is None else checked_L(L, N)
    in_use = None if support is None else support_mask(support, N)
    names, row_numbers = checked_names(labels, N), np.arange(len(whole))

    if is_stacked := nonnegative and is_complex:
        A, Y, kept, row_numbers = stacked_matrix(A), stacked(Y, 1), np.tile(kept, 2), np.tile(row_numbers, 2)
        noise_var = noise_var and noise_var / 2
    Y, kept = (Y[None], kept[:1]) if joint else (Y[:, None], kept)

    def solved(A: Any, problems: Array | slice) -> Fields:
        rows = kept[problems][0]
        columns = Columns.of(A, rows, rescale)
        seen_L, seen_support = L and min(L, len(columns.unit)), None if in_use is None else in_use[columns.seen]
        request = Request(method, given, columns, noise_var, seen_L, seen_support, rescale, nonnegative, progress)
        fields = _by_field(request, Y[problems] if rows.all() else Y[problems].compress(rows, 2))
        if columns.all_seen and rows.all() and not is_stacked:
            return fields
        return _with_unseen(columns, _renumbered(fields, row_numbers[rows], np.flatnonzero(columns.seen)))

    def all_solved(A: Any) -> Fields:
        if len(kept) == 1 or (kept == kept[0]).all():
            return solved(A, slice(None))
        # Problems that keep the same rows share a matrix, and so a batch.
        return _in_groups(np.unique(kept, axis=0, return_inverse=True)[1], lambda _, problems: solved(A, problems))

    try:
        fields = all_solved(A)
        if is_stacked and isinstance(A, np.ndarray) and shows_offset(A, Y, kept, fields):
            L = L and L + 2
            fields = all_solved(with_constants(A))
    except MemoryError:
        raise ValueError(f"{method.key} ran out of memory for an x of {N}×{Y[..., 0].size}; {way_out}") from None
    if is_stacked:
        fields = unstacked(fields, N)
    return Estimate(solver=method.key, names=names, nonnegative=bool(nonnegative), **_assembled(fields))


def _method(solver: str | None, has_operator: bool, joint: bool, nonnegative: bool) -> Solver:
    method = named("solver", DEFAULT_SOLVER if solver is None else solver, SOLVERS)
    for needed, ability, what in (
        (has_operator, "takes_operator", "a LinearOperator"),
        (joint, "takes_joint", "joint snapshots"),
        (nonnegative, "takes_nonnegative", "a nonnegative x"),
    ):
        if needed and not getattr(method, ability):
            able = ", ".join(key for key, other in SOLVERS.items() if getattr(other, ability))
            raise ValueError(f"{method.key} cannot take {what}; these can: {able}")
    return method


def _by_field(request: Request, Y: Array) -> Fields:
    """With a real A, a y that is one phase times a real vector is a real problem."""
    if request.columns.A.dtype.kind == "c":
        return _by_sparsity(request, Y.astype(complex, copy=False))
    if Y.dtype.kind != "c":
        return _by_sparsity(request, Y)
    real, phase = real_phases(Y)

    def solved(is_real: bool, rows: Array) -> Fields:
        if not is_real:
            return _by_sparsity(request, Y[rows])
        fields = _by_sparsity(request, (Y[rows] * phase[rows].conj()).real)
        fields["offset"] = fields["offset"] * phase[rows, :, 0]
        return fields | {name: fields[name] * phase[rows] for name in fields.keys() & {"x", "centre"}}

    return _in_groups(real, solved)


def _by_sparsity(request: Request, Y: Array) -> Fields:
    """A pilot run fills in what is missing, and rows with the same L share a batch."""
    method, matrix = request.method, request.columns.matrix(Y.dtype)
    deviation, unit = math.sqrt(request.noise_var or 0), np.ones((len(Y), 1, 1))
    if request.rescale:
        # Nothing is squared until y is near 1.
        unit = np.maximum(peaks(Y), deviation)
        unit[unit == 0] = 1
    Y, noise_var = divided(Y, unit), (deviation / unit) ** 2
    # With more rows than columns the residual pins the noise down, and EM's own estimate of it is safe.
    learns = method.learns or ("noise" in method.estimates and matrix.M > matrix.N)
    stated, lacks_L = None if request.noise_var is None else noise_var, "L" in method.told and request.L is None
    first = None
    if not learns and (lacks_L or stated is None):
        first = pilot(_pose(request, SOLVERS[DEFAULT_SOLVER], matrix, Y, stated), stated)
        Y, noise_var = first.Y, first.noise_var
    known = first is not None or stated is not None

    def solved(L: int | None, rows: Array | slice) -> Fields:
        y, noise, size = Y[rows], noise_var[rows], np.ones(1)
        if request.rescale:
            size = signal_unit(y, noise, L or matrix.M / 10)
        noise = noise / size**2
        problem = _pose(request, method, matrix, y / size, noise if known else None, L)
        return _run(request, problem, None if stated is None else noise, unit[rows] * size)

    fields = _in_groups(first.counts, solved) if first and lacks_L else solved(request.L, slice(None))
    return _after_pilot(fields, first, unit, stated is None) if first else fields


def _after_pilot(fields: Fields, first: Pilot, y_unit: Array, gave_noise: bool) -> Fields:
    """The result names what the pilot took out of y or had to assume, and shares its doubt of the noise."""
    if gave_noise:
        doubtful = (first.solution.status == Status.UNDETERMINED) & (fields["status"] == Status.CONVERGED)
        fields["status"][doubtful] = Status.UNDETERMINED
    routes = one_each(", ".join(filter(None, parts)) for parts in zip(first.notes, fields["route"], strict=True))
    return fields | _taken_out(first.solution, y_unit) | {"route": routes}


def _in_groups(labels: Array, solved: Callable[[Any, Array], Fields]) -> Fields:
    """Solve the rows of each label together, and put the results back in order."""
    groups = {label: np.flatnonzero(labels == label) for label in np.unique(labels).tolist()}
    parts, order = [solved(*group) for group in groups.items()], np.argsort(np.concatenate(list(groups.values())))
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


def _pose(
    request: Request, method: Solver, matrix: Matrix, Y: Array, noise_var: Array | None, L: int | None = None
) -> Problem:
    problem = Problem(
        matrix,
        Y,
        np.zeros(0),
        L,
        scale_known=not request.rescale,
        nonnegative=request.nonnegative,
        progress=request.progress,
    )
    if noise_var is None:
        return problem.without_noise_var()
    if not method.takes_any_noise:
        power = problem.mean_power()
        noise_var = np.maximum(noise_var, QUIETEST * np.where(power > 0, power, 1 / matrix.M))
    return replace(problem, noise_var=noise_var)


def _run(request: Request, problem: Problem, stated: Array | None, y_unit: Array) -> Fields:
    method, given = request.method, request.given
    scenario = Scenario(Ready.of(problem.matrix), GaussianSpikes(problem.L or 1), Noise(None), problem.T)
    if reason := method.declines(scenario):
        raise ValueError(f"{method.key} does not apply to this problem: {reason}")
    x_unit = y_unit / request.columns.unit
    if request.support is not None:
        problem = replace(problem, support=np.tile(request.support, (len(problem.Y), 1, 1)))
    if "nu" in given:
        problem = replace(problem, prior=Hyperprior(given["nu"], given["lam"] * x_unit**2))
    settings = {p.name: given.get(p.name, p.default) for p in method.reads}
    if method.key == DEFAULT_SOLVER:
        solution = run_default(problem, stated, **settings)
    else:
        solution = judged(method, problem, method.compute(problem, **settings), stated)
    return _in_given_units(request, problem, solution, x_unit, y_unit)


def _taken_out(solution: Solution, y_unit: Array) -> Fields:
    offset = np.zeros(solution.x.shape[:2]) if solution.offset is None else (solution.offset * y_unit)[..., 0]
    return {"offset": offset, "outliers": one_each(outliers_of(solution))}


def _in_given_units(request: Request, problem: Problem, solution: Solution, x_unit: Array, y_unit: Array) -> Fields:
    fields = {"x": solution.x * x_unit, "iterations": solution.iterations, "status": solution.status}
    fields["route"] = np.full(len(y_unit), solution.route, object)
    fields |= _taken_out(solution, y_unit) | {"groups": one_each(groups_of(solution))}
    if solution.support_probability is not None:
        fields["support_probability"] = solution.support_probability
    # A variance can pass the range of a float while x and its deviation are still within it.
    with np.errstate(over="ignore"):
        if solution.variance is not None:
            fields["variance"] = (np.sqrt(solution.variance) * x_unit) ** 2
            centre, spread = solution.x, solution.variance
            if solution.extrinsic_mean is not None and solution.extrinsic_var is not None:
                centre, spread = solution.extrinsic_mean, solution.extrinsic_var
            fields["centre"] = centre * x_unit
            fields["deviation"] = np.sqrt(spread / (2 if problem.matrix.is_complex else 1)) * x_unit
        if request.noise_var is None:
            learned = problem.noise_var if solution.noise_var is None else solution.noise_var
            return fields | {"noise_var": problem.Y.any(axis=(1, 2)) * (np.sqrt(learned) * y_unit).ravel() ** 2}
    return fields | {"noise_var": np.full(len(y_unit), request.noise_var)}


def _renumbered(fields: Fields, rows: Array, columns: Array) -> Fields:
    """`rows` and `columns` are the user's numbers for the solver's."""
    return fields | {
        "outliers": one_each(numbered_rows(found, rows) for found in fields["outliers"]),
        "groups": one_each(numbered_groups(found, columns) for found in fields["groups"]),
    }


def _with_unseen(columns: Columns, fields: Fields) -> Fields:
    """Put the columns of zeros back in place."""
    if columns.all_seen:
        return fields
    whole = dict(fields)
    for name, array in fields.items():
        if array.ndim == 3:
            whole[name] = np.full((*array.shape[:2], len(columns.seen)), _UNSEEN.get(name, 0), array.dtype)
            whole[name][..., columns.seen] = array
    return whole


def _assembled(fields: Fields) -> dict[str, Any]:
    """With one problem, or one snapshot, to a column."""
    shape = fields["x"].shape
    routes = dict.fromkeys(filter(None, fields.pop("route")))
    whole: dict[str, Any] = {"variance": None, "route": "; ".join(routes)}
    fields["offset"] = fields["offset"].ravel()
    for name, array in fields.items():
        if array.ndim == 1:
            whole[name] = array.item(0) if len(array) == 1 else list(array) if name in ("outliers", "groups") else array
        else:
            whole[name] = as_columns(
                (array if array.shape == shape else np.broadcast_to(array, shape)).reshape(-1, shape[2])
            )
    return whole
