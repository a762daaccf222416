"""What theory adds to the phase diagram: three thresholds, and the regions between two of them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sparsedash.charts.parts import SILENT, Part, area, labels, rounded, stroke, uprights
from sparsedash.charts.text import text_width
from sparsedash.charts.theme import Look
from sparsedash.method import Style

Curve = Mapping[float, float]
"""L/M at each M/N. It is 0 where no L/M succeeds, and 1 where all do. Empty if the theory does not hold."""
_THINNEST = 0.01
"""In L/M. A thinner hard region would hide under its two lines."""


class Thresholds(NamedTuple):
    easy: Curve
    """Under it, state evolution reaches the success level."""
    possible: Curve
    """Under it, the replica limit does."""
    l1: Curve

    @property
    def hard(self) -> dict[float, float]:
        """The height of the hard region, wherever it can be seen."""
        heights = {x: self.possible[x] - top for x, top in self.easy.items()}
        return {x: height for x, height in heights.items() if height > _THINNEST}


def _at(curve: Curve, x: float) -> float:
    return float(np.interp(x, list(curve), list(curve.values())))


def _path(curve: Curve) -> Part:
    """Thresholds are capped at L/M = 1, so a line ends where it first reaches 1."""
    before = [0, *curve.values()]
    xs = [x for x, last in zip(curve, before, strict=False) if curve[x] > 0 and last < 1]
    return {"x": xs, "y": rounded(curve[x] for x in xs)}


def region_names(
    thresholds: Thresholds, span: tuple[float, float], plot: tuple[float, float], look: Look
) -> list[Part]:
    """A label for each region that is in view. `plot` is the plot's size in pixels."""
    (low, high), (easy, possible, l1) = span, thresholds
    across, up = ((high - low) / pixels for pixels in plot)
    half_height, parts = 0.8 * look.font_size * up, []
    half_widths = {name: (text_width(name, look.font_size) / 2 + 6) * across for name in ("Easy", "Hard", "Impossible")}
    places = {}
    if easy and (top := min(easy[0.75], l1.get(0.75, 1))) - low > 2 * half_height:
        places["Easy"] = 0.75, (low + top) / 2
    if possible and high - possible[0.25] > 2 * half_height:
        places["Impossible"] = 0.25, max(high - 2 * half_height, (high + possible[0.25]) / 2)
    if hard := thresholds.hard:
        x = max(max(hard, key=hard.__getitem__), low + 1.3 * half_widths["Hard"])
        if _at(hard, x) > 3.5 * half_height:
            places["Hard"] = x, (_at(easy, x) + _at(possible, x)) / 2
        else:
            places["Hard"] = x, _at(possible, x + half_widths["Hard"]) + 1.6 * half_height
            inside = min(x, max(hard))
            middle = (_at(easy, inside) + _at(possible, inside)) / 2
            parts.append(uprights([inside], [middle], [places["Hard"][1] - half_height], look.colour("ink"), 1))
    for name, (x, y) in places.items():
        sides = [x - half_widths[name], x + half_widths[name]]
        parts.append(area(sides, [y + half_height] * 2, [y - half_height] * 2, look.colour("ground", 0.92)))
    xs, ys = ([place[side] for place in places.values()] for side in (0, 1))
    return [*parts, labels(xs, ys, list(places), look.colour("ink"), "middle center") | {"meta": "regions"}]


def boundaries(thresholds: Thresholds, look: Look) -> list[Part]:
    """Only the hard region is tinted, since the cells' own shade is the result."""
    easy, possible, l1 = thresholds
    xs = list(easy) if thresholds.hard else []
    tint = area(xs, [possible[x] for x in xs], [easy[x] for x in xs], look.colour("ramp-0", 0.2))
    lines = [
        _path(l1) | stroke(Style("purple", "dot"), look, 0.9) | {"meta": "l1", "name": "ℓ1, noiseless"},
        _path(possible) | stroke(Style("green"), look, 0.9) | {"meta": "replica", "name": "Replica limit"},
        _path(easy) | stroke(Style("ink", "dash"), look, 0.9) | {"meta": "state-evolution", "name": "State evolution"},
    ]
    # An outline in the background colour keeps a line visible over cells of any shade.
    rims = [_path(curve) | stroke(Style("ground"), look, 1.6) | SILENT for curve in thresholds]
    return [tint | {"meta": "hard"}, *rims, *lines]
