"""Solving a problem that the user brings: checks, units and the result."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sparsedash import params
from sparsedash.experiments.settings import parse_values
from sparsedash.model.matrix import Array, Matrix, energy
from sparsedash.params import Choice, Number, Parameter, Values
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Prior, Problem

NOISE_VAR = Number("noise_var", "Noise variance", None, "E|w|² of each measurement.", (0, 1e300))
PRIOR_OPTIONS: dict[str, Parameter] = {
    p.name: p
    for p in (
        Number("nu", "Tail ν", None, "Degrees of freedom of the prior on x.", (1e-6, 1e6)),
        Number("lam", "Inverse scale λ", None, "Of the prior on x; at τ = 2, the mean of 1/γ.", (1e-100, 1e100)),
        Number("c", "Shape c", None, "Of the inverse-gamma prior on the noise variance.", (1e-12, 1e12)),
        Number("d", "Scale d", None, "Of the inverse-gamma prior on the noise variance.", (1e-100, 1e100)),
    )
}
"""Wider than a sweep's limits, since a prior given by its scale need not have a finite mean."""
_QUIETEST = 1e-12
"""The least noise assumed, relative to the power of y. Below it, double precision cannot factor C."""


@dataclass(frozen=True)
class Estimate:
    """For y of shape (M, T), `x` and `variance` are (N, T) and the other fields have T entries."""

    x: Array
    variance: Array | None
    noise_var: Any
    iterations: Any
    status: Any
    solver: str


def numeric(name: str, raw: ArrayLike) -> Array:
    """`raw` as a finite float64 or complex128 array."""
    try:
        array = np.asarray(raw)
    except ValueError:
        raise ValueError(f"{name} must be an array of numbers, with rows of equal length") from None
    if array.dtype.kind not in "biufc" or array.size == 0:
        raise ValueError(f"{name} must be a non-empty array of numbers")
    if len(bad := np.argwhere(~np.isfinite(np.atleast_1d(array)))):
        raise ValueError(f"{name} has NaN or infinity at index {', '.join(map(str, bad[0]))}")
    return np.asarray(array, complex if array.dtype.kind == "c" else float, order="C")


def checked_matrix(raw: ArrayLike) -> Array:
    A = numeric("A", raw)
    if A.ndim != 2:
        raise ValueError(f"A must have two dimensions, not shape {A.shape}")
    return A


def checked_L(raw: Any, N: int) -> int:
    if (L := int(params.L.parse(raw))) > N:
        raise ValueError(f"L must not exceed the {N} columns of A, but is {L}")
    return L


def checked_noise_prior(given: Values) -> tuple[float, float] | None:
    if ("c" in given) != ("d" in given):
        raise ValueError("c and d must be given together")
    return (given["c"], given["d"]) if "c" in given else None


def _measurements(raw: ArrayLike, M: int) -> Array:
    """One problem per row."""
    y = numeric("y", raw)
    if y.shape in ((M,), (1, M)):
        return y.reshape(1, M)
    if y.ndim != 2 or len(y) != M:
        raise ValueError(f"A has {M} rows, but y has shape {y.shape}; it must be ({M},) or ({M}, T)")
    return np.ascontiguousarray(y.T)


def _support_mask(raw: ArrayLike, N: int) -> Array:
    indices = np.atleast_1d(np.array(sorted(raw)) if isinstance(raw, set) else raw)
    if indices.dtype == bool and indices.shape == (N,):
        return indices
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= N):
        raise ValueError(f"support must list column indices from 0 to {N - 1}")
    return np.isin(np.arange(N), indices)


