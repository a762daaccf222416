"""The posterior's support probabilities, as a strip under a chart of x."""

from dataclasses import dataclass

import numpy as np

from sparsedash.charts.parts import Part, rounded
from sparsedash.charts.theme import Chart, Look
from sparsedash.linalg.arrays import Array
from sparsedash.method import Method

_SHARE, _GAP = 0.24, 0.06
"""Of the plot's height."""
STRIP_LEGEND = _PROBABILITY, _NOW = "P(nonzero)", "Chain now"


@dataclass(frozen=True)
class ChainState:
    probability: Array
    support: Array
    """The chain's current support."""


def with_support_strip(chart: Chart, truth: Array, method: Method, state: ChainState | None, look: Look) -> Chart:
    """Rings mark the true support at 1. The strip keeps its place while `state` is still to come."""
    layout, true = chart["layout"], np.flatnonzero(truth).tolist()
    small, colour = len(truth) > 150 or look.compact, look.hue(method)
    probability, now = (state.probability, state.support.tolist()) if state else (np.zeros(len(truth)), [])
    seen = np.flatnonzero(probability).tolist()
    # Plotly leaves a trace without points out of the legend, so an empty one holds a gap.
    bars: Part = {"type": "bar", "x": seen or [None], "y": rounded(probability[seen]) or [None]}
    bars |= {"name": _PROBABILITY, "meta": method.key, "width": 0.7, "marker": {"color": look.hue(method, 0.6)}}
    bars["hovertemplate"] = "Entry %{x} is nonzero with probability <b>%{y:.2~f}</b><extra></extra>"
    ring = {"symbol": "circle-open", "size": 8 if small else 12, "color": look.colour("ink"), "line": {"width": 1.5}}
    rings = {"x": true, "y": [1] * len(true), "marker": ring, "hoverinfo": "skip", "showlegend": False}
    dots: Part = {"x": now or [None], "y": [1] * len(now) or [None], "name": _NOW, "meta": "chain"}
    dots["marker"] = {"symbol": method.style.marker, "size": 4.5 if small else 7, "color": colour}
    dots["hovertemplate"] = "The chain is on entry %{x}<extra></extra>"
    strip = [bars, *(points | {"mode": "markers", "cliponaxis": False} for points in (rings, dots))]
    axes = {
        "xaxis": layout["xaxis"] | {"anchor": "y2"},
        "yaxis": layout["yaxis"] | {"domain": [_SHARE + _GAP, 1]},
        "yaxis2": look.axis("Prob.", domain=[0, _SHARE], range=[0, 1.1], tickvals=[0, 0.5, 1], anchor="x"),
    }
    return {"data": [*chart["data"], *(trace | {"yaxis": "y2"} for trace in strip)], "layout": layout | axes}
