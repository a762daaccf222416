"""Colours, type and axes shared by every chart."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sparsedash.charts.text import text_width
from sparsedash.method import Method, Style

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Chart = dict[str, Any]
"""A Plotly figure. Building dicts is 50 times cheaper than building `go.Figure`; the tests validate them."""

FONT = "Inter, system-ui, sans-serif"
_COLOURS = {  # light, dark
    "blue": ("#0072B2", "#56B4E9"),
    "vermilion": ("#C95400", "#FF8A4C"),
    "brown": ("#7A3300", "#D9B38C"),
    "green": ("#00825E", "#2FD1A2"),
    "sky": ("#2A8FC7", "#A5D8F5"),
    "teal": ("#00707A", "#4FD0DB"),
    "purple": ("#6B4BB5", "#B69CF5"),
    "pink": ("#B8447F", "#F08FC0"),
    "olive": ("#717000", "#C9C75A"),
    "ramp-0": ("#E09A3C", "#FFE0B0"),
    "ramp-1": ("#C95400", "#FF9D57"),
    "ramp-2": ("#6E1E00", "#D9583B"),
    "grey": ("#595959", "#A9B0BA"),
    "ink": ("#1A1F27", "#E8EBF0"),
    "muted": ("#5B6472", "#9AA4B2"),
    "grid": ("#E9ECF0", "#262C36"),
    "ground": ("#FFFFFF", "#161A21"),
}
_RAMP = (("#D99A1E", "#2E9E6B", "#2277B5", "#43207A"), ("#FFE07A", "#5FD6A0", "#56A9F0", "#B48CF5"))
"""The colour scale for a setting's values, from least to greatest, in the light and the dark theme."""


def _mixed(first: str, second: str, share: float) -> str:
    channels = ((int(first[at : at + 2], 16), int(second[at : at + 2], 16)) for at in (1, 3, 5))
    return "#" + "".join(f"{round(one + share * (other - one)):02X}" for one, other in channels)