def solve(
    A: ArrayLike,
    y: ArrayLike,
    solver: str = "sbl",
    *,
    noise_var: float | None = None,
    L: int | None = None,
    support: ArrayLike | None = None,
    rescale: bool = True,
    **options: Any,
) -> Estimate:
    """Estimate a sparse x from y = Ax + w. A y of shape (M, T) is T independent problems.

    `options` are the solver's own settings, such as `b`, `update`, `tol` and `max_iter`. With `rescale`, the
    solver works in units where columns have norm 1 and nonzeros are near 1, so the answer does not depend
    on the units of y or of any column. "em-sbl", "vb-sbl" and "ard" learn the noise variance if it is left out;
    "vb-sbl" needs `nu` and `lam`, in the units of x. Bad input raises ValueError.
    """
    method = SOLVERS[Choice("solver", "", None, "", dict.fromkeys(SOLVERS, "")).parse(solver)]
    tails = {name: PRIOR_OPTIONS[name] for name in ("nu", "lam") if "prior" in method.told}
    given = parse_values(options, {p.name: p for p in method.reads} | tails)
    if tails.keys() - given.keys():
        raise ValueError(f"{method.key} needs nu and lam, the parameters of the prior")
    settings = {p.name: given.get(p.name, p.default) for p in method.reads}
    A = checked_matrix(A)
    M, N = A.shape
    Y = _measurements(y, M)
    if noise_var is None and method.model == "sparse":
        raise ValueError("noise_var is needed")
    noise = 0.0 if noise_var is None else NOISE_VAR.parse(noise_var)
    L = None if L is None else checked_L(L, N)
    if L is None and "L" in method.told:
        raise ValueError(f"{method.key} needs L, the number of nonzeros")
    if support is not None and "support" not in method.told:
        raise ValueError(f"{method.key} does not use a support")

    norms = np.linalg.norm(A, axis=0)
    if not (seen := norms > 0).any():
        raise ValueError("A is all zeros")
    column_unit, y_unit = np.ones(seen.sum()), np.ones((len(Y), 1))
    if rescale:
        signal = np.maximum(energy(Y) - M * noise, 0.1 * energy(Y))
        column_unit, y_unit = norms[seen], np.sqrt(np.where(signal > 0, signal, noise or 1) / (L or M / 10))
    common = np.result_type(A, Y)
    Y = (Y / y_unit).astype(common)
    problem = Problem(
        Matrix((A[:, seen] / column_unit).astype(common, order="C")),
        Y,
        np.maximum(noise / y_unit**2, _QUIETEST * np.where(Y.any(axis=1, keepdims=True), energy(Y), 1) / M),
        L=None if L is None else min(L, int(seen.sum())),
        support=None if support is None else np.tile(_support_mask(support, N)[seen], (len(Y), 1)),
    )
    if tails:
        problem = replace(problem, prior=Prior(given["nu"], given["lam"] * (y_unit / column_unit) ** 2))
    if noise_var is None:
        problem = problem.without_noise_var()
    field = "complex" if problem.matrix.is_complex else "real"
    point = {"N": problem.matrix.N, "M": M, "L": problem.L, "field": field} | settings
    # The compressible solvers decline only what their model cannot simulate, never a user's data.
    if method.model == "sparse" and (reason := method.declines(point)):
        raise ValueError(f"{method.key} does not apply to this problem: {reason}")
    solution = method.compute(problem, **settings)

    # A column of zeros says nothing about its entry.
    x, variance = np.zeros((N, len(Y)), common), np.full((N, len(Y)), np.inf)
    x[seen] = (solution.x * y_unit / column_unit).T
    if solution.variance is not None:
        variance[seen] = (solution.variance * (y_unit / column_unit) ** 2).T
    noises = np.full(len(Y), noise)
    if noise_var is None and solution.noise_var is not None:
        noises = (solution.noise_var * y_unit**2)[:, 0]
    which = 0 if len(Y) == 1 else slice(None)
    return Estimate(
        x=x[:, which],
        variance=None if solution.variance is None else variance[:, which],
        noise_var=noises[which],
        iterations=solution.iterations[which],
        status=solution.status[which],
        solver=method.key,
    )
