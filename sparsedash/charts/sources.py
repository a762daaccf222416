"""Sources along an axis of angle or time: the true ones, those found, and the groups of columns that hold them."""

from collections.abc import Mapping, Sequence

from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.parts import Part, stems
from sparsedash.charts.theme import Chart, Look
from sparsedash.linalg.arrays import Array
from sparsedash.method import Style


def sources_chart(
    backdrop: Line,
    true: Line,
    found: Mapping[str, Array],
    descriptions: Sequence[str],
    cell: float,
    hue: str,
    look: Look,
    axes: tuple[Part, Part],
) -> Chart:
    """`found` is as `study.sources` gives it, and `cell` is the step of the grid."""
    estimate = Line("Sparse estimate", found["centre"], found["amplitude"], Style(hue, marker="circle"), "markers", 1.1)
    chart = lines_chart([backdrop, true, estimate], look, *axes)
    chart["data"][-1] |= {"text": list(descriptions), "hovertemplate": "%{text}  <b>%{y:.3~g}</b><extra></extra>"}
    chart["data"].insert(1, stems(found["centre"].tolist(), found["amplitude"].tolist(), look.colour(hue)))
    bottom, top = axes[1]["range"]
    bands = [
        {"type": "rect", "x0": low - cell / 2, "x1": high + cell / 2, "y0": bottom, "y1": top}
        | {"fillcolor": look.colour(hue, 0.16), "line": {"width": 0}, "layer": "below"}
        for low, high in zip(found["low"].tolist(), found["high"].tolist(), strict=True)
    ]
    chart["layout"]["shapes"] = bands
    return chart
