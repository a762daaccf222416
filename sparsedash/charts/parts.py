"""Pieces that several charts are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

from sparsedash.charts.theme import Look
from sparsedash.method import Style

Part = dict[str, Any]
SILENT = {"hoverinfo": "skip", "showlegend": False}
HIDDEN_AXIS: Part = {"visible": False, "fixedrange": True}


def area(x: list[float], upper: list[float], lower: list[float], colour: str, group: str = "") -> Part:
    outline = {"x": x + x[::-1], "y": upper + lower[::-1]}
    return outline | {"mode": "none", "fill": "toself", "fillcolor": colour, "legendgroup": group} | SILENT


def stroke(style: Style, look: Look, weight: float = 1, markers: bool = False) -> Part:
    colour = look.colour(style.hue)
    return {
        "mode": "lines+markers" if markers else "lines",
        "line": {"color": colour, "width": weight * look.line_width, "dash": style.dash},
        "marker": {"color": colour, "symbol": style.marker, "size": look.marker_size(style)},
    }


def labels(x: Sequence[float], y: Sequence[float], text: list[str], colour: Any, side: Any = "middle right") -> Part:
    """Text at data positions. One trace draws much faster than as many annotations."""
    font = {"color": colour, "weight": 500}
    placed = {"x": list(x), "y": list(y), "text": text, "textposition": side, "textfont": font}
    return placed | {"mode": "text", "cliponaxis": False} | SILENT


def uprights(x: Sequence[float], bottoms: Sequence[Any], tops: Sequence[Any], colour: str, width: float) -> Part:
    """A vertical line at each x. One with None for an end is left out."""
    return {
        "x": [value for place in x for value in (place, place, None)],
        "y": [value for ends in zip(bottoms, tops, strict=True) for value in (*ends, None)],
        "mode": "lines",
        "line": {"color": colour, "width": width},
    } | SILENT


def stems(x: Sequence[float], heights: Iterable[float], colour: str, base: float = 0) -> Part:
    return uprights(x, [base] * len(x), [base + height for height in heights], colour, 1.5)


def box(corner: tuple[float, float], opposite: tuple[float, float], hue: str, look: Look) -> Part:
    paint = {"fillcolor": look.colour(hue, 0.1), "line": {"color": look.colour(hue), "width": 1.5}}
    return {
        "type": "rect",
        "x0": corner[0],
        "y0": corner[1],
        "x1": opposite[0],
        "y1": opposite[1],
        "layer": "below",
    } | paint


def cursor_line(x: float, look: Look) -> Part:
    line = {"color": look.colour("muted"), "width": 1, "dash": "dot"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def hatching(look: Look) -> Part:
    """The marker of the part of a bar that no estimator can remove."""
    ground = look.colour("grid")
    pattern = {"shape": "/", "size": 6, "solidity": 0.22, "fgcolor": look.colour("muted", 0.7), "bgcolor": ground}
    return {"color": ground, "pattern": pattern}


def rounded(values: Iterable[float]) -> list[float | None]:
    """Five significant digits. NaN and infinity become gaps, since JSON has neither."""
    return [float(f"{value:.5g}") if abs(value) < float("inf") else None for value in values]
