"""Checks on what the user brings. Each raises ValueError with the cause."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from sparsedash import params
from sparsedash.linalg.arrays import Array, column_norms, largest
from sparsedash.params import Number, Parameter, Values
from sparsedash.recovery.inputs import matrix_and_rows, numbers, only_rows

NOISE_VAR = Number("noise_var", "Noise variance", None, "E|w|² of each measurement.", (0, 1e308))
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


def not_finite_at(array: Array) -> str:
    """The index of the first NaN or infinity, as in a message. Empty if there is none."""
    if np.count_nonzero(finite := np.isfinite(array)) == array.size:
        return ""
    return ", ".join(map(str, np.unravel_index(finite.argmin(), finite.shape or (1,))))


def _finite(name: str, array: Array) -> Array:
    if index := not_finite_at(array):
        raise ValueError(f"{name} has NaN or infinity at index {index}")
    return array


def numeric(name: str, raw: Any) -> Array:
    """`raw` as a finite float64 or complex128 array."""
    array, mask = numbers(name, raw)
    if mask is not None:
        raise ValueError(f"{name} has masked entries, and needs a number in each")
    return _finite(name, array)


@np.errstate(over="ignore")
def checked_norms(A: Array, kept: Array | None) -> tuple[Array, Array]:
    """The `kept` rows of A, and the norms of their columns, which show a NaN without another pass over them."""
    norms = column_norms(rows := only_rows(A, kept))
    if not largest(norms) < np.inf:
        _finite("A", A if kept is None else np.where(kept[:, None], A, 0))
        raise ValueError("A has a column whose norm is beyond the range of a float")
    return rows, norms


def checked_matrix(raw: Any) -> Array:
    """The entries of A, without the rows that are masked."""
    A, kept = matrix_and_rows(raw)
    if isinstance(A, LinearOperator):
        raise ValueError("this needs the entries of A, and this LinearOperator is too large to write out")
    return checked_norms(A, kept)[0]


def checked_L(raw: Any, N: int) -> int:
    if (L := int(params.L.parse(raw))) > N:
        raise ValueError(f"L must not exceed the {N} columns of A, but is {L}")
    return L


def checked_names(raw: Iterable[Any] | None, N: int) -> tuple[str, ...] | None:
    """A DataFrame's default labels, which are only the columns' numbers, are no names."""
    if raw is None or (names := tuple(map(str, raw))) == tuple(map(str, range(N))):
        return None
    if len(names) != N:
        raise ValueError(f"A has {N} columns, but there are {len(names)} names")
    return names


def checked_noise_prior(given: Values) -> tuple[float, float] | None:
    if ("c" in given) != ("d" in given):
        raise ValueError("c and d must be given together")
    return (given["c"], given["d"]) if "c" in given else None


def measurements(raw: ArrayLike, M: int, whole: Array | None, joint: bool) -> tuple[Array, Array | None]:
    """y as (problems, snapshots, M), and the rows that each problem keeps, or None if nothing is masked.

    Those are the rows masked neither in y nor, by `whole`, in A.
    """
    y, mask = numbers("y", raw)
    is_single = y.shape in ((M,), (1, M))
    if not is_single and (y.ndim != 2 or len(y) != M):
        raise ValueError(f"A has {M} rows, but y has shape {y.shape}; it must be ({M},) or ({M}, T)")
    Y = (y if is_single else np.ascontiguousarray(y.T)).reshape((1, -1, M) if joint else (-1, 1, M))
    if mask is None and whole is None:
        _finite("y", y)
        return Y, None
    kept = np.ones((y.size // M, M), bool) if mask is None else ~mask.reshape(M, -1).T
    if whole is not None:
        kept &= whole
    if joint:
        # Snapshots share one matrix.
        given, kept = kept.sum(), np.broadcast_to(kept.all(axis=0), kept.shape)
        if 0 < kept.sum() < given / 2:
            raise ValueError(
                f"joint snapshots share their rows, and only {kept[0].sum()} of {M} have no masked entry;"
                " leave out the snapshots with gaps, or solve without joint"
            )
    if not (left := kept.any(axis=1)).all():
        where = "y" if len(Y) == 1 else f"column {left.argmin()} of y"
        raise ValueError(f"the masks leave no measurement in {where}")
    _finite("y", np.where(kept.T.reshape(y.shape), y, 0))
    return Y, kept[: len(Y)]


def support_mask(raw: ArrayLike, N: int) -> Array:
    indices = np.atleast_1d(np.array(sorted(raw)) if isinstance(raw, set) else raw)
    if indices.dtype == bool and indices.shape == (N,):
        return indices
    if indices.size and (indices.dtype.kind not in "iu" or indices.min() < 0 or indices.max() >= N):
        raise ValueError(f"support must list column indices from 0 to {N - 1}")
    return np.isin(np.arange(N), indices)
