"""Gain against loss at the cursor, with the measured time that the gain does not tell."""

from typing import Any

from sparsedash.experiments.metrics import gain
from sparsedash.experiments.results import Results
from sparsedash.figures.text import duration
from sparsedash.figures.theme import Chart, Look, spread


def gain_loss_chart(results: Results, look: Look) -> Chart:
    cursor = results.cursor
    marks: list[dict[str, Any]] = []
    for solver in results.sweep.solvers:
        row = results.series[solver.key].get(cursor, {})
        if row.get("gain") is None or row["loss_db"] is None:
            continue
        name = f"{solver.label} · {duration(results.seconds(solver.key, cursor) or 0)}"
        marks.append(
            {"x": [round(row["gain"], 3)], "y": [round(row["loss_db"], 3)], "name": name, "meta": solver.key}
            | {
                "mode": "markers",
                "marker": {
                    "color": look.hue(solver),
                    "symbol": solver.style.marker,
                    "size": 1.5 * look.marker_size(solver),
                },
            }
            | {"hovertemplate": f"{name} per solve<br>gain %{{x:.2f}}, loss %{{y:.1f}} dB<extra></extra>"}
        )
    gains, losses = [mark["x"][0] for mark in marks], [mark["y"][0] for mark in marks]
    genie, bcrb = results.bound_db("genie", cursor), results.bound_db("bcrb", cursor)
    floor = [] if genie is None or bcrb is None else [genie - bcrb]
    x_range = look.steady_range(
        "gain", [0, *(1.1 * g for s in results.sweep.solvers if (g := gain(s, results.sweep.settings)))], 1
    )
    y_range = look.steady_range("loss", [level + pad for level in losses + floor for pad in (-2, 2)], 5)

    # Labels go on the side with more room.
    sides = ["left" if x > 0.45 * x_range[1] else "right" for x in gains]
    labels = {
        "x": gains,
        "y": spread(losses, 0.135 * (y_range[1] - y_range[0]), *y_range),
        "text": [f"   {mark['name']}   " for mark in marks],
        "mode": "text",
        "textposition": [f"middle {side}" for side in sides],
        "textfont": {"color": [mark["marker"]["color"] for mark in marks], "weight": 500},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    shade = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": y_range[0], "layer": "below"}
    layout = look.layout(
        (8, 12, 44, 52),
        xaxis=look.axis("Gain (ratio of log operation counts)", range=x_range),
        yaxis=look.axis("Loss (dB)", range=y_range),
        shapes=[shade | {"y1": y, "fillcolor": look.colour("ink", 0.05), "line": {"width": 0}} for y in floor],
        hovermode="closest",
        meta={"ranges": {"gain": x_range, "loss": y_range}},
    )
    return {"data": [*reversed(marks), labels], "layout": layout}
