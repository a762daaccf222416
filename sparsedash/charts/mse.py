"""The main chart: the sweep's metric for each solver, with its band, and with the bounds if that is the MSE."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sparsedash.charts.curves import (
    Curve,
    charted,
    label,
    measured,
    metric_name,
    own_bounds,
    shows_bounds,
    shows_mean_error,
)
from sparsedash.charts.family import Family
from sparsedash.charts.naming import EndLabels, fit_legend
from sparsedash.charts.parts import Part, cursor_line, labels
from sparsedash.charts.scales import scale_of, setting_axis, to_value
from sparsedash.charts.shading import shading
from sparsedash.charts.text import SYMBOLS, as_text, position, wrapped
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.models import decibels
from sparsedash.experiment.results import Results
from sparsedash.experiment.sweep import Sweep
from sparsedash.params import Values, listed
from sparsedash.solvers.base import Solver

SCALE_TITLES = {"total": "Total MSE (dB)", "entry": "MSE per entry (dB)", "normalised": "Normalised MSE (dB)"}
_PINNED_OPACITY = 0.35
_DEPTH_DB = 15
"""How far the axis may reach under σ²/N, which is the lowest of the bounds that fall in step with the noise."""
_MOST_IN_ONE_HOVER = 20
_LONGEST_NAME = 56
"""The most characters in the name under which the page sends an axis's range back."""


@dataclass(frozen=True)
class Overlay:
    """Curves of another sweep on the same axes, named with a `tag`. Without a `hue` they are pale "ghosts"."""

    results: Results
    tag: str
    hue: str | None = None

    def curves(self) -> list[Curve]:
        return [
            Curve(self.results, m, replace(m.style, hue=self.hue or m.style.hue), f"{m.name} {self.tag}", self.tag)
            for m in charted(self.results.sweep)
        ]


def chart_title(sweep: Sweep) -> str:
    return f"{sweep.metric.label} and its bounds" if shows_bounds(sweep) or own_bounds(sweep) else sweep.metric.label


def metric_title(metric: Metric, settings: Values) -> str:
    if metric.unit != "error":
        return as_text(f"{metric.label} ({metric.symbol})" if metric.symbol else metric.label)
    symbol = SYMBOLS.get(settings["target"])
    title = SCALE_TITLES[settings["scale"]].replace("MSE", metric_name(metric) + (f" of {symbol}" if symbol else ""))
    return as_text(title[0].upper() + title[1:])


def _ghosts(overlays: Sequence[Overlay], own: Sequence[Curve]) -> list[Curve]:
    """The pinned curves, leaving out any that equals a current curve of the same method."""
    shown = [(curve.method.name, curve.points) for curve in own]
    pinned = (curve for overlay in overlays if not overlay.hue for curve in overlay.curves())
    return [ghost for ghost in pinned if ghost.points and (ghost.method.name, ghost.points) not in shown]


def _ghost_trace(ghost: Curve, own: Sequence[Curve], look: Look) -> Part:
    """Pale, and broader than any curve, so that it shows from behind one."""
    trace: Part = ghost.trace(look) | {"opacity": _PINNED_OPACITY}
    # To save room, the name says what the solver is told only if the current curve differs in that.
    if not look.standalone and label(ghost.results, ghost.method) in (label(c.results, c.method) for c in own):
        trace["name"] = ghost.named(ghost.method.label)
    line, marker = trace["line"], trace["marker"]
    if not isinstance(ghost.method, Solver):
        return trace | {"line": line | {"width": 1.5 * line["width"]}}
    return trace | {"line": line | {"width": 2 * line["width"]}, "marker": marker | {"size": 2 * marker["size"]}}


def _lowest_level(sweeps: Sequence[Sweep]) -> float:
    """The lowest level for the y axis. With ±1 amplitudes an error can be −1000 dB, which would flatten the rest."""
    if sweeps[0].metric.unit != "error" or sweeps[0].target != "x":
        return -math.inf
    return -_DEPTH_DB + min(
        decibels(min(scenario.noise.variance / scenario.N, scenario.prior.energy(scenario.N)), point)
        for sweep in sweeps
        for scenario, point in zip(sweep.scenarios, sweep.points, strict=True)
    )


