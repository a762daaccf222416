"""Problems that share a matrix: putting them in a solver's units, filling in what it was not told, and running it."""

import math
from typing import NamedTuple

import numpy as np

from sparsedash.linalg.arrays import Array, divided
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.problem import Hyperprior, Problem, floored, guessed_noise_var
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values
from sparsedash.recovery.default import DEFAULT_SOLVER, run_default
from sparsedash.recovery.fields import Fields, in_given_units, in_groups, taken_out
from sparsedash.recovery.pilot import Pilot, pilot
from sparsedash.recovery.progress import Progress
from sparsedash.recovery.units import Columns, data_unit, real_phases, signal_unit
from sparsedash.recovery.verdict import judged
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solver, Status


class Request(NamedTuple):
    """The checked arguments of `solve`, apart from A and y."""

    method: Solver
    settings: Values
    tails: tuple[float, float] | None
    """ν and λ of the prior, in the user's units."""
    noise_var: float | None
    L: int | None
    support: Array | None
    rescale: bool
    nonnegative: bool
    progress: Progress | None


def solve_batch(request: Request, columns: Columns, Y: Array) -> Fields:
    """Y is (problems, snapshots, M). With a real A, a y that is one phase times a real vector is a real problem."""
    if columns.A.dtype.kind == "c":
        return _in_one_field(request, columns, Y.astype(complex, copy=False))
    if Y.dtype.kind != "c":
        return _in_one_field(request, columns, Y)
    real, phase = real_phases(Y)

    def solved(is_real: bool, rows: Array) -> Fields:
        if not is_real:
            return _in_one_field(request, columns, Y[rows])
        fields = _in_one_field(request, columns, (Y[rows] * phase[rows].conj()).real)
        fields["offset"] = fields["offset"] * phase[rows, :, 0]
        return fields | {name: fields[name] * phase[rows] for name in fields.keys() & {"x", "centre"}}

    return in_groups(real, solved)


def _in_one_field(request: Request, columns: Columns, Y: Array) -> Fields:
    """All real or all complex. A pilot run fills in what is missing, and problems with the same L share a run."""
    method, matrix, deviation = request.method, columns.matrix(Y.dtype), math.sqrt(request.noise_var or 0)
    # Nothing is squared until y is near 1.
    unit = data_unit(Y, deviation) if request.rescale else np.ones((len(Y), 1, 1))
    Y, stated = divided(Y, unit), None if request.noise_var is None else (deviation / unit) ** 2
    # With more rows than columns the residual pins the noise down, and EM's own estimate of it is safe.
    learns = method.learns or ("noise" in method.estimates and matrix.M > matrix.N)
    lacks_L = "L" in method.told and request.L is None
    if learns or (stated is not None and not lacks_L):
        return _run(request, matrix, columns.unit, Y, unit, stated, request.L)

    first = pilot(_posed(request, SOLVERS[DEFAULT_SOLVER], matrix, Y, stated), stated)

    def solved(L: int | None, rows: Array | slice) -> Fields:
        return _run(request, matrix, columns.unit, first.Y[rows], unit[rows], first.noise_var[rows], L)

    fields = in_groups(first.counts, solved) if lacks_L else solved(request.L, slice(None))
    return _after_pilot(fields, first, unit, stated is None)


def _after_pilot(fields: Fields, first: Pilot, y_unit: Array, gave_noise: bool) -> Fields:
    """The result names what the pilot took out of y or had to assume, and shares its doubt of the noise."""
    if gave_noise:
        doubtful = (first.solution.status == Status.UNDETERMINED) & (fields["status"] == Status.CONVERGED)
        fields["status"][doubtful] = Status.UNDETERMINED
    routes = [", ".join(filter(None, parts)) for parts in zip(first.notes, fields["route"], strict=True)]
    return fields | taken_out(first.solution, y_unit) | {"route": routes}


def _run(
    request: Request,
    matrix: Matrix,
    column_unit: Array,
    Y: Array,
    y_unit: Array,
    noise_var: Array | None,
    L: int | None,
) -> Fields:
    """Y and `noise_var` are in `y_unit`. They are scaled once more, so that the nonzeros of x are near 1."""
    method = request.method
    if request.rescale:
        size = signal_unit(Y, 0.0 if noise_var is None else noise_var, L or matrix.M / 10)
        Y, y_unit, noise_var = Y / size, y_unit * size, None if noise_var is None else noise_var / size**2
    _check_applies(method, matrix, L, Y.shape[1])
    x_unit = y_unit / column_unit
    support = None if request.support is None else np.tile(request.support, (len(Y), 1, 1))
    prior = request.tails and Hyperprior(request.tails[0], request.tails[1] * x_unit**2)
    problem = _posed(request, method, matrix, Y, noise_var, L, support, prior)
    stated = None if request.noise_var is None else noise_var
    if method.key == DEFAULT_SOLVER:
        solution = run_default(problem, stated, **request.settings)
    else:
        solution = judged(method, problem, method.compute(problem, **request.settings), stated)
    return in_given_units(problem, solution, x_unit, y_unit, request.noise_var)


def _check_applies(method: Solver, matrix: Matrix, L: int | None, T: int) -> None:
    # Most solvers never decline, and describing the scenario takes a tenth of a small problem's time.
    if method.declines is Solver.declines:
        return
    if reason := method.declines(Scenario(Ready.of(matrix), GaussianSpikes(L or 1), Noise(None), T)):
        raise ValueError(f"{method.key} does not apply to this problem: {reason}")


def _posed(
    request: Request,
    method: Solver,
    matrix: Matrix,
    Y: Array,
    noise_var: Array | None,
    L: int | None = None,
    support: Array | None = None,
    prior: Hyperprior | None = None,
) -> Problem:
    noise_known = noise_var is not None
    if noise_var is None:
        noise_var = guessed_noise_var(Y)
    elif not method.takes_any_noise:
        noise_var = floored(noise_var, Y, 1 / matrix.M)
    return Problem(
        matrix,
        Y,
        noise_var,
        L,
        support,
        prior,
        noise_known,
        scale_known=not request.rescale,
        nonnegative=request.nonnegative,
        progress=request.progress,
    )
