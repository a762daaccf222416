"""The MSE chart: solvers with their bands, and bounds, against the swept setting."""

import math
from typing import Any

from sparsedash.experiments.metrics import decibels
from sparsedash.experiments.results import Results, Row
from sparsedash.figures.text import db, plural
from sparsedash.figures.theme import Chart, Look, spread
from sparsedash.method import Method
from sparsedash.solvers.base import Solver

AXIS_TITLES = {
    "snr": "SNR (dB)",
    "N": "Length N",
    "M": "Measurements M",
    "L": "Nonzeros L",
    "b": "Prior rate b",
}
SCALE_TITLES = {"total": "Total MSE (dB)", "entry": "MSE per entry (dB)", "normalised": "Normalised MSE (dB)"}
_LOGARITHMIC = ("b", "N")


def drawable(results: Results, method: Method) -> dict[int, Row]:
    """A curve appears whole, though it need not wait for the cursor's own point."""
    rows = results.series[method.key]
    return rows if len(rows) >= max(len(results.sweep.points) - 1, 1) else {}


def label(results: Results, method: Method) -> str:
    return method.label_at(results.sweep.settings) if isinstance(method, Solver) else method.label


def _column(rows: dict[int, Row], name: str) -> list[Any]:
    return [None if row.get(name) is None else round(row[name], 3) for row in rows.values()]


def _detail(row: Row) -> str:
    if "trials" not in row:
        return ""
    interval = "" if row["ci_low_db"] is None else f"{db(row['ci_low_db'])} to {db(row['ci_high_db'])}, "
    failed = f", {row['failed']} failed" if row["failed"] else ""
    return f" ({interval}{plural(row['trials'], 'trial')}{failed})"


def _area(x: list[float], upper: list[float], lower: list[float], colour: str, group: str) -> dict[str, Any]:
    return {
        "x": x + x[::-1],
        "y": upper + lower[::-1],
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": group,
    }


def _curve(method: Method, name: str, x: list[float], rows: dict[int, Row], look: Look) -> dict[str, Any]:
    is_solver = isinstance(method, Solver)
    width = look.line_width if is_solver else 1.25 if method.style.dash == "solid" else 0.8 * look.line_width
    symbols = [method.style.marker + ("-open" if row.get("failed") else "") for row in rows.values()]
    return {
        "x": x,
        "y": _column(rows, "mse_db"),
        "name": name,
        "meta": method.key,
        "legendgroup": method.key,
        "mode": "lines+markers" if is_solver or len(x) == 1 else "lines",
        "line": {"color": look.hue(method), "width": width, "dash": method.style.dash},
        "marker": {"symbol": symbols if is_solver else "line-ew-open", "size": look.marker_size(method)},
        "customdata": ["" if look.compact else _detail(row) for row in rows.values()],
        "hovertemplate": f"{method.label}  <b>%{{y:.1f}} dB</b>%{{customdata}}<extra></extra>",
    }


def _x_axis(axis: str, values: list[float], look: Look) -> tuple[dict[str, Any], float]:
    """The axis, and the value at its right edge."""
    logarithmic = axis in _LOGARITHMIC
    low, high = (math.log10(end) if logarithmic else end for end in (min(values), max(values)))
    pad = 0.02 * (high - low) or 1
    ticks: dict[str, Any] = {"ticks": "", "unifiedhovertitle": {"text": f"{AXIS_TITLES[axis]}: %{{x}}"}}
    if axis == "b":
        ticks |= {
            "type": "log",
            "dtick": 1,
            "exponentformat": "power",
            "minexponent": 1,
            "hoverformat": ".2~e",
        }
    if axis == "N":
        ticks |= {"type": "log", "tickvals": [10, 20, 50, 100, 200, 500, 1000, 2000, 5000]}
    edge = 10 ** (high + pad) if logarithmic else high + pad
    return look.axis(AXIS_TITLES[axis], range=[low - pad, high + pad], **ticks), edge


def _end_labels(curves: list[dict[str, Any]], edge: float, y_range: list[float], look: Look) -> dict[str, Any]:
    ends = [next(y for y in reversed(curve["y"]) if y is not None) for curve in curves]
    gap = 1.3 * look.font_size * (y_range[1] - y_range[0]) / max(look.height - 60, 100)
    return {
        "x": [edge] * len(curves),
        "y": spread(ends, gap, *y_range),
        "text": [" " + curve["name"] for curve in curves],
        "mode": "text",
        "textposition": "middle right",
        "textfont": {"color": [curve["line"]["color"] for curve in curves], "weight": 500},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def mse_chart(results: Results, look: Look) -> Chart:
    sweep = results.sweep
    values = [point[sweep.axis] for point in sweep.points]
    curves, bands, levels = [], [], []
    for method in sweep.methods:
        rows = dict(sorted(drawable(results, method).items(), key=lambda item: values[item[0]]))
        if all(row["mse_db"] is None for row in rows.values()):
            continue
        curves.append(_curve(method, label(results, method), [values[n] for n in rows], rows, look))
        curves[-1]["legendrank"] = len(curves)
        levels += [y for y in curves[-1]["y"] if y is not None]
        if banded := {n: row for n, row in rows.items() if row.get("ci_low_db") is not None}:
            ends = _column(banded, "ci_high_db"), _column(banded, "ci_low_db")
            bands.append(_area([values[n] for n in banded], *ends, look.hue(method, 0.15), method.key))

    if sweep.solvers and sweep.axis == "snr" and min(values) <= -10:
        # Room for solvers that have not reported yet, so that the axis does not jump when they do.
        levels.append(decibels(6 * sweep.settings["L"], sweep.settings))
    name = f"mse {sweep.axis} {sweep.settings['scale']}"
    y_range = look.steady_range(
        name, [level + pad for level in levels for pad in (-1, 1)], 10 if len(values) > 1 else 5
    )
    x_axis, edge = _x_axis(sweep.axis, values, look)

    floors = [curve for curve in curves if curve["meta"] == "genie" and len(values) > 1]
    shade = [_area(c["x"], c["y"], [y_range[0]] * len(c["x"]), look.colour("ink", 0.05), "genie") for c in floors]
    notes = [
        {"x": 0.02, "y": 0.02, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        | {
            "text": "Shaded: out of reach" + ("" if look.compact else ", even for a genie who knows the support"),
            "showarrow": False,
            "font": {"size": look.font_size - 1},
        }
        for _ in floors
    ]
    cursor = {
        **{"type": "line", "x0": sweep.settings[sweep.axis], "x1": sweep.settings[sweep.axis]},
        **{
            "yref": "paper",
            "y0": 0,
            "y1": 1,
            "line": {"color": look.colour("muted"), "width": 1, "dash": "dot"},
        },
    }
    legend = look.compact or look.standalone
    labels = [] if legend or not curves else [_end_labels(curves, edge, y_range, look)]
    longest = max(len(label(results, method)) for method in sweep.methods)
    layout = look.layout(
        (8, 8 if legend else round(14 + 0.54 * look.font_size * longest), 44, 48 if look.compact else 58),
        xaxis=x_axis,
        yaxis=look.axis(SCALE_TITLES[sweep.settings["scale"]], range=y_range),
        shapes=[] if look.standalone else [cursor],
        annotations=notes,
        hovermode="x unified",
        legend=len(curves) if legend else 0,
        meta={"axes": name, "ranges": {name: y_range}, "cursor": sweep.axis},
    )
    return {"data": [*shade, *bands, *reversed(curves), *labels], "layout": layout}
