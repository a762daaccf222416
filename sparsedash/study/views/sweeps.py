"""Views of sweeps: curves, penalties, and gain against loss."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sparsedash.bounds.base import Bound
from sparsedash.charts.curves import charted, drawable, shows_bounds
from sparsedash.charts.family import tag_of
from sparsedash.charts.finding import evidence, finding
from sparsedash.charts.gain_loss import gain_loss_chart
from sparsedash.charts.levels import levels_chart
from sparsedash.charts.mse import Overlay, chart_title, mse_chart
from sparsedash.charts.penalty import penalty_chart, penalty_groups_chart
from sparsedash.charts.readings import Reading, in_db
from sparsedash.charts.remarks import offers, remarks
from sparsedash.charts.text import SYMBOLS, in_sentence, position
from sparsedash.experiment.limit_trials import LimitTrials
from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.plan import crossed
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.settings import with_limit
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Demand, Samples, merged
from sparsedash.method import Method
from sparsedash.model.priors import PRIORS
from sparsedash.params import Parameter, Values, spell, switch
from sparsedash.study.views.base import Canvas, Drawing, Panel, View

LIMIT = switch("limit", "Bayes limit", "Adds the least MSE of any estimator, which the source does not show.")


def as_shown(settings: Values) -> Values:
    return with_limit(settings) if settings.get(LIMIT.name) == "yes" and settings["target"] == "x" else settings


class SweepView(View):
    """A sweep over `values`, or the usual grid. `variants` are further sweeps, each with some settings changed."""

    has_cursor = False
    uncovers = False
    family: Sequence[Sweep] = ()
    """With a second swept setting, the sweep at each of its values. `sweep` is the one that the sentences speak of."""

    def __init__(self, settings: Values, values: Sequence[float] = (), variants: Sequence[Values] = ()) -> None:
        super().__init__(settings)
        self.sweep = Sweep.through(as_shown(settings), values)
        self.variants = [(change, Sweep.through({**settings, **change}, values)) for change in variants]
        self.demand = merged(self.sweep.demand, *(sweep.demand for _, sweep in self.variants))
        self.controls = (LIMIT.name,) if LIMIT.name in settings and settings["target"] == "x" else ()

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """Where a cursor moves, the methods are a lesson's or the visitor's own choice."""
        return super().parameters() | ({} if cls.has_cursor else {LIMIT.name: LIMIT})

    def overlays(self, samples: Mapping[str, Samples]) -> list[Overlay]:
        return [
            Overlay(Results(sweep, samples), differences(change), f"ramp-{rank}")
            for rank, (change, sweep) in enumerate(self.variants)
        ]

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        """Those beside the main chart, which need every method at the cursor but the limit."""
        return {}

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        family = [Results(sweep, samples) for sweep in self.family or [self.sweep]]
        results, overlays = next(each for each in family if each.sweep is self.sweep), self.overlays(samples)
        curves = [(each, method) for each in family for method in charted(self.sweep)]
        drawing = Drawing(
            pending=[
                f"{method.name} {tag_of(each.sweep)}" if len(family) > 1 else method.name
                for each, method in curves
                if not drawable(each, method)
            ]
        )
        if "mse" in self.charts and (len(drawing.pending) < len(curves) or not running):
            chart = mse_chart(results, canvas["mse"], overlays, self.has_cursor, self.uncovers, family)
            rows = [row for each in family for row in each.rows]
            rows += [row | {"curve": overlay.tag} for overlay in overlays for row in overlay.results.rows]
            drawing.panels["mse"] = Panel(chart_title(self.sweep), chart, rows)
        awaited = [method for method in self.sweep.methods if method is not self.sweep.limit] or self.sweep.methods
        if not running or all(results.cursor in results.series[method.name] for method in awaited):
            drawing.panels |= self.panels(results, canvas)
            nothing = "Nothing is computed at this setting yet." if curves else "Choose a solver to see this chart."
            drawing.finding = finding(results, self.charts != ("mse",)) or nothing
            drawing.remarks = remarks(*family)
            drawing.offers = offers(*family) if "mse" in self.charts and "metric" in self.settings else {}
            others = [each for each in family if each is not results] + [o.results for o in overlays if o.hue]
            drawing.evidence = evidence(results, *others)
        return drawing


def _demand_of(sweeps: Sequence[Sweep]) -> Demand:
    return merged(*(sweep.demand for sweep in sweeps))


def _foreign_oracle(sweep: Sweep) -> Method | None:
    """A chosen oracle of another prior, which does not hold here, while this prior has its own."""
    if not sweep.floor or sweep.declines(sweep.floor, 0):
        return None
    oracles = {prior.oracle for prior in PRIORS.values()}
    return next((method for method in sweep.methods if method.key in oracles and sweep.declines(method, 0)), None)


def with_own_oracle(sweep: Sweep) -> Sweep:
    if not (foreign := _foreign_oracle(sweep)) or not sweep.floor:
        return sweep
    return replace(sweep, chosen=tuple(dict.fromkeys(sweep.floor if m is foreign else m for m in sweep.methods)))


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
        self.settings, self.sweep, self.family, self.variants = settings, sweeps[0], sweeps, []
        self.demand = _demand_of(sweeps)


class LessonCurves(Curves):
    has_cursor = True


class UncoveredCurves(LessonCurves):
    """The solvers' curves appear as the slider is lowered, so that they do not give away a guess."""

    uncovers = True


