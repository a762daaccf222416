"""What `sweep` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparsedash.experiment.results import Results, Row, details
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples
from sparsedash.io.suffixes import checked_suffix
from sparsedash.io.tables import with_scale, without
from sparsedash.registry import named

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from sparsedash.study.export import Export

SUFFIXES = ("pdf", "svg", "png", "csv", "tex", "json")


@dataclass(frozen=True, repr=False)
class SweepResult:
    """What `sweep` found.

    Attributes
    ----------
    rows : list of dict
        One for each method and point, with `mse_db` and its 95% interval. `pandas.DataFrame(rows)` makes a table.
    trials : list of dict
        One for each solver, point and trial.
    settings : dict
        Every setting, with a list for each that is swept.

    References
    ----------
    docs/reference.md, under "Rows", lists the columns.
    """

    sweeps: Sequence[Sweep]
    """One for each value of a second swept setting."""
    samples: Mapping[str, Samples]

    @cached_property
    def _results(self) -> list[Results]:
        return [Results(sweep, self.samples) for sweep in self.sweeps]

    @property
    def results(self) -> Results:
        """Of the first sweep."""
        return self._results[0]

    @property
    def rows(self) -> list[Row]:
        """One dict for each method and point."""
        return with_scale([row for each in self._results for row in each.rows], self.sweeps[0].settings["scale"])

    @property
    def brief_rows(self) -> list[Row]:
        """With only the columns that a reader needs."""
        return without(rows := self.rows, details(self.sweeps[0], rows))

    @property
    def trials(self) -> list[Row]:
        """One dict for each solver, point and trial. `error` is the total squared error, and is not in dB."""
        return [row for each in self._results for row in each.trial_rows()]

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting. A swept one is a list, as are M and L if they change with it."""
        points = [point for sweep in self.sweeps for point in sweep.points]
        columns = {name: [point[name] for point in points] for name in points[0]}
        columns |= {
            name: list(dict.fromkeys(columns[name])) for name in (points[0]["sweep"], points[0]["across"]) if name
        }
        settings = {name: values if len(set(values)) > 1 else values[0] for name, values in columns.items()}
        return dict(self.sweeps[0].applying(settings)) | ({"A": str(settings["A"])} if "A" in settings else {})

    def _export(self, metric: str | None) -> Export:
        # Here, so that a sweep's numbers load no charts.
        from sparsedash.study.exhibit import Exhibit
        from sparsedash.study.export import Export
        from sparsedash.study.views.sweeps import GivenSweeps

        sweeps = self.sweeps
        if metric is not None:
            shown = named("metric", metric, sweeps[0].chartable).key
            sweeps = [replace(sweep, shown=shown) for sweep in sweeps]
        return Export(
            Exhibit("sweep", "Sweep", "", GivenSweeps), GivenSweeps(self.settings, sweeps), self.samples, None
        )

    def figure(self, metric: str | None = None) -> "Figure":  # noqa: UP037  (for `inspect.signature`)
        """Draw the sweep, styled as on the page.

        Parameters
        ----------
        metric : str, optional
            What to draw, such as "support", "time" or one of your own. By default, the sweep's `metric`.

        Returns
        -------
        plotly.graph_objects.Figure
            The curves with their 95% bands.
        """
        return self._export(metric).figure()

    def save(self, path: str | Path, metric: str | None = None) -> None:
        """Write the chart or the rows to a file.

        Parameters
        ----------
        path : str or Path
            Its ending chooses the format: .pdf, .svg or .png for the chart, and .csv, .tex or .json for the rows.
        metric : str, optional
            As in `figure`.
        """
        checked_suffix(Path(path).suffix, SUFFIXES)
        self._export(metric).save(path)

    def __repr__(self) -> str:
        axes = " and ".join(filter(None, (self.sweeps[0].axis, self.sweeps[0].settings["across"])))
        return f"<sweep against {axes}: {len(self.rows)} rows>"
