"""The MSE chart: solvers with their bands, and bounds, against the swept setting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sparsedash.bounds.base import Bound
from sparsedash.charts.naming import EndLabels, fit_legend
from sparsedash.charts.parts import Part, area, cursor_line, stroke
from sparsedash.charts.text import SYMBOLS, db, plural
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.models import decibels
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.settings import numeric_settings
from sparsedash.method import Method
from sparsedash.model.priors import prior_kind
from sparsedash.params import Values
from sparsedash.solvers.base import Solver

AXIS_TITLES = {p.name: f"{p.label} ({p.unit})" if p.unit else p.label for p in numeric_settings().values()}
SCALE_TITLES = {"total": "Total MSE (dB)", "entry": "MSE per entry (dB)", "normalised": "Normalised MSE (dB)"}
_LOGARITHMIC = ("b", "N", "T")
_PINNED_OPACITY = 0.35


@dataclass(frozen=True)
class Overlay:
    """Curves of another sweep on the same axes: named with a `tag` and, without a `hue`, as ghosts."""

    results: Results
    tag: str
    hue: str | None = None


def drawable(results: Results, method: Method) -> dict[int, Row]:
    rows = results.series[method.name]
    return rows if results.sweep.outline <= rows.keys() else {}


def label(results: Results, method: Method) -> str:
    if isinstance(method, Solver):
        return method.label_at(results.sweep.settings)
    return method.label + (", unbiased only" if isinstance(method, Bound) and "unbiased" in method.holds_for else "")


def _column(rows: list[Row], name: str) -> list[Any]:
    return [None if row.get(name) is None else round(row[name], 3) for row in rows]


def _detail(row: Row) -> str:
    if "trials" not in row:
        return ""
    interval = "" if row["ci_low_db"] is None else f"{db(row['ci_low_db'])} to {db(row['ci_high_db'])}, "
    faults = "".join(f", {row[fault]} {fault}" for fault in ("failed", "collapsed") if row.get(fault))
    return f" ({interval}{plural(row['trials'], 'trial')}{faults})"


def _mark_lone_points(curve: Part, known: list[bool], look: Look) -> None:
    """A line needs two points, so a bound's point with no neighbour is drawn as a short bar."""
    beside = [False, *known, False]
    lone = [here and not (beside[place] or beside[place + 2]) for place, here in enumerate(known)]
    if any(lone):
        sizes, line = [8 * look.line_width * alone for alone in lone], {"width": look.line_width}
        curve["mode"] = "lines+markers"
        curve["marker"] |= {"symbol": "line-ew-open", "size": sizes, "line": line, "opacity": 1}


def _series(
    results: Results, method: Method, look: Look, overlay: Overlay | None = None, solvers_from: float = -math.inf
) -> tuple[Part, Part] | None:
    """A method's curve and its band."""
    points, axis, is_solver = results.sweep.points, results.sweep.axis, isinstance(method, Solver)
    placed = sorted(((points[n][axis], row) for n, row in drawable(results, method).items()), key=lambda p: p[0])
    placed = [(value, row) for value, row in placed if value >= solvers_from or not is_solver]
    x, rows = [value for value, _ in placed], [row for _, row in placed]
    if all(row["mse_db"] is None for row in rows):
        return None
    style = replace(method.style, hue=overlay.hue) if overlay and overlay.hue else method.style
    key, tag = (f"{method.name} {overlay.tag}", f" ({overlay.tag})") if overlay else (method.name, "")
    curve = stroke(style, look, 1 if is_solver else 0.5 if style.dash == "solid" else 0.8, is_solver)
    if is_solver:
        curve["marker"]["symbol"] = [style.marker + ("-open" if row.get("failed") else "") for row in rows]
    else:
        _mark_lone_points(curve, [row["mse_db"] is not None for row in rows], look)
    curve |= {
        **{"x": x, "y": _column(rows, "mse_db"), "name": label(results, method) + tag},
        **{"meta": key, "legendgroup": key, "customdata": ["" if look.compact else _detail(row) for row in rows]},
        "hovertemplate": f"{method.label}{tag}  <b>%{{y:.1f}} dB</b>%{{customdata}}<extra></extra>",
    }
    banded = [(value, row) for value, row in placed if row.get("ci_low_db") is not None]
    ends = (_column([row for _, row in banded], end) for end in ("ci_high_db", "ci_low_db"))
    return curve, area([value for value, _ in banded], next(ends), next(ends), look.colour(style.hue, 0.15), key)


def x_axis(axis: str, values: list[float], look: Look) -> tuple[Part, float]:
    """The axis of a swept setting, and the value at its right edge."""
    logarithmic = axis in _LOGARITHMIC
    low, high = (math.log10(end) if logarithmic else end for end in (min(values), max(values)))
    pad = 0.02 * (high - low) or 1
    ticks: Part = {"unifiedhovertitle": {"text": f"{AXIS_TITLES[axis]}: %{{x}}"}}
    if axis == "b":
        ticks |= {"type": "log", "dtick": 1, "tickformat": ".0e", "hoverformat": ".2~e"}
    if axis in ("N", "T"):
        ticks |= {"type": "log", "tickvals": [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]}
    edge = 10 ** (high + pad) if logarithmic else high + pad
    return look.axis(AXIS_TITLES[axis], range=[low - pad, high + pad], **ticks), edge


