"""Names for a chart's curves: at their ends while there is room, and otherwise in a legend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sparsedash.charts.parts import Part, labels
from sparsedash.charts.scales import to_position, to_value
from sparsedash.charts.text import text_width
from sparsedash.charts.theme import Look, spread
from sparsedash.params import listed

_SMALLEST_TYPE = 10
_LINE_HEIGHT = 1.2
_GUTTER = "\N{EM SPACE}" * 2
"""Room for the leader that joins a name to its curve."""
_MOST_OF_WIDTH, _MOST_OF_HEIGHT = 0.4, 0.55
_QUALIFIED = re.compile(r"(?P<name>[^,(]+), (?P<qualifier>[^(]+?)(?P<tag> \(.*\))?")


@dataclass(frozen=True)
class EndLabels:
    """A font size and a margin with which every name fits to the right of the plot."""

    size: int
    margin: int

    @classmethod
    def fitting(cls, names: Sequence[str], look: Look, height: float) -> EndLabels | None:
        """The largest labels that fit beside a plot of this height, or None."""
        for size in range(look.font_size, _SMALLEST_TYPE - 1, -1):
            margin = round(6 + max((text_width(_GUTTER + name, size) for name in names), default=0))
            if len(names) * _LINE_HEIGHT * size <= height and margin <= _MOST_OF_WIDTH * look.width:
                return cls(size, margin)
        return None

    def draw(
        self, curves: Sequence[Part], ends: Sequence[tuple[float, float]], axes: Sequence[Part], plot: Sequence[float]
    ) -> tuple[Part, list[Part]]:
        """The names at the right edge, and a leader from each of the `ends`. `plot` is the size inside the margins."""
        horizontal, vertical = axes
        (left, right), (low, high) = horizontal["range"], vertical["range"]
        gap = _LINE_HEIGHT * self.size * (high - low) / plot[1]
        # Where a solver meets its bound, the bound's name goes under it.
        wanted = [to_position(vertical, y) - 1e-5 * gap * place for place, (_, y) in enumerate(ends)]
        levels = [to_value(vertical, level) for level in spread(wanted, gap, low + gap / 2, high - gap / 2)]
        colours, names = [curve["marker"]["color"] for curve in curves], [_GUTTER + curve["name"] for curve in curves]
        text = labels([to_value(horizontal, right)] * len(curves), levels, names, colours)
        text["textfont"] |= {"size": self.size, "weight": [400 if "opacity" in curve else 500 for curve in curves]}
        reach = 1 + (text_width(_GUTTER, self.size) - 2) / plot[0]
        # Leaders are finely dotted, so that they are not mistaken for part of a curve that ends early.
        leaders = [
            {"type": "line", "xref": "paper", "y0": y, "y1": level, "x1": reach}
            | {"x0": (to_position(horizontal, x) - left) / (right - left)}
            | {"line": {"color": colour, "width": 1, "dash": "1px,2px"}, "opacity": 0.6, "layer": "below"}
            for (x, y), level, colour in zip(ends, levels, colours, strict=True)
        ]
        return text, leaders


def fit_legend(curves: list[Part], ghosts: list[Part], look: Look) -> tuple[list[str], list[str]]:
    """A legend's entries and the notes over it. The traces are renamed until it leaves the plot enough height.

    First what follows a name's comma moves to a note, and then one note stands for all the ghosts.
    """
    notes: list[str] = []

    def entries() -> list[str]:
        return [trace["name"] for trace in curves + ghosts if trace.get("showlegend", True)]

    def crowded() -> bool:
        return not look.standalone and look.legend_size(entries(), notes)[1] > _MOST_OF_HEIGHT * look.height

    if crowded():
        qualified: dict[str, list[str]] = {}
        for trace in curves + ghosts:
            if parts := _QUALIFIED.fullmatch(trace["name"]):
                trace["name"] = parts["name"] + (parts["tag"] or "")
                qualified.setdefault(parts["qualifier"], []).append(trace["name"] if trace in ghosts else parts["name"])
        notes += [f"{listed(list(dict.fromkeys(names)))}: {qualifier}" for qualifier, names in qualified.items()]
    if crowded() and ghosts:
        for ghost in ghosts:
            ghost["showlegend"] = False
        notes.append("Pale curves: pinned")
    return entries(), notes
