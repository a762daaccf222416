"""`solve`: it checks the user's arguments, and leaves out the rows that are masked and the columns of zeros."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparsedash.linalg.arrays import Array
from sparsedash.params import Parameter, Values, parse_values
from sparsedash.recovery.batches import Request, solve_batch
from sparsedash.recovery.checks import NOISE_VAR, PRIOR_OPTIONS, checked_L, checked_names, measurements, support_mask
from sparsedash.recovery.default import DEFAULT_SOLVER
from sparsedash.recovery.fields import Fields, assembled, in_groups, renumbered, with_unseen
from sparsedash.recovery.inputs import is_operator, matrix_and_rows
from sparsedash.recovery.memory import COPIES_OF_X, fits, too_large
from sparsedash.recovery.progress import Progress
from sparsedash.recovery.result import Estimate
from sparsedash.recovery.stacking import shows_offset, stacked, stacked_matrix, unstacked, with_constants
from sparsedash.recovery.units import Columns
from sparsedash.registry import named
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solver


def solve_as[AnyEstimate: Estimate](
    kind: type[AnyEstimate],
    /,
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
) -> AnyEstimate:
    """`sparsedash.solve`, which describes the arguments, without its warning or its bar. A failure is a status."""
    method = _method(solver, is_operator(A), joint, nonnegative)
    settings, tails = _settings(method, options)
    if support is not None and "support" not in method.told:
        raise ValueError(f"{method.key} does not use a support")
    labels = getattr(A, "columns", None) if names is None else names
    A, whole = matrix_and_rows(A)
    M, N = A.shape
    Y, kept = measurements(y, M, whole, joint)
    T, is_complex = len(Y) * Y.shape[1], "c" in (A.dtype.kind, Y.dtype.kind)
    way_out = "give fewer columns of y at a time" if T > 1 else "give A fewer columns"
    if not fits(values := COPIES_OF_X * N * T, is_complex):
        raise too_large(f"solving for an x of {N}×{T}", values, is_complex, way_out)
    noise_var = None if noise_var is None else NOISE_VAR.parse(noise_var)
    L = None if L is None else checked_L(L, N)
    in_use = None if support is None else support_mask(support, N)
    names = checked_names(labels, N)

    request = Request(method, settings, tails, noise_var, L, in_use, rescale, nonnegative, progress)
    try:
        fields = (_as_real if nonnegative and is_complex else _by_rows)(request, A, Y, kept)
    except MemoryError:
        raise ValueError(f"{method.key} ran out of memory for an x of {N}×{T}; {way_out}") from None
    return kind(solver=method.key, names=names, nonnegative=bool(nonnegative), **assembled(fields))


solve = partial(solve_as, Estimate)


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


@lru_cache(maxsize=64)
def _options(method: Solver) -> tuple[dict[str, Parameter], dict[str, Any]]:
    """The options that a solver takes, and the defaults of those that are its own settings."""
    tails = {name: PRIOR_OPTIONS[name] for name in ("nu", "lam") if "prior" in method.told}
    return {p.name: p for p in method.reads} | tails, {p.name: p.default for p in method.reads}


def _settings(method: Solver, options: Values) -> tuple[Values, tuple[float, float] | None]:
    """All of the solver's own settings, and the ν and λ of its prior if they are given."""
    known, defaults = _options(method)
    given = parse_values(options, known) if options else {}
    if ("nu" in given) != ("lam" in given):
        raise ValueError(f"{method.key} needs nu and lam, the parameters of the prior, together")
    tails = (given.pop("nu"), given.pop("lam")) if "nu" in given else None
    return defaults | given, tails


def _as_real(request: Request, A: Any, Y: Array, kept: Array | None) -> Fields:
    """A complex problem whose x is real, with the imaginary parts for further rows."""
    M, N = A.shape
    A, Y = stacked_matrix(A), stacked(Y, 2)
    kept = np.ones((len(Y), 2 * M), bool) if kept is None else np.tile(kept, 2)
    request = request._replace(noise_var=request.noise_var and request.noise_var / 2)
    fields = _by_rows(request, A, Y, kept)
    if isinstance(A, np.ndarray) and shows_offset(A, Y, kept, fields):
        fields = _by_rows(request._replace(L=request.L and request.L + 2), with_constants(A), Y, kept)
    return unstacked(renumbered(fields, np.tile(np.arange(M), 2), np.arange(fields["x"].shape[2])), N)


def _by_rows(request: Request, A: Any, Y: Array, kept: Array | None) -> Fields:
    """Problems that keep the same rows share a matrix, and so a batch."""
    if kept is None:
        return _on_rows(request, A, Y, None)
    patterns, labels = np.unique(kept, axis=0, return_inverse=True)
    return in_groups(labels, lambda label, problems: _on_rows(request, A, Y[problems], patterns[label]))


def _on_rows(request: Request, A: Any, Y: Array, rows: Array | None) -> Fields:
    """With only the `rows` that are kept, and the columns that are not zero there."""
    columns = Columns.of(A, rows, request.rescale)
    if rows is None and columns.all_seen:
        return solve_batch(request, columns, Y)
    rows = np.arange(A.shape[0]) if rows is None else np.flatnonzero(rows)
    seen, L, support = np.flatnonzero(columns.seen), request.L, request.support
    request = request._replace(L=L and min(L, len(seen)), support=None if support is None else support[seen])
    fields = solve_batch(request, columns, Y.take(rows, axis=2))
    return with_unseen(renumbered(fields, rows, seen), columns.seen)