@dataclass(frozen=True)
class Look:
    """How and where a chart is shown."""

    dark: bool = False
    compact: bool = False
    """A phone: a legend in place of labels at the line ends."""
    presenting: bool = False
    standalone: bool = False
    """Outside the page: a legend, an opaque ground and no cursor."""
    width: float = 700
    height: float = 440
    """The size of the chart, in pixels."""
    held: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The axis ranges now on screen."""

    @property
    def font_size(self) -> int:
        return 12 if self.compact else 20 if self.presenting else 13

    @property
    def line_width(self) -> float:
        return 2 if self.compact else 4 if self.presenting else 2.5

    def marker_size(self, style: Style) -> float:
        """Pointed markers are larger, so that they show from behind a round one."""
        return (2.8 if style.marker in ("circle", "square") else 3.5) * self.line_width

    def colour(self, name: str, opacity: float = 1) -> str:
        """`name` is one of the theme's, or a code from `ramp` or `paler`."""
        code = name if name.startswith("#") else _COLOURS[name][self.dark]
        if opacity == 1:
            return code
        return f"rgba({int(code[1:3], 16)},{int(code[3:5], 16)},{int(code[5:], 16)},{opacity})"

    def ramp(self, place: float) -> str:
        """The colour at a place from 0 to 1."""
        stops = _RAMP[self.dark]
        step = min(int(along := place * (len(stops) - 1)), len(stops) - 2)
        return _mixed(stops[step], stops[step + 1], along - step)

    def paler(self, name: str, share: float) -> str:
        return _mixed(self.colour(name), self.colour("ground"), share)

    def hue(self, method: Method, opacity: float = 1) -> str:
        return self.colour(method.style.hue, opacity)

    def steady_range(self, name: str, values: Iterable[float], step: float) -> list[float]:
        """A range that shows every value, and stays as it is on screen for as long as it reasonably can."""
        known = list(values) or [0.0]
        low, high = min(known), max(known)
        fresh = [step * math.floor(low / step), step * math.ceil(high / step + 1e-9)]
        held = self.held.get(name)
        if held and held[0] <= low and high <= held[1] and held[1] - held[0] <= 1.4 * (fresh[1] - fresh[0]) + step:
            return list(held)
        return fresh

    def axis(self, title: str, **more: Any) -> dict[str, Any]:
        return {
            "title": {"text": title, "standoff": 8, "font": {"size": self.font_size}},
            "gridcolor": self.colour("grid"),
            "zeroline": False,
            "fixedrange": True,
            "ticklabelstandoff": 4,
            **more,
        }

    def legend_size(self, names: Sequence[str], notes: Sequence[str] = ()) -> tuple[int, int]:
        """The width of each name in a legend, and the height of the whole with `notes` over it."""
        widest = max((text_width(name, self._legend_type) for name in names), default=0)
        # On a phone, a name may fill the gap before the next sample if that saves a column.
        room, sample = self.width - 14, 45
        columns = max(1, int(room // (sample + (0.89 * widest if self.compact else widest + 8))))
        entry = int(min(widest + 8, room / columns - sample))
        rows = round(19 * self._grown) * math.ceil(len(names) / columns)
        return max(entry, 1), rows + round(1.3 * self._legend_type) * len(notes) + 8 * bool(names)

    @property
    def _legend_type(self) -> int:
        return self.font_size - 1

    @property
    def _grown(self) -> float:
        return max(1, self.font_size / 13)

    def margins(self, margin: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
        """Scales the bottom and left margins with the font. One over 80 pixels was already sized from its text."""
        bottom, left = (round(side * self._grown) if side <= 80 else side for side in margin[2:])
        return margin[0], margin[1], bottom, left

    def layout(
        self, margin: tuple[int, int, int, int], legend: Sequence[str] = (), notes: Sequence[str] = (), **more: Any
    ) -> dict[str, Any]:
        """`margin` runs clockwise from the top. A legend with these entries and notes goes under the chart."""
        top, right, bottom, left = self.margins(margin)
        entry, below = self.legend_size(legend, notes)
        # On a phone, a legend that would leave the plot no room scrolls.
        tallest = round(0.6 * self.height) if self.compact else 400
        below = min(below, tallest)
        # Placed left of and under the plot, where Plotly lets a legend use the margin's width too.
        inner_width, inner_height = max(self.width - left - right, 50), max(self.height - top - bottom - below, 50)
        place = {
            "x": max((1 - left) / inner_width, -2),
            "y": max(-bottom / inner_height, -2),
            "xanchor": "left",
            "yanchor": "top",
        }
        ground = self.colour("ground", 1 if self.standalone else 0)
        return {
            "font": {"family": FONT, "size": self.font_size, "color": self.colour("muted")},
            "paper_bgcolor": ground,
            "plot_bgcolor": ground,
            "margin": {"t": top, "r": right, "b": bottom + below, "l": left, "autoexpand": False},
            "showlegend": bool(legend),
            "legend": {
                **place,
                **{"orientation": "h", "entrywidth": entry, "traceorder": "normal", "maxheight": max(tallest, 30)},
                "font": {"color": self.colour("ink"), "size": self._legend_type},
                "title": {"text": "<br>".join(notes), "side": "top", "font": {"size": self._legend_type}},
                "itemclick": False,
                "itemdoubleclick": False,
            },
            # On a phone, dragging the chart would stop the page from scrolling.
            "dragmode": False,
            "hoverlabel": {
                "bgcolor": self.colour("ground"),
                "bordercolor": self.colour("muted", 0.4),
                "font": {"family": FONT, "size": self.font_size, "color": self.colour("ink")},
            },
            **more,
        }


def as_figure(chart: Chart) -> Figure:
    from plotly.graph_objects import Figure

    return Figure(chart).update_layout(template="none")


def spread(positions: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Move labels as little as possible so that they lie `gap` apart, in order, between `low` and `high`."""
    order = sorted(range(len(positions)), key=positions.__getitem__)
    groups: list[list[float]] = []
    for rank, index in enumerate(order):
        groups.append([positions[index] - rank * gap])
        while len(groups) > 1 and sum(groups[-2]) / len(groups[-2]) > sum(groups[-1]) / len(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    starts = [sum(group) / len(group) for group in groups for _ in group]
    placed = [0.0] * len(positions)
    for rank, index in enumerate(order):
        placed[index] = min(max(starts[rank], low), high - (len(order) - 1) * gap) + rank * gap
    return placed
