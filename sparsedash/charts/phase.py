"""The phase diagram: how often recovery succeeds, over M/N and L/M."""

from collections.abc import Sequence
from dataclasses import replace

from sparsedash.charts.parts import Part
from sparsedash.charts.phase_regions import Thresholds, boundaries, region_names
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Row
from sparsedash.params import spell

_HERE = "Sliders' point"
_SCALE_WIDTH = 64


def _tip(row: Row) -> str:
    where = f"M = {row['M']}, L = {row['L']}<br>"
    if row["success_rate"] is None:
        return where + row.get("note", "not run yet")
    return where + f"<b>{row['success_rate']:.0%}</b> of {row['trials']} succeeded, {row['failed']} diverged"


def is_pending(row: Row) -> bool:
    return row["success_rate"] is None and "note" not in row


def phase_chart(
    grid: list[list[Row]],
    thresholds: Thresholds,
    here: tuple[float, float],
    hue: str,
    look: Look,
    methods: Sequence[str],
) -> Chart:
    """`grid` has a row for each L/M and a column for each M/N, both in equal steps up to 1. A cell opens `methods`."""
    step = 1 / len(grid)
    scale = {"tickformat": ".0%", "thickness": 12, "outlinewidth": 0, "x": 1.01, "xpad": 2, "tickvals": [0, 0.5, 1]}
    tiles = {
        **{"type": "heatmap", "x0": step, "dx": step, "y0": step, "dy": step, "zmin": 0, "zmax": 1},
        "z": [[row["success_rate"] for row in line] for line in grid],
        "text": [[_tip(row) for row in line] for line in grid],
        "customdata": [
            [f"view=curves&M={row['M']}&L={row['L']}&methods={spell(methods)}" for row in line] for line in grid
        ],
        **{"colorscale": [[0, look.colour("grid")], [1, look.colour(hue)]], "xgap": 1, "ygap": 1},
        **{"colorbar": scale, "hovertemplate": "%{text}<extra></extra>", "meta": "success"},
    }
    cross = {"symbol": "x", "size": 11, "color": look.colour("vermilion"), "line": {"width": 1, "color": "#FFFFFF"}}
    # A blank tile alone would look like one where every trial failed.
    waiting = [(i, j) for j, rows in enumerate(grid, 1) for i, row in enumerate(rows, 1) if is_pending(row)]
    dots = {"x": [i * step for i, _ in waiting], "y": [j * step for _, j in waiting], "meta": "pending"}
    overlays: list[Part] = [
        dots | {"mode": "markers", "marker": {"size": 3, "color": look.colour("muted")}, "name": "Not run yet"},
        *boundaries(thresholds, look),
        {"x": [here[0]], "y": [here[1]], "mode": "markers", "marker": cross, "name": _HERE},
    ]
    ends = min(step / 2, *(0.9 * ratio for ratio in here)), 1 + step / 2
    span = {"range": list(ends), "showgrid": False}
    # Plotly lets a legend use only half of the right margin, so it is laid out without the other half.
    layout = replace(look, width=look.width - _SCALE_WIDTH // 2).layout(
        (8, _SCALE_WIDTH // 2, 44, 52),
        legend=[trace["name"] for trace in overlays if trace["x"] and "name" in trace],
        xaxis=look.axis("Measurements per unknown, M/N", **span),
        yaxis=look.axis("Nonzeros per measurement, L/M", **span),
        hovermode="closest",
        meta={"opens": True},
    )
    margin = layout["margin"]
    margin["r"] = _SCALE_WIDTH
    plot = max(look.width - margin["l"] - margin["r"], 50), max(look.height - margin["t"] - margin["b"], 50)
    overlays[-1:-1] = region_names(thresholds, ends, plot, look)
    shown = [trace | {"hoverinfo": "skip"} for trace in overlays if trace["x"]]
    return {"data": [tiles, *shown], "layout": layout}
