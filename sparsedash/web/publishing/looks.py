"""The layouts in which each state is drawn. A page stretches the first that fits, since labels do not shrink well."""

from typing import NamedTuple

from sparsedash.charts.theme import Look
from sparsedash.study.views.base import Canvas, View


class Layout(NamedTuple):
    name: str
    main: tuple[int, int]
    lower: tuple[int, int]
    """The sizes of the main chart, and of each one under it."""
    compact: bool = False
    presenting: bool = False


LAYOUTS = (
    Layout("presenter", (880, 460), (420, 260), presenting=True),
    Layout("narrow-presenter", (620, 460), (420, 260), presenting=True),
    Layout("desktop", (640, 350), (330, 192)),
    Layout("phone", (340, 350), (326, 200), compact=True),
    Layout("narrow-phone", (310, 350), (310, 200), compact=True),
)


def canvases(view: View) -> dict[str, Canvas]:
    """By the names that `published-source.js` asks for, such as "phone-dark"."""
    return {
        f"{layout.name}-{theme}": Canvas(
            Look(dark=theme == "dark", compact=layout.compact, presenting=layout.presenting),
            {name: layout.main if name == view.charts[0] else layout.lower for name in view.charts},
        )
        for layout in LAYOUTS
        for theme in ("light", "dark")
    }