def _y_title(settings: Values) -> str:
    symbol = SYMBOLS.get(settings["target"])
    return SCALE_TITLES[settings["scale"]].replace("MSE", f"MSE of {symbol}" if symbol else "MSE")


def _ghost(curve: Part, look: Look) -> Part:
    """Pale, and broader than any curve, so that it shows from behind one."""
    line, marker = curve["line"], curve["marker"]
    if curve["mode"] == "lines" or isinstance(marker["size"], list):
        return curve | {"opacity": _PINNED_OPACITY, "line": line | {"width": 1.5 * line["width"]}}
    wider = {"line": line | {"width": 2 * line["width"]}, "marker": marker | {"size": 2 * marker["size"]}}
    return curve | {"opacity": _PINNED_OPACITY} | wider


def _overlaid(results: Results, overlays: Sequence[Overlay], look: Look) -> tuple[list[tuple[Part, Part]], list[Part]]:
    """The overlays' curves with their bands, and the ghosts. A ghost that its own curve repeats is left out."""
    drawn, ghosts = [], []
    for overlay in overlays:
        for method in overlay.results.sweep.methods:
            if not (series := _series(overlay.results, method, look, overlay)):
                continue
            curve, own = series[0], _series(results, method, look) if method.name in results.series else None
            if overlay.hue:
                drawn.append(series)
            elif not own or any(curve[side] != own[0][side] for side in "xy"):
                # What the solver is told is worth the room only where the two differ in it.
                alike = own and label(overlay.results, method) == label(results, method)
                name = f"{method.label} ({overlay.tag})" if alike and not look.standalone else curve["name"]
                ghosts.append(_ghost(curve, look) | {"name": name})
    return drawn, ghosts


def _unreachable(
    curves: list[Part], floor: tuple[str, str] | None, bottom: float, look: Look
) -> tuple[list[Part], list[Part]]:
    """The shading under the oracle, and its caption."""
    for curve in curves:
        if floor and curve["meta"] == floor[0] and len(curve["x"]) > 1:
            text = "Shaded: out of reach" + ("" if look.compact or look.presenting else f", even for {floor[1]}")
            corner = {"x": 0.025, "y": 0.01, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
            shade = area(curve["x"], curve["y"], [bottom] * len(curve["x"]), look.colour("ink", 0.05), floor[0])
            return [shade], [corner | {"text": text, "showarrow": False, "font": {"size": look.font_size - 1}}]
    return [], []


def mse_chart(
    results: Results, look: Look, overlays: Sequence[Overlay] = (), cursor: bool = True, uncover: bool = False
) -> Chart:
    """With `uncover`, the page leaves out the solvers to the left of the cursor."""
    sweep = results.sweep
    start = sweep.settings[sweep.axis] if uncover and not look.standalone else -math.inf
    drawn = [series for method in sweep.methods if (series := _series(results, method, look, solvers_from=start))]
    further, ghosts = _overlaid(results, overlays, look)
    drawn += further
    curves: list[Part] = [curve | {"legendrank": rank} for rank, (curve, _) in enumerate(drawn)]

    values = [point[sweep.axis] for point in sweep.points]
    levels = [y for curve in curves + ghosts for y in curve["y"] if y is not None]
    if sweep.solvers and sweep.axis == "snr" and min(values) <= -10 and sweep.settings["target"] == "x":
        # Room for solvers that have not reported yet, so that the axis does not jump when they do.
        levels.append(decibels(6 * sweep.model.unit(sweep.settings), sweep.settings))
    name = " ".join(sweep.settings[part] for part in ("model", "target", "sweep", "scale"))
    y_range = look.steady_range(name, [level + pad for level in levels for pad in (-1, 1)], 5)
    horizontal, edge = x_axis(sweep.axis, values + [x for ghost in ghosts for x in ghost["x"]], look)
    shade, captions = _unreachable(
        curves, (sweep.floor.key, prior_kind(sweep.settings).oracle_is) if sweep.floor else None, y_range[0], look
    )

    vertical = look.axis(_y_title(sweep.settings), range=y_range)

    top, right, bottom, left = 8, 12, 44, 52 if look.compact else 60
    *_, under, beside = look.margins((top, right, bottom, left))
    # Methods that have not reported yet have their room too, so that the plot does not jump when they do.
    names = [*(label(results, method) for method in sweep.methods), *(c["name"] for c in curves + ghosts)]
    fitted = EndLabels.fitting(list(dict.fromkeys(names)), look, look.height - top - under)
    ends = None if look.compact or look.standalone else fitted
    texts, leaders = [], list[Part]()
    if ends and (named := curves + ghosts):
        plot = look.width - beside - ends.margin, look.height - top - under
        text, leaders = ends.draw(named, (horizontal, vertical), edge, plot)
        texts.append(text)
    legend, notes = ([], []) if ends else fit_legend(curves, ghosts, look)
    layout = look.layout(
        (top, ends.margin if ends else right, bottom, left),
        legend,
        notes,
        xaxis=horizontal,
        yaxis=vertical,
        shapes=[cursor_line(sweep.settings[sweep.axis], look)] * (cursor and not look.standalone) + leaders,
        annotations=captions,
        hovermode="x unified",
        meta={"axes": name, "ranges": {name: y_range}, "cursor": sweep.axis if cursor else None},
    )
    bands = [band for _, band in drawn if band["x"]]
    return {"data": [*shade, *ghosts, *bands, *reversed(curves), *texts], "layout": layout}
