"""Views of sweeps: curves, penalties, and gain against loss."""

from collections.abc import Mapping, Sequence

from sparsedash.bounds.base import Bound
from sparsedash.charts.finding import evidence, finding, remarks
from sparsedash.charts.gain_loss import gain_loss_chart
from sparsedash.charts.mse import Overlay, drawable, mse_chart
from sparsedash.charts.penalty import penalty_chart, penalty_groups_chart
from sparsedash.charts.text import SYMBOLS, db, position
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples, merged
from sparsedash.params import Values, spell
from sparsedash.study.views.base import Canvas, Drawing, Panel, View


class SweepView(View):
    """A sweep over `values`, or the usual grid. `variants` are further sweeps, each with some settings changed."""

    has_cursor = False
    uncovers = False

    def __init__(self, settings: Values, values: Sequence[float] = (), variants: Sequence[Values] = ()) -> None:
        super().__init__(settings)
        self.sweep = Sweep.through(settings, values)
        self.variants = [(change, Sweep.through({**settings, **change}, values)) for change in variants]
        self.demand = merged(self.sweep.demand, *(sweep.demand for _, sweep in self.variants))

    def overlays(self, samples: Mapping[str, Samples]) -> list[Overlay]:
        return [
            Overlay(Results(sweep, samples), differences(change), f"ramp-{rank}")
            for rank, (change, sweep) in enumerate(self.variants)
        ]

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        """Those beside the MSE chart, which need every method at the cursor."""
        return {}

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        results, methods = Results(self.sweep, samples), self.sweep.methods
        drawing = Drawing(pending=[method.name for method in methods if not drawable(results, method)])
        overlays = self.overlays(samples)
        if "mse" in self.charts and (len(drawing.pending) < len(methods) or not running):
            chart = mse_chart(results, canvas["mse"], overlays, cursor=self.has_cursor, uncover=self.uncovers)
            tagged = [row | {"curve": overlay.tag} for overlay in overlays for row in overlay.results.rows]
            drawing.panels["mse"] = Panel("MSE and its bounds", chart, results.rows + tagged)
        if not running or all(results.cursor in results.series[method.name] for method in methods):
            drawing.panels |= self.panels(results, canvas)
            drawing.finding = finding(results, self.charts != ("mse",)) or "Nothing is computed at this setting yet."
            drawing.remarks = remarks(results)
            drawing.evidence = evidence(results, *(overlay.results for overlay in overlays if overlay.hue))
        return drawing


def differences(change: Values) -> str:
    return ", ".join(
        f"{SYMBOLS.get(name, name)} = {spell(value) if value is not None else 'auto'}"
        for name, value in change.items()
        if name != "methods"
    )


class Curves(SweepView):
    charts: tuple[str, ...] = ("mse",)


class GivenSweeps(Curves):
    """Sweeps that were planned elsewhere: one, or one for each value of a second setting."""

    def __init__(self, settings: Values, sweeps: Sequence[Sweep]) -> None:
        self.settings, self.sweep = settings, sweeps[0]
        across = self.sweep.settings["across"]
        self.variants = [({across: sweep.settings[across]}, sweep) for sweep in sweeps[1:]]
        self.demand = merged(*(sweep.demand for sweep in sweeps))


class LessonCurves(Curves):
    has_cursor = True


class UncoveredCurves(LessonCurves):
    """The solvers' curves appear as the slider is lowered, so that they do not give away a guess."""

    uncovers = True


class PenaltyGroups(SweepView):
    charts = ("penalties",)

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        return {"penalties": Panel("Penalty", penalty_groups_chart(results, canvas["penalties"]), results.rows)}


class CurvesWithCursor(SweepView):
    has_cursor = True

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        # Gain compares with trying every support, which only a sparse signal has.
        sparse = settings["model"] == "sparse"
        self.charts, self.tables = (("mse", "penalty", "gain-loss"), ()) if sparse else (("mse", "penalty"), ("scope",))

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        where = position(self.sweep.settings, self.sweep.axis)
        here = {
            method: row for method in self.sweep.methods if (row := results.series[method.name].get(results.cursor))
        }
        rows = [row for method, row in here.items() if not isinstance(method, Bound)]
        panels = {"penalty": Panel(f"Penalty at {where}", penalty_chart(results, canvas["penalty"]), rows)}
        if "gain-loss" in self.charts:
            chart = gain_loss_chart(results, canvas["gain-loss"])
            panels["gain-loss"] = Panel(f"Gain against loss at {where}", chart, rows)
        if "scope" in self.tables:
            scope = [_scope(method, row) for method, row in here.items() if isinstance(method, Bound)]
            panels["scope"] = Panel(f"The bounds at {where}", None, scope)
        return panels


def _scope(bound: Bound, row: Row) -> Row:
    return {"Bound": bound.label, "Value": row.get("note") or f"{db(row['mse_db'])} dB", "Holds for": bound.holds_for}
