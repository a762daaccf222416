"""The looks in which each state is drawn. Sizes are near the least that a page gives, as a chart stretches well."""

from dataclasses import replace

from sparsedash.charts.theme import Look
from sparsedash.study.views.base import Canvas, View

Size = tuple[float, float]

_LAYOUTS: dict[str, tuple[Look, Size, Size]] = {  # The look, and the sizes of the main chart and of each lower one.
    "desktop": (Look(), (700, 400), (380, 200)),
    "phone": (Look(compact=True), (330, 350), (320, 200)),
    "presenter": (Look(presenting=True), (960, 500), (480, 260)),
}


def canvases(view: View) -> dict[str, Canvas]:
    """By the names that `published-source.js` asks for, such as "phone-dark"."""
    return {
        f"{layout}-{theme}": Canvas(
            replace(look, dark=theme == "dark"),
            {name: main if name == view.panel_names[0] else lower for name in view.charts},
        )
        for layout, (look, main, lower) in _LAYOUTS.items()
        for theme in ("light", "dark")
    }
