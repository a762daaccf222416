"""Views across the thesis's six sizes: what each solver costs, and what it gains."""

import math
from collections.abc import Mapping

from sparsedash.bounds import BOUNDS
from sparsedash.charts.finding import WHOSE_TIMES, evidence
from sparsedash.charts.gain_loss import gain_loss_by_size_chart
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.readings import Reading, bound_reading, in_db
from sparsedash.charts.remarks import remarks
from sparsedash.charts.scales import setting_axis
from sparsedash.charts.text import count, duration
from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.settings import THESIS_SIZES
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples
from sparsedash.method import Style
from sparsedash.params import Values
from sparsedash.study.views.base import Canvas, Drawing, Panel, View

_FILLING = "The sizes fill in from the smallest."


class BySize(View):
    """Above N = 100 the trials fall as 1/N: a longer x averages over more entries, so intervals stay as narrow."""

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        points = tuple(
            {
                **settings,
                "sweep": "N",
                "N": N,
                "M": M,
                "L": L,
                "trials": max(2, settings["trials"] * 100 // max(N, 100)),
            }
            for N, M, L in THESIS_SIZES
        )
        self.sweep = Sweep(points[-1], points, shown=MSE.key)
        self.demand = self.sweep.demand

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        raise NotImplementedError

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        results = Results(self.sweep, samples)
        bcrb = bound_reading(results, BOUNDS["bcrb"], results.cursor)
        clauses = [
            f"{solver.label} gains {row['gain']:.1f}, loses {in_db(Reading.of(row) - bcrb)}"
            f" and takes {duration(seconds)}"
            for solver in self.sweep.solvers
            if (row := results.series[solver.name].get(results.cursor, {})).get("gain")
            and bcrb
            and Reading.of(row).has_band
            and (seconds := results.seconds(solver.name, results.cursor)) is not None
        ]
        words = f"At N = {self.sweep.settings['N']}, {'; '.join(clauses)}."
        if not clauses:
            is_done = all(task.key in samples for task in self.demand)
            words = "None of these methods has a gain at the largest size." if is_done else _FILLING
        notes = remarks(results)
        notes += [f"{s.label} has no operation count, and so no gain." for s in self.sweep.solvers if not s.operations]
        timing = f" Counts and gains are the thesis's, for its listings. {WHOSE_TIMES}"
        return Drawing(self.panels(results, canvas), words, evidence(results) + timing, notes)


class GainLossBySize(BySize):
    charts = ("gains",)

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        rows = [
            row | ({"seconds": results.seconds(key, number)} if "trials" in row else {})
            for key, series in results.series.items()
            for number, row in series.items()
        ]
        return {"gains": Panel("Gain against loss", gain_loss_by_size_chart(results, canvas["gains"]), rows)}


class OperationTable(BySize):
    tables = ("operations",)

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        rows: list[Row] = []
        for number, point in enumerate(self.sweep.points):
            rows.append({name: point[name] for name in "NML"} | {"Brute force": count(point["N"] ** point["L"])})
            for solver in self.sweep.solvers:
                seconds = results.seconds(solver.name, number)
                rows[-1][f"{solver.label} operations"] = count(solver.operations(point)) if solver.operations else None
                rows[-1][f"{solver.label} time"] = None if seconds is None else duration(seconds)
        return {"operations": Panel("The thesis's operation counts, and our solvers' times", None, rows)}


class OperationCurves(BySize):
    charts = ("counts", "times")

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        points, lengths = self.sweep.points, [point["N"] for point in self.sweep.points]
        brute = [point["L"] * math.log10(point["N"]) for point in points]
        counts, times = [Line("Brute force", lengths, brute, Style("grey"), "lines+markers")], []
        for solver in self.sweep.solvers:
            if solver.operations:
                digits = [math.log10(solver.operations(point)) for point in points]
                counts.append(Line(solver.label, lengths, digits, solver.style, "lines+markers"))
            seconds = [1e3 * (results.seconds(solver.name, number) or math.nan) for number in range(len(points))]
            times.append(Line(solver.label, lengths, seconds, solver.style, "lines+markers"))
        panels = {}
        for name, title, lines, unit, ticks in (
            ("counts", "The thesis's operation counts", counts, "log₁₀ of the count", [1, 2, 5, 10, 20, 50, 100, 200]),
            (
                "times",
                "Our accelerated solvers' times",
                times,
                "CPU time per solve (ms)",
                [0.01, 0.1, 1, 10, 100, 1000],
            ),
        ):
            look = canvas[name]
            axes = setting_axis("N", lengths, look), look.axis(unit, type="log", tickvals=ticks)
            panels[name] = Panel(title, lines_chart(lines, look, *axes))
        return panels
