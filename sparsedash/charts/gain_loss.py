"""Gain against loss at the cursor. Labels give the measured time, since the gain is not a speed-up."""

import math

from sparsedash.charts.parts import Part, labels, stroke
from sparsedash.charts.readings import was_run
from sparsedash.charts.text import as_text, duration
from sparsedash.charts.theme import Chart, Look, spread
from sparsedash.experiment.metrics.cost import gain
from sparsedash.experiment.results import Results, Row

_GAIN_TITLE = "Gain (thesis's counts; our solvers' times)"
_TOO_MANY = " Markers as on the curves; point at one for its name"
_HOVER = "gain %{x:.2f} as listed, loss %{y:.1f} dB<extra></extra>"


def _has_place(row: Row) -> bool:
    return row.get("gain") is not None and row["loss_db"] is not None and math.isfinite(row["loss_db"])


def gain_loss_chart(results: Results, look: Look) -> Chart:
    cursor = results.cursor
    marks: list[Part] = []
    for solver in results.sweep.solvers:
        row = results.series[solver.name].get(cursor, {})
        if not _has_place(row):
            continue
        name = f"{as_text(solver.label)} · {duration(results.seconds(solver.name, cursor) or 0)}"
        marks.append(
            {"x": [round(row["gain"], 3)], "y": [round(row["loss_db"], 3)], "name": name, "meta": solver.name}
            | {
                "mode": "markers",
                "marker": {
                    "color": look.hue(solver),
                    "symbol": solver.style.marker,
                    "size": 1.5 * look.marker_size(solver.style),
                },
            }
            | {"hovertemplate": f"{name} per solve, accelerated<br>{_HOVER}"}
        )
    gains, losses = [mark["x"][0] for mark in marks], [mark["y"][0] for mark in marks]
    least, bcrb = results.floor_db(cursor), results.bound_db("bcrb", cursor)
    floor = [] if least is None or bcrb is None else [least - bcrb]
    x_range = look.steady_range(
        "gain", [0, *(1.1 * g for s in results.sweep.solvers if (g := gain(s, results.sweep.settings)))], 1
    )
    y_range = look.steady_range("loss", [level + pad for level in losses + floor for pad in (-2, 2)], 5)

    # Labels go on the side with more room.
    sides = ["middle left" if x > 0.45 * x_range[1] else "middle right" for x in gains]
    line = 1.3 * look.font_size / max(look.height - 52, 60)
    heights = spread(losses, line * (y_range[1] - y_range[0]), *y_range)
    names, colours = [f"   {mark['name']}   " for mark in marks], [mark["marker"]["color"] for mark in marks]
    named = labels(gains, heights, names, colours, sides)
    if line * (len(marks) - 1) > 1:
        named = labels([0], [y_range[0]], [_TOO_MANY], look.colour("muted"), "top right")
    if not marks and any(was_run(results.series[s.name].get(cursor, {})) for s in results.sweep.solvers):
        why = (
            " No solver here has an operation count" if bcrb is not None else " Loss needs the BCRB, which is not here"
        )
        named = labels([0], [y_range[0]], [why], look.colour("muted"), "top right")
    shade = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": y_range[0], "layer": "below"}
    layout = look.layout(
        (8, 12, 44, 52),
        xaxis=look.axis(_GAIN_TITLE, range=x_range),
        yaxis=look.axis("Loss (dB)", range=y_range),
        shapes=[shade | {"y1": y, "fillcolor": look.colour("ink", 0.05), "line": {"width": 0}} for y in floor],
        hovermode="closest",
        meta={"ranges": {"gain": x_range, "loss": y_range}},
    )
    return {"data": [*reversed(marks), named], "layout": layout}


def gain_loss_by_size_chart(results: Results, look: Look) -> Chart:
    """Each solver's path through the sizes of a sweep against N."""
    traces: list[Part] = []
    every = []
    for solver in results.sweep.solvers:
        rows = {n: row for n, row in results.series[solver.name].items() if _has_place(row)}
        if not rows:
            continue
        gains, losses = ([round(row[name], 3) for row in rows.values()] for name in ("gain", "loss_db"))
        notes = [f"N = {row['N']}<br>{duration(results.seconds(solver.name, n) or 0)}" for n, row in rows.items()]
        hover = {
            "customdata": notes,
            "hovertemplate": "%{customdata} per solve, accelerated<br>" + _HOVER,
        }
        indented = ["   " + note.replace("<br>", "<br>   ") for note in notes]
        name = {"name": solver.label_at(results.sweep.settings), "meta": solver.name}
        traces += [stroke(solver.style, look, markers=True) | {"x": gains, "y": losses} | name | hover]
        traces += [labels(gains, losses, indented, look.hue(solver), "bottom right")]
        every += losses
    gains = [gain(solver, point) or 1 for solver in results.sweep.solvers for point in results.sweep.points] or [1]
    y_range = look.steady_range("loss", [loss + pad for loss in every for pad in (-6, 2)], 10)
    x_range = [math.log10(min(gains) / 1.3), math.log10(max(gains) * (3 if look.compact else 1.6))]
    layout = look.layout(
        (8, 12, 44, 52),
        legend=[trace["name"] for trace in traces if "name" in trace],
        xaxis=look.axis(_GAIN_TITLE, type="log", range=x_range, tickvals=[0.2, 0.5, 1, 2, 5, 10, 20, 50]),
        yaxis=look.axis("Loss to the BCRB (dB)", range=y_range),
        hovermode="closest",
        meta={"ranges": {"loss": y_range}},
    )
    return {"data": traces, "layout": layout}
