"""One method's curve in the main chart, with its band, for whichever metric the sweep shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sparsedash.bounds.base import Bound
from sparsedash.bounds.bayes_limit import Limit
from sparsedash.charts.parts import SILENT, Part, area, stroke
from sparsedash.charts.readings import has_trials
from sparsedash.charts.scales import Scale, scale_of
from sparsedash.charts.text import as_text, in_sentence, plural, position
from sparsedash.charts.theme import Look
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.sweep import Sweep
from sparsedash.method import Method, Style
from sparsedash.solvers.base import Solver

_UNDER_ANY_FLOAT_DB = -4000
"""Where a band that reaches zero error is drawn to, so that it runs off the chart."""
_LIMIT_OPACITY = 0.45
"""Pale enough for a solver that lies on it to keep its own colour."""


def shows_mean_error(sweep: Sweep) -> bool:
    return sweep.metric.columns == MSE.columns


def shows_bounds(sweep: Sweep) -> bool:
    """Our bounds are on the MSE, so they are drawn only when that is plotted against the swept setting."""
    return shows_mean_error(sweep) and not sweep.metric.against


def own_bounds(sweep: Sweep) -> list[Bound]:
    """The user's bounds on the metric that is shown."""
    metric = sweep.metric
    return [bound for bound in sweep.own_bounds if bound.metric.columns == metric.columns and not metric.against]


def charted(sweep: Sweep) -> list[Method]:
    """The methods of the chart. On a user's problem our bounds are kept, so that a remark can explain their absence."""
    ours = [method for method in sweep.methods if method not in sweep.own_bounds]
    return [*(ours if shows_bounds(sweep) or sweep.problem else sweep.solvers), *own_bounds(sweep)]


def measured(sweep: Sweep) -> Metric:
    """The metric of the y axis: for "MSE against time", the plain MSE."""
    plain = (each for each in sweep.chartable.values() if each.columns == sweep.metric.columns and not each.against)
    return next(plain, sweep.metric) if sweep.metric.against else sweep.metric


def metric_name(metric: Metric) -> str:
    """The metric's name for use inside a sentence. A user's label is not changed."""
    return metric.label if metric.supplied_by_user else in_sentence(metric.label)


def drawable(results: Results, method: Method) -> dict[int, Row]:
    rows = results.series[method.name]
    return rows if results.sweep.outline <= rows.keys() else {}


def label(results: Results, method: Method) -> str:
    if isinstance(method, Solver):
        return method.label_at(results.sweep.settings)
    unbiased = isinstance(method, Bound) and "unbiased" in method.holds_for and method.alias is None
    return method.label + ", unbiased only" * unbiased


def _mark_lone_points(trace: Part, look: Look) -> None:
    """A line needs two points, so a bound's point with no neighbour is drawn as a short bar."""
    beside = [False, *(y is not None for y in trace["y"]), False]
    lone = [beside[place + 1] and not (beside[place] or beside[place + 2]) for place in range(len(trace["y"]))]
    if any(lone):
        sizes, line = [8 * look.line_width * alone for alone in lone], {"width": look.line_width}
        trace["mode"] = "lines+markers"
        trace["marker"] |= {"symbol": "line-ew-open", "size": sizes, "line": line, "opacity": 1}


