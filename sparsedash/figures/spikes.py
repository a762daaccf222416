"""Charts of single signals: y = Ax as a picture, and spikes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparsedash.figures.parts import HIDDEN_AXIS, SILENT, Part, labels, rounded, stems, uprights
from sparsedash.figures.theme import Chart, Look
from sparsedash.method import Method
from sparsedash.model.arrays import Array

_MOST_CELLS = 128
"""Along each side of the picture of A. A larger matrix shows every second, third… row and column."""


def _tiles(values: Array, x: tuple[float, float], y: tuple[float, float], hue: str, look: Look) -> Part:
    """Magnitudes as shades of one colour, filling the box with these edges."""
    rows, columns = values.shape
    dx, dy = (x[1] - x[0]) / columns, (y[1] - y[0]) / rows
    return {
        **{"type": "heatmap", "z": np.abs(values / (np.abs(values).max() or 1)).round(2).tolist()},
        **{"x0": x[0] + dx / 2, "dx": dx, "y0": y[0] + dy / 2, "dy": dy, "zmin": 0, "zmax": 1},
        **{"colorscale": [[0, look.colour("grid")], [1, look.colour(hue)]], "showscale": False, "hoverinfo": "skip"},
    }


def picture_chart(A: Array, x: Array, y: Array, look: Look) -> Chart:
    """x lies along the top of A, so that each nonzero sits over the column that it picks."""
    M, N = A.shape
    stride = math.ceil(max(M, N) / _MOST_CELLS)
    picked = [
        {"type": "rect", "x0": k / N, "x1": (k + 1) / N, "y0": -0.16, "y1": 1}
        | {"fillcolor": look.colour("vermilion", 0.22), "line": {"width": 0}}
        for k in np.flatnonzero(x).tolist()
    ]
    sampled = "" if stride == 1 else f", 1 in {stride} rows and columns shown"
    names = ["y", "=", "x", f"A ({M} × {N}{sampled})"]
    data = [
        _tiles(y[:, None], (-0.14, -0.09), (0, 1), "blue", look),
        _tiles(A[::stride, ::stride], (0, 1), (0, 1), "grey", look),
        _tiles(x[None], (0, 1), (-0.16, -0.06), "vermilion", look),
        labels([-0.115, -0.045, -0.03, 0.5], [1.09, 0.5, -0.11, 1.09], names, look.colour("ink"), "middle center"),
    ]
    axes: Part = {"xaxis": HIDDEN_AXIS | {"range": [-0.15, 1.005]}, "yaxis": HIDDEN_AXIS | {"range": [1.18, -0.18]}}
    return {"data": data, "layout": look.layout((4, 4, 4, 4), shapes=picked, **axes)}


@dataclass(frozen=True)
class Recovery:
    """One solver's estimate of x, or of its real part."""

    method: Method
    name: str
    x: Array
    interval: tuple[Array, Array] | None
    """(low, high). It need not be centred on x, or even hold it."""


def recovery_chart(
    truth: Array | None, recoveries: Sequence[Recovery], look: Look, *, is_complex: bool, least_reach: float = 0
) -> Chart:
    """True spikes, and each estimate over its intervals. The axis holds every point, and ±`least_reach`."""
    truth = np.zeros(len(recoveries[0].x) if recoveries else 1) if truth is None else truth
    support, N = np.flatnonzero(truth), len(truth)
    ink, small = look.colour("ink"), N > 150 or look.compact
    hover = "entry %{x:.0f}  <b>%{y:.3f}</b><extra></extra>"
    true = {"x": support.tolist(), "y": rounded(truth[support]), "name": "True x", "meta": "truth", "mode": "markers"}
    ring = {"symbol": "circle-open", "size": 10 if small else 15, "color": ink, "line": {"width": 1.5}}
    data = [stems(support.tolist(), truth[support].tolist(), ink), true | {"marker": ring, "hovertemplate": hover}]
    data = data if len(support) else []
    bars = []
    for rank, recovery in enumerate(recoveries):
        method = recovery.method
        # Side by side, so that neither hides the other.
        x = (np.arange(N) + 0.4 * (rank - (len(recoveries) - 1) / 2)).round(2).tolist()
        marker = {"color": look.hue(method), "symbol": method.style.marker, "size": 3.5 if small else 6}
        data.append(
            {"x": x, "y": rounded(recovery.x), "name": recovery.name, "meta": method.key, "mode": "markers"}
            | {"marker": marker, "hovertemplate": f"{method.label}, {hover}"}
        )
        if recovery.interval:
            low, high = map(rounded, recovery.interval)
            bars.append(uprights(x, low, high, look.hue(method, 0.45), 1.2) | {"legendgroup": method.key})
    furthest = max((abs(y) for trace in data for y in trace["y"] if y), default=1)
    reach = 1.2 * max(furthest, least_reach)
    y_range = look.steady_range("spikes", [-reach, reach], 10 ** math.floor(math.log10(reach)) / 2)
    layout = look.layout(
        (8, 12, 44, 58),
        legend=[trace["name"] for trace in data if "name" in trace],
        xaxis=look.axis("Entry of x", range=[-1, N], showgrid=False),
        yaxis=look.axis("Value (real part)" if is_complex else "Value", range=y_range),
        hovermode="closest",
        meta={"ranges": {"spikes": y_range}},
    )
    return {"data": [*bars, *data], "layout": layout}


def stacked_spikes_chart(signals: dict[str, Array], look: Look) -> Chart:
    """One row of spikes for each named signal, all to the same scale."""
    reach, data = 2.2 * max(np.abs(x).max() for x in signals.values()), []
    for row, (name, x) in enumerate(signals.items()):
        support, colour = np.flatnonzero(x).tolist(), look.colour("blue" if row == len(signals) - 1 else "grey")
        tips = {"x": support, "y": rounded(x[support] / reach - row), "name": name, "mode": "markers"}
        data += [stems(support, (x[support] / reach).tolist(), colour, -row)]
        data += [tips | {"marker": {"color": colour, "size": 5}} | SILENT]
    rows = {"tickvals": [-row for row in range(len(signals))], "ticktext": list(signals)}
    layout = look.layout(
        (8, 12, 44, 72),
        xaxis=look.axis("Entry of x", showgrid=False, range=[-1, len(x)]),
        yaxis=look.axis("", range=[0.5 - len(signals), 0.5], **rows),
    )
    return {"data": data, "layout": layout}