def _spanned(metric: Metric, curves: Sequence[Curve]) -> list[float]:
    """The values, and the ends of their bands as far as the scale has room for them."""
    scale, levels = scale_of(metric), []
    for curve in curves:
        for value, low, high in zip(*map(curve.column, metric.columns), strict=True):
            if value is not None:
                levels += [value, *([] if low is None else scale.room(value, low, high))]
    return [level for level in levels if level != scale.zero]


def _levels(sweep: Sweep, curves: Sequence[Curve]) -> list[float]:
    """What the y axis must show."""
    metric, high = sweep.metric, sweep.metric.columns[2]
    lowest = _lowest_level(list(dict.fromkeys([sweep, *(curve.results.sweep for curve in curves)])))
    levels = _spanned(metric, curves)
    if shows_mean_error(sweep):
        levels += [row[high] for curve in curves for row in curve.rows.values() if row.get("rare_failures")]
    if metric.unit == "error" and sweep.solvers and sweep.axis == "snr" and sweep.target == "x":
        # Room for solvers that have not reported yet, so that the axis does not jump when they do.
        noisy = min(point["snr"] for point in sweep.points) <= -10
        levels += [decibels(6 * sweep.model.unit(sweep.settings), sweep.settings)] * noisy
    shown = [level for level in levels if level >= lowest]
    return shown or [lowest + _DEPTH_DB] * math.isfinite(lowest)


