"""One panel of a view as a file. The settings, the seed and the version travel in every format."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparsedash.charts.mse import SCALE_TITLES
from sparsedash.charts.theme import Look, as_figure
from sparsedash.experiment.results import Results, Row, details
from sparsedash.experiment.task import Samples
from sparsedash.io.suffixes import checked_suffix
from sparsedash.io.tables import as_cells, as_json, csv_bytes, with_scale, without
from sparsedash.io.writing import write_file
from sparsedash.params import quote, spell
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import Explore
from sparsedash.study.recipe import recipe
from sparsedash.study.views.base import Canvas, Drawing, Panel, View
from sparsedash.study.views.pinned import PinnedCurves
from sparsedash.study.views.sizes import BySize
from sparsedash.study.views.sweeps import SweepView
from sparsedash.version import __version__

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
    "csv": "text/csv",
    "tex": "application/x-tex",
    "json": "application/json",
    "txt": "text/plain",
}
PAPER = Look(standalone=True, width=640, height=420)


def choose_panel(view: View, name: str | None) -> str | None:
    """`name`, checked. None leaves the choice to the export, since it can depend on the format."""
    if name is not None and name not in view.panel_names:
        raise ValueError(f"chart must be one of {', '.join(view.panel_names)}, not {quote(name)}")
    return name


@dataclass(frozen=True, repr=False)
class Export:
    """One panel of a figure, as `sparsedash.figure` returns it.

    Attributes
    ----------
    rows : list of dict
        The panel's numbers.
    settings : dict
        The settings that it was computed at.
    """

    exhibit: Exhibit
    view: View
    samples: Mapping[str, Samples]
    name: str | None
    """Of the panel. With none, images show the view's main panel, and numbers come from its main table."""

    @cached_property
    def drawing(self) -> Drawing:
        return self.view.draw(self.samples, Canvas(PAPER))

    def _panel(self, name: str | None) -> Panel:
        panel = self.drawing.panels.get(name or self.view.panel_names[0])
        if panel and panel.table():
            return panel
        if panel and all(task.key in self.samples for task in self.view.demand):
            raise ValueError(f"the chosen methods put nothing in “{panel.title}”; choose others")
        raise ValueError("this chart has not been computed yet")

    @property
    def panel(self) -> Panel:
        return self._panel(self.name)

    @property
    def _numbers(self) -> Panel:
        return self._panel(self.name or self.view.main_table)

    @property
    def _scale(self) -> str | None:
        """Of the errors in the rows, if they have any."""
        has_errors = "mse" in self.view.charts or "mse_db" in self._numbers.table()[0]
        is_own = isinstance(self.view, SweepView) and self.view.sweep.problem
        return self.view.settings.get("scale", "total") if has_errors and not is_own else None

    @property
    def rows(self) -> list[Row]:
        return with_scale(self._numbers.table(), self._scale or "total")

    @property
    def brief_rows(self) -> list[Row]:
        """With only the columns that a reader needs. A chart by size also gives times, so its rows keep them."""
        sweep = self.view.sweep if isinstance(self.view, SweepView | BySize) else None
        timed = {"seconds"} if isinstance(self.view, BySize) else set()
        return without(self.rows, details(sweep, self.rows) - timed if sweep else ())

    @property
    def trial_rows(self) -> list[Row]:
        """One for each solver, point and trial."""
        view = self.view
        sweeps = [view.sweep, *(sweep for _, sweep in view.variants)] if isinstance(view, SweepView) else []
        if not (rows := [row for sweep in dict.fromkeys(sweeps) for row in Results(sweep, self.samples).trial_rows()]):
            raise ValueError("this chart has no trials")
        return rows

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.view.settings.items() if value is not None}

    @property
    def title(self) -> str:
        title = (
            self.panel.title
            if isinstance(self.exhibit, Explore) or not self.exhibit.title
            else self.exhibit.title_at(self.view.settings)
        )
        return f"{self.exhibit.label}: {title}"

    def _caption(self) -> str:
        """All that a reader of the bare table needs in order to read its numbers."""
        sentences = [self.title] + [self._numbers.title] * (self._numbers.title not in self.title)
        if self._scale:
            sentences.append(f"Scale: {SCALE_TITLES[self._scale]}")
        if isinstance(self.view, PinnedCurves) and self.view.pinned and any("curve" in row for row in self.rows):
            sentences.append(f"The pinned rows have {self.view.pin_differences() or 'the same settings'}")
        return ". ".join(sentences)

    def figure(self) -> "Figure":  # noqa: UP037  (for `inspect.signature`)
        """Draw the panel.

        Returns
        -------
        plotly.graph_objects.Figure
            The chart. A panel that is only a table raises ValueError.
        """
        if self.panel.chart is None:
            raise ValueError(f"{self.exhibit.label} is a table; its numbers are in `rows`")
        return as_figure(self.panel.chart)

    def recipe(self) -> str:
        """The command and the Python that make this panel again."""
        return recipe(self.exhibit, self.view, self.name)

    def to_bytes(self, suffix: str) -> bytes:
        suffix = checked_suffix(suffix, MEDIA_TYPES)
        stamp = {"version": __version__, "settings": " ".join(f"{n}={spell(v)}" for n, v in self.settings.items())}
        about = "; ".join(filter(None, [f"sparsedash {__version__}", stamp["settings"]])) + f". {self.drawing.evidence}"
        if suffix == "txt":
            return self.recipe().encode()
        if suffix == "json":
            return as_json(self.rows, self.settings).encode()
        if suffix == "csv":
            return csv_bytes([row | stamp for row in self.rows])
        if suffix == "tex":
            from sparsedash.io.latex import as_latex

            return as_latex(without(self.brief_rows, {"scale"}), self._caption(), [about]).encode()
        from sparsedash.charts.drawing import render

        return render(
            self.panel.chart or as_cells(self.brief_rows), suffix, (PAPER.width, PAPER.height), (self.title, about)
        )

    def save(self, path: str | Path) -> None:
        """Write the panel to a file.

        Parameters
        ----------
        path : str or Path
            Its ending chooses the format: .pdf, .svg or .png for the chart, .csv, .tex or .json for the numbers, and
            .txt for the commands that make it again.
        """
        write_file(Path(path), self.to_bytes(Path(path).suffix))

    def __repr__(self) -> str:
        return f"<{self.title}>"
