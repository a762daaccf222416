"""The phase diagram: how often recovery succeeds, over M/N and L/M."""

from collections.abc import Sequence

from sparsedash.charts.parts import Part, rounded, stroke
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Row
from sparsedash.method import Style
from sparsedash.params import spell

_THRESHOLD = "State-evolution threshold"
_HERE = "The sliders' point"


def _tip(row: Row) -> str:
    where = f"M = {row['M']}, L = {row['L']}<br>"
    if row["success_rate"] is None:
        return where + row.get("note", "not run yet")
    return where + f"<b>{row['success_rate']:.0%}</b> of {row['trials']} succeeded, {row['failed']} diverged"


def is_pending(row: Row) -> bool:
    return row["success_rate"] is None and "note" not in row


def phase_chart(
    grid: list[list[Row]],
    threshold: list[tuple[float, float]],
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
    line = {"x": [x for x, _ in threshold], "y": rounded(y for _, y in threshold), "meta": "state-evolution"}
    cross = {"symbol": "x", "size": 11, "color": look.colour("vermilion"), "line": {"width": 1, "color": "#FFFFFF"}}
    # A blank tile alone would look like one where every trial failed.
    waiting = [(i, j) for j, rows in enumerate(grid, 1) for i, row in enumerate(rows, 1) if is_pending(row)]
    dots = {"x": [i * step for i, _ in waiting], "y": [j * step for _, j in waiting], "meta": "pending"}
    overlays: list[Part] = [
        dots | {"mode": "markers", "marker": {"size": 3, "color": look.colour("muted")}, "name": "Not run yet"},
        stroke(Style("ink", "dash"), look) | line | {"name": _THRESHOLD},
        {"x": [here[0]], "y": [here[1]], "mode": "markers", "marker": cross, "name": _HERE},
    ]
    shown = [trace | {"hoverinfo": "skip"} for trace in overlays if trace["x"]]
    span = {"range": [min(step / 2, *(0.9 * ratio for ratio in here)), 1 + step / 2], "showgrid": False}
    layout = look.layout(
        (8, 64, 44, 52),
        legend=[trace["name"] for trace in shown],
        xaxis=look.axis("Measurements per unknown, M/N", **span),
        yaxis=look.axis("Nonzeros per measurement, L/M", **span),
        hovermode="closest",
        meta={"opens": True},
    )
    return {"data": [tiles, *shown], "layout": layout}
