"""Bordered matrices side by side, drawn as blocks."""

from collections.abc import Mapping

from sparsedash.charts.diagram import Place
from sparsedash.charts.parts import HIDDEN_AXIS, Part, box, labels
from sparsedash.charts.theme import Chart, Look

_BORDER, _APART = 0.14, 1.3


def partition_chart(inner: str, corner: str, borders: Mapping[str, float], look: Look) -> Chart:
    """For each title, a matrix whose zero blocks cover that share of the side of the `inner` block."""
    boxes, texts = [], []
    for place, (title, share) in enumerate(borders.items()):
        left, far = place * _APART, 1 + _BORDER
        blocks: list[tuple[str, str, Place, Place]] = [
            (inner, "blue", (0, 0), (1, 1)),
            (corner, "purple", (1, 1), (far, far)),
        ]
        for text, hue, start, end in (("0", "grey", 0, share), ("?", "vermilion", share, 1)):
            if start < end:
                blocks += [(text, hue, (1, start), (far, end)), (text, hue, (start, 1), (end, far))]
        boxes += [box((left + x0, y0), (left + x1, y1), hue, look) for _, hue, (x0, y0), (x1, y1) in blocks]
        texts += [(left + (x0 + x1) / 2, (y0 + y1) / 2, text) for text, _, (x0, y0), (x1, y1) in blocks]
        texts.append((left + far / 2, -0.1, f"<b>{title}</b>"))
    x, y, words = zip(*texts, strict=True)
    axes: Part = {
        "xaxis": HIDDEN_AXIS | {"range": [-0.02, (len(borders) - 1) * _APART + 1 + _BORDER + 0.02]},
        "yaxis": HIDDEN_AXIS | {"range": [1 + _BORDER + 0.02, -0.2], "scaleanchor": "x"},
    }
    captions = labels(x, y, list(words), look.colour("ink"), "middle center")
    return {"data": [captions], "layout": look.layout((2,) * 4, shapes=boxes, **axes)}