@dataclass(frozen=True, eq=False)
class Curve:
    results: Results
    method: Method
    style: Style
    meta: str
    tag: str = ""
    """Distinguishes it from other curves of the same method, as in "M = 30"."""
    start: float | None = None
    """The least value of the swept setting to draw."""

    @classmethod
    def of(cls, results: Results, method: Method) -> Curve:
        return cls(results, method, method.style, method.name)

    @property
    def group(self) -> str:
        return f"{self.method.name} {self.tag}" if self.tag else self.method.name

    @property
    def metric(self) -> Metric:
        return self.results.sweep.metric

    @property
    def scale(self) -> Scale:
        return scale_of(self.metric)

    def named(self, name: str) -> str:
        return as_text(f"{name} ({self.tag})" if self.tag else name)

    @cached_property
    def rows(self) -> dict[int, Row]:
        """By point number, in the order of the swept setting."""
        sweep, rows = self.results.sweep, drawable(self.results, self.method)
        order = sorted((sweep.points[number][sweep.axis], number) for number in rows)
        return {number: rows[number] for value, number in order if self.start is None or value >= self.start}

    def column(self, name: str) -> list[Any]:
        return [row.get(name) for row in self.rows.values()]

    @cached_property
    def x(self) -> list[Any]:
        if against := self.metric.against:
            return [scale_of(against).plotted(value) for value in self.column(against.columns[0])]
        return [self.results.sweep.points[number][self.results.sweep.axis] for number in self.rows]

    @cached_property
    def y(self) -> list[Any]:
        """As in the rows, so an error of zero is −inf."""
        return self.column(self.metric.columns[0])

    @cached_property
    def points(self) -> list[tuple[float, float]]:
        return [(x, y) for x, y in zip(self.x, self.y, strict=True) if x is not None and y is not None]

    def _hover(self, number: int, row: Row, brief: bool) -> str:
        value, low, high = map(row.get, self.metric.columns)
        if value is None:
            return ""
        words, sweep = f"<b>{as_text(self.scale.say(value))}</b>", self.results.sweep
        if (against := self.metric.against) and (other := row.get(against.columns[0])) is not None:
            words += f", {scale_of(against).say(other)}, at {position(sweep.points[number], sweep.axis)}"
        details = [] if low is None or high is None else [as_text(self.scale.between(low, high))]
        details += [plural(row["trials"], "trial")] if has_trials(row) else []
        details += [plural(row["sweeps"], "sweep")] if "sweeps" in row else []
        details += [f"{row[fault]} {fault}" for fault in ("failed", "collapsed") if row.get(fault)]
        return words if brief or not details else f"{words} ({', '.join(details)})"

    def _bars(self, metric: Metric, look: Look) -> Part:
        above: list[float | None] = []
        below: list[float | None] = []
        for value, low, high in zip(*map(self.column, metric.columns), strict=True):
            known = value is not None and low is not None and high is not None and value != scale_of(metric).zero
            above.append(high - value if known else None)
            below.append(value - _drawn_end(low) if known else None)
        paint = {"color": look.colour(self.style.hue, 0.5), "thickness": 1, "width": 3}
        return {"array": above, "arrayminus": below} | paint

    @property
    def is_limit(self) -> bool:
        return isinstance(self.method, Limit)

    @property
    def _weight(self) -> float:
        """The limit is the broadest line, so that it shows from behind whatever reaches it."""
        if isinstance(self.method, Solver):
            return 1
        if self.is_limit:
            return 1.8 if self.tag else 4
        return 0.5 if self.style.dash == "solid" else 0.8

    def trace(self, look: Look) -> Part:
        style, is_solver = self.style, isinstance(self.method, Solver)
        trace: Part = stroke(style, look, self._weight, is_solver) | {
            **{"x": self.x, "y": [self.scale.plotted(y) for y in self.y], "meta": self.meta, "legendgroup": self.group},
            "name": self.named(label(self.results, self.method)),
            "customdata": [self._hover(number, row, look.compact) for number, row in self.rows.items()],
            "hovertemplate": f"{self.named(self.method.label)}  %{{customdata}}<extra></extra>",
        }
        if is_solver:
            trace["marker"]["symbol"] = [style.marker + "-open" * bool(failed) for failed in self.column("failed")]
        else:
            _mark_lone_points(trace, look)
        if self.is_limit:
            trace["line"]["color"] = look.colour(style.hue, _LIMIT_OPACITY)
        return trace

    def intervals(self, look: Look, opacity: float) -> Part | None:
        """A shaded band. Error bars are used instead for a single point, or when x is another metric."""
        _, lows, highs = map(self.column, self.metric.columns)
        ends = [(x, low, high) for x, low, high in zip(self.x, lows, highs, strict=True) if None not in (x, low, high)]
        if not ends:
            return None
        if self.metric.against or len(ends) == 1:
            where = {"x": self.x, "y": [self.scale.plotted(y) for y in self.y], "legendgroup": self.group}
            bars = {"error_y": self._bars(self.metric, look)}
            bars |= {"error_x": self._bars(self.metric.against, look)} if self.metric.against else {}
            return where | {"mode": "none"} | bars | SILENT
        x, lower, upper = ([*side] for side in zip(*ends, strict=True))
        upper, lower = ([self.scale.plotted(_drawn_end(end)) or 0.0 for end in side] for side in (upper, lower))
        return area(x, upper, lower, look.colour(self.style.hue, opacity), self.group)

    def under_the_axis(self, bottom: float, look: Look) -> Part | None:
        """A mark on the bottom edge for each point that lies under it. Pointing at one gives its value."""
        under = [(x, y) for x, y in self.points if y < bottom]
        if not under:
            return None
        marker = {"color": look.colour(self.style.hue), "symbol": "triangle-down-open", "size": 4 * look.line_width}
        return {
            **{
                "x": [x for x, _ in under],
                "y": [bottom] * len(under),
                "customdata": [self.scale.say(y) for _, y in under],
            },
            **{
                "mode": "markers",
                "marker": marker,
                "cliponaxis": False,
                "showlegend": False,
                "legendgroup": self.group,
            },
            "hovertemplate": f"{self.named(self.method.label)}  <b>%{{customdata}}</b>, under the axis<extra></extra>",
        }


def _drawn_end(end: float) -> float:
    return _UNDER_ANY_FLOAT_DB if end == float("-inf") else end
