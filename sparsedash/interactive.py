"""`solve` as a person calls it: it shows progress, warns of a failure, and gives an estimate that draws itself.

The page and the sweeps call `recovery.solve`, which does none of these.
"""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sparsedash import recovery
from sparsedash.recovery.progress import terminal_progress
from sparsedash.recovery.summary import trouble

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class SolveWarning(UserWarning):
    """A run diverged, fits poorly, cannot tell noise from signal, or did not settle. Its `status` says which."""


class Estimate(recovery.Estimate):
    """What `solve` found. Print it for a summary in plain words.

    For y of shape (M, T), the arrays have shape (N, T). `noise_var`, `iterations`, `status`, `outliers` and `groups`
    then have one item for each column of y, unless the snapshots are joint.

    Attributes
    ----------
    x : ndarray, shape (N,)
        The estimate.
    variance : ndarray or None
        The posterior variance of each entry, if the solver gives one. For error bars, use `interval`.
    support_probability : ndarray or None
        The probability that each entry is nonzero, if the solver gives one.
    groups : tuple
        The nonzeros that were found. Each has `columns`, one or several nearly parallel ones, and the `probability`
        that at least one of them is in use.
    noise_var : float
        The noise variance, as given or as learned.
    status : str
        "converged", "poor fit", "cannot tell noise from signal", "iteration limit" or "diverged".
    iterations : int
        The number of steps taken.
    solver, route : str
        The solver's key, and which of its stages or accelerations ran.
    offset : float or complex
        A constant that was taken out of y, or 0.
    outliers : tuple of int
        The rows of y that were set aside, counted from 0.
    names : tuple of str or None
        The names of the columns of A.

    References
    ----------
    docs/solving.md, under "The result".
    """

    def figure(self, column: int = 0) -> "Figure":  # noqa: UP037  (for `inspect.signature`)
        """Draw x over its 95% intervals, styled as on the page.

        Parameters
        ----------
        column : int, default 0
            Which column of y to show the estimate for.

        Returns
        -------
        plotly.graph_objects.Figure
            Complex entries are drawn by their modulus.
        """
        # Not loaded with the module, since most runs draw nothing.
        from sparsedash.charts.spikes import Recovery, recovery_chart
        from sparsedash.charts.theme import Look, as_figure

        drawn = Recovery.of(self, column)
        ends = np.abs(drawn.interval(np.iscomplexobj(self.x)) or [0])
        # Intervals widen the axis, but one weak column must not flatten x.
        reach = min(ends[np.isfinite(ends)].max(initial=0), 2 * np.abs(drawn.x).max())
        chart = recovery_chart(None, [drawn], Look(standalone=True), float(reach), names=self.names)
        return as_figure(chart).update_layout(showlegend=False)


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
    **options: Any,
) -> Estimate:
    """Estimate a sparse x from y = Ax + w. The noise variance and the sparsity are learned unless you give them.

    Parameters
    ----------
    A : array_like, DataFrame, sparse array or LinearOperator, shape (M, N)
        The measurement matrix, real or complex. An operator may be SciPy's or PyLops's.
    y : array_like, shape (M,) or (M, T)
        The measurements. Each column is a separate problem, unless `joint` is set. Rows that are masked in A or y
        are left out.
    solver : str, optional
        A solver's key, such as "sbl", "gamp", "omp" or "lasso". The default, "auto", has nothing to tune.
    noise_var : float, optional
        The variance of each entry of w.
    L : int, optional
        The number of nonzero entries of x.
    support : array_like, optional
        For "sbl" and "sbl-b": the columns of A that are assumed to be in use, counted from 0.
    joint : bool, default False
        Whether the columns of y are snapshots that share one support.
    rescale : bool, default True
        Whether to work in units where columns have norm 1 and nonzeros are near 1. The answer then does not depend
        on the units of y or of any column.
    nonnegative : bool, default False
        For "auto": whether x is known to be real and not negative.
    names : iterable, optional
        Names for the columns of A, for the summary and the chart. By default, those of a DataFrame.
    **options
        The solver's own settings, such as `b`, `tol` and `max_iter`. "vb-sbl" takes its prior as `nu` and `lam`,
        in the units of x.

    Returns
    -------
    Estimate
        x, its uncertainty, the noise variance and the status of the run. Print it for a summary.

    Raises
    ------
    ValueError
        If the input is bad, or the solver does not apply to this problem.

    Warns
    -----
    SolveWarning
        Once for the call, if any run failed.

    References
    ----------
    docs/solving.md describes the default solver, and docs/methods.md defines every solver.

    A. Alhowaish, "Bayesian Framework for Sparse Vector Recovery and Parameter Bounds with Application to Compressive
    Sensing", MS thesis, Arizona State University, 2019.

    Examples
    --------
    >>> import numpy as np, sparsedash
    >>> rng = np.random.default_rng(0)
    >>> A = rng.standard_normal((40, 80))
    >>> y = A[:, [3, 17]] @ [1, -2] + 0.01 * rng.standard_normal(40)
    >>> sparsedash.solve(A, y).x[[3, 17]].round(1)
    array([ 1., -2.])
    """
    with terminal_progress() as progress:
        found = recovery.solve_as(
            Estimate,
            A,
            y,
            solver,
            noise_var=noise_var,
            L=L,
            support=support,
            joint=joint,
            rescale=rescale,
            nonnegative=nonnegative,
            names=names,
            progress=progress,
            **options,
        )
    if message := trouble(found, options.get("max_iter") is not None):
        warnings.warn(message, SolveWarning, stacklevel=2)
    return found