def _note(text: str, x: float, y: float, look: Look) -> Part:
    corner = {"x": x, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return corner | {"text": text, "showarrow": False, "align": "left", "font": {"size": look.font_size - 1}}


def _off_the_chart(sweep: Sweep, curves: Sequence[Curve], bottom: float) -> list[str]:
    """Says in the chart itself, and so in every export, which points it cannot place."""
    scale, against, notes = scale_of(sweep.metric), sweep.metric.against, []
    if under := [(curve.method.label, y) for curve in curves for _, y in curve.points if y < bottom]:
        names, least = listed(list(dict.fromkeys(name for name, _ in under))), min(y for _, y in under)
        notes.append(f"▽ Under the axis: {names}, down to {scale.say(least)}")
    if against:
        zero = scale_of(against).zero
        if unplaced := [curve.method.label for curve in curves if zero in curve.column(against.columns[0])]:
            notes.append(f"Not drawn where its {metric_name(against)} is zero: {listed(list(dict.fromkeys(unplaced)))}")
    return notes


def _path_ends(curves: Sequence[Curve], bottom: float, look: Look) -> list[Part]:
    """When x is another metric, the swept setting has no axis, so the first curve's ends are labelled with it."""
    for curve in curves[:1]:
        sweep = curve.results.sweep
        placed = [(n, x, y) for n, x, y in zip(curve.rows, curve.x, curve.y, strict=True) if None not in (x, y)]
        ends = list(dict.fromkeys([placed[0], placed[-1]]))
        text = ["  " + as_text(position(sweep.points[number], sweep.axis)) for number, _, _ in ends]
        x, y = [x for _, x, _ in ends], [max(y, bottom) for _, _, y in ends]
        return [labels(x, y, text, look.colour("muted"), "top right") | {"legendgroup": curve.group}]
    return []


def mse_chart(
    results: Results,
    look: Look,
    overlays: Sequence[Overlay] = (),
    cursor: bool = True,
    uncover: bool = False,
    family: Sequence[Results] = (),
) -> Chart:
    """With `uncover`, the page leaves out the solvers to the left of the cursor.

    A `family` has the results for each value of a second setting, and `results` is one of them.
    """
    sweep, metric, settings = results.sweep, results.sweep.metric, results.sweep.settings
    crossed = Family(family, look) if len(family) > 1 else None
    expected = crossed.curves() if crossed else [Curve.of(results, method) for method in charted(sweep)]
    if uncover and not look.standalone:
        expected = [replace(c, start=settings[sweep.axis]) if isinstance(c.method, Solver) else c for c in expected]
    further = [curve for overlay in overlays if overlay.hue for curve in overlay.curves()]
    curves = [curve for curve in expected + further if curve.points]
    ghosts = _ghosts(overlays, curves)
    every = curves + ghosts

    name = " ".join([metric.key, *(settings[part] for part in ("sweep", "scale", "target", "model"))])[:_LONGEST_NAME]
    scale = scale_of(metric).axis(name, _levels(sweep, every), look)
    vertical, ranges = look.axis(metric_title(measured(sweep), settings), **scale), {name: scale["range"]}
    if metric.against:
        scale = scale_of(metric.against).axis(f"{name} x", _spanned(metric.against, every), look)
        horizontal, ranges[f"{name} x"] = look.axis(metric_title(metric.against, settings), **scale), scale["range"]
    else:
        values = [point[sweep.axis] for each in (results, *family) for point in each.sweep.points]
        horizontal = setting_axis(sweep.axis, values + [x for g in ghosts for x in g.x], look, sweep.parameters)
    bottom = to_value(vertical, vertical["range"][0])

    traces: list[Part] = [curve.trace(look) | {"legendrank": rank} for rank, curve in enumerate(curves)]
    pale = [_ghost_trace(ghost, curves, look) for ghost in ghosts]
    bands = [band for curve in curves if (band := curve.intervals(look, min(0.15, 0.3 / max(len(family), 1))))]
    marks = [mark for curve in every if (mark := curve.under_the_axis(bottom, look))]
    shade, shaded = shading(results, curves, bottom, look)
    captions = [_note("<br>".join(map(as_text, shaded)), 0.025, 0.01, look)] if shaded else []
    warnings = "<br>".join(map(as_text, _off_the_chart(sweep, every, bottom)))
    lines = wrapped(warnings, look.width - 90, look.font_size - 1) if warnings else []
    captions += [_note("<br>".join(lines), 0, 1, look)] if lines else []

    wide_ticks = metric.unit in ("seconds", "")
    top, right, foot = 8 + round(1.3 * look.font_size) * len(lines), 12, 44
    left = (52 if look.compact else 60) + 18 * wide_ticks
    *_, under, beside = look.margins((top, right, foot, left))
    # Methods that have not reported yet have their room too, so that the plot does not jump when they do.
    names = [*(c.named(label(c.results, c.method)) for c in expected), *(trace["name"] for trace in traces + pale)]
    at_ends = not (look.compact or look.standalone or metric.against)
    ends = EndLabels.fitting(list(dict.fromkeys(names)), look, look.height - top - under) if at_ends else None
    texts, leaders, key = _path_ends(curves, bottom, look) if metric.against else [], list[Part](), list[Part]()
    if ends and every:
        plot = look.width - beside - ends.margin, look.height - top - under
        last = [(x, scale_of(metric).plotted(max(y, bottom)) or 0.0) for x, y in (curve.points[-1] for curve in every)]
        text, leaders = ends.draw(traces + pale, last, (horizontal, vertical), plot)
        texts.append(text)
    if crossed and not ends and (key := crossed.key(curves)):
        traces = [trace | {"showlegend": False} for trace in traces]
    legend, notes = ([], []) if ends else fit_legend(key or traces, pale, look)
    has_cursor = cursor and not metric.against
    layout = look.layout(
        (top, ends.margin if ends else right, foot, left),
        legend,
        notes,
        xaxis=horizontal,
        yaxis=vertical,
        shapes=[cursor_line(settings[sweep.axis], look)] * (has_cursor and not look.standalone) + leaders,
        annotations=captions,
        hovermode="closest" if metric.against or len(every) > _MOST_IN_ONE_HOVER else "x unified",
        meta={"axes": name, "ranges": ranges, "cursor": sweep.axis if has_cursor else None},
    )
    stacked = [trace for _, trace in sorted(zip(curves, traces, strict=True), key=lambda pair: pair[0].is_limit)]
    return {"data": [*shade, *pale, *bands, *reversed(stacked), *marks, *key, *texts], "layout": layout}
