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
_CLEAR_OUTLIER = 6.0
"""What each outlier must add to the log evidence, to be preferred to weighting the rows."""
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
    if not selection.outliers and selection.offset is None:
        return selection, _weighted(problem, selection, SURE) or Cleaned(problem, False, ())
    rivals = [selection, *(select(problem, start) for start in (first, selection.columns))]
    if selection.outliers and selection.offset is not None:
        rivals.append(select(problem, first, extras=True, outliers=False))
    if selection.outliers and len(rows := _gross_rows(problem)):
        # Smooth columns can mimic a burst of outliers, and are picked before any one of its rows.
        rivals.append(select(problem, problem.matrix.N + 1 + rows, extras=True))
    ranked = sorted((each for each in rivals if _is_believable(problem, each)), key=lambda each: -each.log_evidence)
    best, whole = ranked[0], next(each for each in ranked if not each.outliers)
    # Uneven noise also looks like outliers, but like many weak ones.
    if best.log_evidence - whole.log_evidence <= _CLEAR_OUTLIER * len(best.outliers) and (
        weighted := _weighted(problem, whole, LIKELY if selection.outliers else SURE)
    ):
        return whole, weighted
    return best, Cleaned(problem, best.offset is not None, best.outliers)


def _weighted(problem: Problem, selection: Selection, least_link: float) -> Cleaned | None:
    """If the noise grows with the signal."""
    fit, residual = _fit_and_residual(problem, selection)
    if problem.noise_known or _is_exact(problem, selection) or link_to_signal(fit[None], residual[None]) < least_link:
        return None
    return Cleaned(problem, selection.offset is not None, (), deviations(fit, residual))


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
