"""Charts of single signals: y = Ax as a picture, and spikes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from sparsedash.charts.parts import HIDDEN_AXIS, SILENT, Part, labels, rounded, stems, uprights
from sparsedash.charts.text import as_text, text_width, without_markup
from sparsedash.charts.theme import Chart, Look
from sparsedash.linalg.arrays import Array
from sparsedash.method import Method
from sparsedash.recovery.result import Estimate, interval_around
from sparsedash.recovery.summary import printable
from sparsedash.solvers import SOLVERS

_MOST_CELLS = 128
"""Along each side of the picture of A. A larger matrix shows every second, third… row and column."""
_REACH_ON_A_LINE, _REACH_IN_THE_PLANE = NormalDist().inv_cdf(0.975), math.sqrt(-2 * math.log(0.05))
"""Deviations that hold 95% of a real Gaussian error, and of a complex one."""
_MOST_TICKS, _LONGEST_TICK = 12, 14
"""How many named entries the axis shows, and how many letters of each. The hover has them all, in full."""
_SIDE_BY_SIDE = 0.4
"""The width that the estimates of one entry share, so that none hides another or strays to the next entry."""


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
    """One solver's estimate of x."""

    method: Method
    name: str
    x: Array
    centre: Array | None = None
    """The centre of each interval. An interval need not be centred on x, or even contain it."""
    deviation: Array | None = None
    """The standard deviation of `centre`; for complex data, of each of its two parts."""
    support_probability: Array | None = None
    lowest: Array | float = -math.inf
    """The least value that an entry can have."""

    @classmethod
    def of(cls, estimate: Estimate, column: int = 0) -> Self:
        """For one column of y."""
        N, method = len(estimate.x), SOLVERS[estimate.solver]
        if column not in range(count := estimate.x.size // N):
            raise ValueError(f"column must be from 0 to {count - 1}, not {column}")
        whole = {name: getattr(estimate, name) for name in ("x", "centre", "deviation", "support_probability")}
        arrays = {name: array.reshape(N, -1)[:, column] for name, array in whole.items() if array is not None}
        return cls(method, method.label, lowest=estimate.lowest, **arrays)

    def interval(self, is_complex: bool) -> tuple[Array, Array] | None:
        """The 95% ends of each value or, for complex data, the least and greatest modulus in its 95% disc."""
        if self.centre is None or self.deviation is None:
            return None
        if is_complex:
            centre, reach = np.abs(self.centre), _REACH_IN_THE_PLANE * self.deviation
        else:
            centre, reach = self.centre, _REACH_ON_A_LINE * self.deviation
        return interval_around(centre, reach, 0.95, self.support_probability, 0 if is_complex else self.lowest)


def has_complex(truth: Array | None, recoveries: Sequence[Recovery]) -> bool:
    return any(x is not None and np.iscomplexobj(x) for x in (truth, *(recovery.x for recovery in recoveries)))


def _heights(x: Array, is_complex: bool) -> list[float | None]:
    return rounded(np.abs(x) if is_complex else x)


def _points(name: str, entries: list[int], x: Array, is_complex: bool, names: Sequence[str] | None) -> Part:
    """The hover takes the entry from `customdata`, since a point may be drawn a little to its side."""
    value = "modulus " * is_complex + "<b>%{y:.4~g}</b>"
    which, word = ([as_text(printable(names[k])) for k in entries], "") if names else (entries, "entry ")
    hover = {"customdata": which, "hovertemplate": f"{name}, {word}%{{customdata}}  {value}<extra></extra>"}
    return {"x": entries, "y": _heights(x[entries], is_complex), "mode": "markers"} | hover


def _named_ticks(names: Sequence[str], x: Array, look: Look) -> Part:
    """Ticks that name the largest entries, far enough apart to be read."""
    gap, places = len(names) * 1.6 * look.font_size / look.width, list[int]()
    size = np.abs(x)
    wanted = size >= (0 if len(names) <= _MOST_TICKS else 0.02 * size.max())
    for k in np.argsort(-size, kind="stable")[: wanted.sum()].tolist():
        if len(places) < _MOST_TICKS and all(abs(k - other) >= gap for other in places):
            places.append(k)
    shown = (printable(names[k]) for k in sorted(places))
    texts = [as_text(name if len(name) <= _LONGEST_TICK else name[: _LONGEST_TICK - 1] + "…") for name in shown]
    return {"tickvals": sorted(places), "ticktext": texts, "tickangle": -45}


def name_entries(chart: Chart, ticks: Part, look: Look) -> None:
    """Slanted names take the place of the axis's title, and push the legend down."""
    longest = max((text_width(without_markup(text), look.font_size) for text in ticks["ticktext"]), default=0)
    layout, legend = chart["layout"], [trace["name"] for trace in chart["data"] if "name" in trace]
    roomy = look.layout((8, 12, 20 + round(0.71 * longest), 58), legend)
    layout |= {"margin": roomy["margin"], "legend": roomy["legend"]}
    layout["xaxis"] |= {name: ticks[name] for name in ("tickvals", "ticktext", "tickangle")}
    layout["xaxis"]["title"]["text"] = ""


def recovery_chart(
    truth: Array | None,
    recoveries: Sequence[Recovery],
    look: Look,
    least_reach: float = 0,
    more_names: Sequence[str] = (),
    names: Sequence[str] | None = None,
) -> Chart:
    """True spikes, and each estimate over its intervals. The axis holds every point, and `least_reach`.

    The legend leaves room for `more_names`. `names` are those of the entries.
    """
    truth = np.zeros(len(recoveries[0].x) if recoveries else 1) if truth is None else truth
    support, N, is_complex = np.flatnonzero(truth).tolist(), len(truth), has_complex(truth, recoveries)
    ink, small = look.colour("ink"), N > 150 or look.compact
    ring = {"symbol": "circle-open", "size": 10 if small else 15, "color": ink, "line": {"width": 1.5}}
    true: Part = _points("True x", support, truth, is_complex, names) | {
        "name": "True x",
        "meta": "truth",
        "marker": ring,
    }
    data = [stems(support, true["y"], ink), true] if support else []
    bars, gap = [], _SIDE_BY_SIDE / max(len(recoveries) - 1, 1)
    for rank, recovery in enumerate(recoveries):
        method = recovery.method
        x = (np.arange(N) + gap * (rank - (len(recoveries) - 1) / 2)).round(2).tolist()
        marker = {"color": look.hue(method), "symbol": method.style.marker, "size": 3.5 if small else 6}
        points = _points(method.label, list(range(N)), recovery.x, is_complex, names)
        data.append(points | {"x": x, "name": recovery.name, "meta": method.key, "marker": marker})
        if interval := recovery.interval(is_complex):
            low, high = map(rounded, interval)
            bars.append(uprights(x, low, high, look.hue(method, 0.45), 1.2) | {"legendgroup": method.key})
    furthest = max((abs(y) for trace in data for y in trace["y"] if y), default=1)
    reach = 1.2 * max(furthest, least_reach)
    decade = 10 ** math.floor(math.log10(reach))
    span, step = ([0, reach], decade / 5) if is_complex else ([-reach, reach], decade / 2)
    y_range = look.steady_range("spikes", span, step)
    # A modulus is never negative, so its axis needs only room for the markers at zero.
    shown = [-0.04 * y_range[1], y_range[1]] if is_complex else y_range
    layout = look.layout(
        (8, 12, 44, 58),
        legend=[*(trace["name"] for trace in data if "name" in trace), *more_names],
        xaxis=look.axis("Entry of x", range=[-1, N], showgrid=False),
        yaxis=look.axis("Modulus |x|" if is_complex else "Value", range=shown, exponentformat="e"),
        hovermode="closest",
        meta={"ranges": {"spikes": y_range}},
    )
    chart = {"data": [*bars, *data], "layout": layout}
    if names:
        name_entries(chart, _named_ticks(names, recoveries[0].x if recoveries else truth, look), look)
    return chart


def recovery_rows(truth: Array | None, recoveries: Sequence[Recovery]) -> list[dict[str, Any]]:
    """The numbers of `recovery_chart`, each at its own entry, with both parts of a complex value."""
    is_complex, rows = has_complex(truth, recoveries), []
    series = [] if truth is None else [("True x", np.flatnonzero(truth).tolist(), truth, None)]
    for name, entries, x, ends in (
        *series,
        *((r.name, range(len(r.x)), r.x, r.interval(is_complex)) for r in recoveries),
    ):
        columns = {"y": _heights(x, is_complex)}
        columns |= {"real": rounded(x.real), "imaginary": rounded(x.imag)} if is_complex else {}
        columns |= {"y_low": rounded(ends[0]), "y_high": rounded(ends[1])} if ends else {}
        rows += [{"series": name, "x": k} | {key: values[k] for key, values in columns.items()} for k in entries]
    return rows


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
