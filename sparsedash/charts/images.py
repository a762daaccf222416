"""Images side by side."""

from collections.abc import Mapping

import numpy as np

from sparsedash.charts.parts import HIDDEN_AXIS, Part, labels
from sparsedash.charts.theme import Chart, Look
from sparsedash.linalg.arrays import Array


def images_chart(images: Mapping[str, Array], look: Look) -> Chart:
    """Square images with values from 0 to 1, in a row or, on a phone, two by two."""
    across, data = 2 if look.compact or look.width < 2 * look.height else len(images), []
    corners = [(1.04 * (place % across), 1.16 * (place // across)) for place in range(len(images))]
    for (left, top), image in zip(corners, images.values(), strict=True):
        step = 1 / len(image)
        data.append(
            {"type": "heatmap", "z": np.round(image, 2).tolist(), "zmin": 0, "zmax": 1, "hoverinfo": "skip"}
            | {"x0": left + step / 2, "dx": step, "y0": top + step / 2, "dy": step, "showscale": False}
            | {"colorscale": [[0, "#000000"], [1, "#FFFFFF"]]}
        )
    places = [left + 0.5 for left, _ in corners], [top + 1.07 for _, top in corners]
    axes: Part = {
        "xaxis": HIDDEN_AXIS | {"range": [0, 1.04 * across - 0.04]},
        "yaxis": HIDDEN_AXIS | {"range": [corners[-1][1] + 1.14, 0], "scaleanchor": "x"},
    }
    captions = labels(*places, list(images), look.colour("ink"), "middle center")
    return {"data": [*data, captions], "layout": look.layout((4, 4, 4, 4), **axes)}
