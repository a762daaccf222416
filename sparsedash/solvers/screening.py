"""What the data of one trial demand to have taken out: repeated rows, an offset, outliers, or uneven noise."""

import math

import numpy as np

from sparsedash.chains.learning import QUIETEST
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.model.problem import Problem
from sparsedash.solvers.forward_selection import Selection, select
from sparsedash.solvers.nuisance import Cleaned
from sparsedash.solvers.uneven_noise import LIKELY, SURE, deviations, link_to_signal

_GROSS = 100
"""A squared residual, against the median one."""
_STILL_SEEN = 0.3
"""The least share of a column's energy that the rows which are kept must hold, if it is in use."""


def repeated_rows(problem: Problem) -> tuple[int, ...]:
    """Rows of zeros, and copies that repeat their noise too. They would pass for proof that there is no noise."""
    A, y = problem.matrix.A, problem.Y[0].T
    if problem.noise_known or len(np.unique(np.append(y[:, 0], 0))) > len(y):
        return ()
    _, first, which = np.unique(A, axis=0, return_index=True, return_inverse=True)
    is_blank = ~A[first].any(axis=1) & ~y[first].any(axis=1)
    # True replicates differ somewhere, and with many more rows than columns nothing can fit the noise.
    if (y != y[first[which]]).any() or len(first) > 2 * problem.matrix.N:
        return ()
    return tuple(np.setdiff1d(np.arange(len(y)), first[~is_blank]).tolist())


def screened(problem: Problem, first: Array | None = None) -> tuple[Selection, Cleaned]:
    """With an offset or outliers only if no support does as well without them. Columns in `first` are tried first."""
    selection = select(problem, first, extras=True)
    suspected = bool(selection.outliers)
    if suspected or selection.offset is not None:
        rivals = [selection, *(select(problem, start) for start in (first, selection.columns))]
        if suspected and len(rows := _gross_rows(problem)):
            # Smooth columns can mimic a burst of outliers, and are picked before any one of its rows.
            rivals.append(select(problem, problem.matrix.N + 1 + rows, extras=True))
        believable = [each for each in rivals if _is_believable(problem, each)]
        if selection.offset is not None and selection not in believable:
            believable.append(select(problem, first, extras=True, outliers=False))
        selection = max(believable, key=lambda each: each.log_evidence)
    has_offset, (fit, residual) = selection.offset is not None, _fit_and_residual(problem, selection)
    if not (problem.noise_known or _is_exact(problem, selection)):
        rows, uneven = np.array(selection.outliers, int), deviations(fit, residual)
        squares = abs2(residual).mean(axis=0) / uneven**2
        is_linked = link_to_signal(fit[None], residual[None]).item() > (LIKELY if suspected else SURE)
        # A true outlier stands out even from its own row's noise.
        if is_linked and not (squares[rows] > _GROSS * np.median(squares)).any():
            return selection, Cleaned(problem, has_offset, (), uneven)
    return selection, Cleaned(problem, has_offset, selection.outliers)


def _gross_rows(problem: Problem) -> Array:
    """Those that are far from the median of y, and of one order with the farthest."""
    Y = problem.Y[0]
    squares = abs2(Y - np.median(Y.real, axis=1, keepdims=True)).sum(axis=0)
    return np.flatnonzero(squares > max(_GROSS * np.median(squares), squares.max() / 10))


def _fit_and_residual(problem: Problem, selection: Selection) -> tuple[Array, Array]:
    fit = selection.x @ problem.matrix.columns(selection.columns)
    return fit, problem.Y[0] - fit - (0 if selection.offset is None else selection.offset)


def _is_exact(problem: Problem, selection: Selection) -> bool:
    return bool(selection.noise_var <= 10 * QUIETEST * problem.mean_power().item())


def _is_believable(problem: Problem, selection: Selection) -> bool:
    """Leaving out the rows that hold the signal also makes the rest fit. So those must show x, and even noise."""
    if not (rows := list(selection.outliers)):
        return True
    power = abs2(problem.matrix.columns(selection.columns))
    if (power[:, rows].sum(axis=1) > (1 - _STILL_SEEN) * power.sum(axis=1)).any():
        return False
    fit, residual = (np.delete(abs2(part).mean(axis=0), rows) for part in _fit_and_residual(problem, selection))
    if _is_exact(problem, selection):
        return bool(np.count_nonzero(fit > 1e-6 * fit.max()) > 2 * len(selection.columns))
    return bool(residual.max() <= 10 * (2 * math.log(len(residual)) + 10) * np.median(residual))
