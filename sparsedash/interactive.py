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
    """What `solve` found."""

    def figure(self, column: int = 0) -> "Figure":
        """x over its 95% intervals as a Plotly figure, styled as on the page. `column` picks one of y's columns."""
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
    """Estimate a sparse x from y = Ax + w, learning the noise variance and the sparsity L if they are left out.

    A is an array, a DataFrame, a SciPy sparse array, or a LinearOperator of SciPy or PyLops. A y of shape (M, T) is
    T independent problems, or with `joint`, snapshots with one support. Rows that are masked in A or y are left
    out. With `nonnegative`, x is real and not negative. `names` are those of A's columns, by default a DataFrame's.
    `options` are the solver's own settings, such as `b`, `tol` and `max_iter`; "vb-sbl" takes `nu` and `lam`,
    in the units of x. With `rescale`, the solver works in units where columns have norm 1 and nonzeros are near 1,
    so the answer does not depend on the units of y or of any column.

    Bad input raises ValueError, and a run that fails gives one SolveWarning.
    """
    known: dict[str, Any] = {"noise_var": noise_var, "L": L, "support": support, "nonnegative": nonnegative}
    with terminal_progress() as progress:
        found = recovery.solve(
            A, y, solver, joint=joint, rescale=rescale, names=names, progress=progress, **known, **options
        )
    if message := trouble(found, options.get("max_iter") is not None):
        warnings.warn(message, SolveWarning, stacklevel=2)
    return Estimate(**vars(found))