class PenaltyGroups(SweepView):
    charts = ("penalties",)

    def __init__(self, settings: Values, values: Sequence[float] = ()) -> None:
        super().__init__(settings, values)
        self.sweep = replace(self.sweep, shown=MSE.key)

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        return {"penalties": Panel("Penalty", penalty_groups_chart(results, canvas["penalties"]), results.rows)}


class CurvesWithCursor(SweepView):
    has_cursor = True

    def __init__(self, settings: Values) -> None:
        View.__init__(self, settings)
        sweep, across = Sweep.through(settings), settings["across"]
        self.replaced_oracle, self.variants = _foreign_oracle(sweep), []
        self.family = family = crossed(with_own_oracle(sweep))
        self.sweep = next((s for s in family if not across or s.settings[across] == settings[across]), family[-1])
        self.demand = self._first = _demand_of([self.sweep, *family])
        if self.sweep.limit:
            self._first = {t: math.ceil(n / 10) if isinstance(t, LimitTrials) else n for t, n in self.demand.items()}
        if self.sweep.check and shows_bounds(self.sweep):
            self.demand = merged(self.demand, self.sweep.check.demand)
        self.charts, self.tables = self.panels_of(settings)

    @staticmethod
    def panels_of(settings: Values) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Its charts and its tables. Gain compares with trying every support, which only a sparse signal has."""
        if "problem" in settings:
            return ("mse", "penalty"), ()
        sparse = settings["model"] == "sparse"
        return (("mse", "penalty", "gain-loss"), ()) if sparse else (("mse", "penalty"), ("scope",))

    @property
    def demand_first(self) -> Demand:
        """The solvers, and a tenth of the limit's trials, so that a costly chain never makes them wait for Run."""
        return self._first

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas, running)
        if self.replaced_oracle and self.sweep.floor and shows_bounds(self.sweep):
            own, foreign = (in_sentence(bound.label) for bound in (self.sweep.floor, self.replaced_oracle))
            drawing.remarks.append(f"The {own} stands in for the {foreign}, which is no bound for these amplitudes.")
        return drawing

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        axes = filter(None, (self.sweep.axis, self.sweep.settings["across"]))
        where = ", ".join(position(self.sweep.settings, axis) for axis in axes)
        here = {
            method: row for method in self.sweep.methods if (row := results.series[method.name].get(results.cursor))
        }
        if self.sweep.problem:
            title = f"{self.sweep.metric.label} at {where}"
            return {"penalty": Panel(title, levels_chart(results, canvas["penalty"]), list(here.values()))}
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
    return {"Bound": bound.label, "Value": row.get("note") or in_db(Reading.of(row)), "Holds for": bound.holds_for}
