"""A chart of plain curves and points, such as densities or operation counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sparsedash.charts.parts import Part, cursor_line, rounded, stroke
from sparsedash.charts.theme import Chart, Look
from sparsedash.method import Style


@dataclass(frozen=True)
class Line:
    name: str
    x: Iterable[float]
    y: Iterable[float]
    style: Style
    mode: str = "lines"
    weight: float = 1
    """Of the line, or of the markers if there is none."""

    def trace(self, look: Look) -> Part:
        trace: Part = stroke(self.style, look, self.weight) | {"mode": self.mode, "name": self.name}
        if self.mode == "markers":
            trace["marker"]["size"] *= self.weight
        hover = f"{self.name}  <b>%{{y:.3~g}}</b> at %{{x:.3~g}}<extra></extra>"
        return trace | {"x": rounded(self.x), "y": rounded(self.y), "hovertemplate": hover}


def lines_chart(
    lines: Sequence[Line], look: Look, x_axis: Part, y_axis: Part, cursor: tuple[str, float] | None = None, **more: Any
) -> Chart:
    """A `cursor` is a setting and its value; dragging in the chart then moves that setting."""
    layout = look.layout(
        (8, 14, 44, 76 if "exponentformat" in y_axis else 56),
        legend=[line.name for line in lines],
        xaxis=x_axis,
        yaxis=y_axis,
        hovermode="closest",
        shapes=[cursor_line(cursor[1], look)] if cursor else [],
        meta={"drag": cursor and cursor[0]},
        **more,
    )
    return {"data": [line.trace(look) for line in lines], "layout": layout}


def axis_labels(chart: Chart) -> dict[str, str]:
    """The columns that tell what a row's x and y are, and their units."""
    return {f"{side}_label": chart["layout"][f"{side}axis"]["title"]["text"] for side in "xy"}


def chart_rows(chart: Chart) -> list[dict[str, Any]]:
    """The numbers of a chart's named series."""
    return [
        {"series": trace["name"], "x": x, "y": y} | axis_labels(chart)
        for trace in chart["data"]
        if "name" in trace
        for x, y in zip(trace["x"], trace["y"], strict=True)
    ]
