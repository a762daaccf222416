"""An exhibit opened from an address: its view, its canonical link, and what was corrected on the way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from sparsedash.params import Values
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import Explore
from sparsedash.study.views.base import View
from sparsedash.web.links import read_link, write_link

Lookup = Callable[[str], Exhibit | None]
"""The exhibit at a path from the site's root."""


@dataclass(frozen=True)
class Screen:
    exhibit: Exhibit
    view: View
    state: Values
    """The view's settings, and those of the display."""
    link: str
    notes: list[str]

    @property
    def panels(self) -> str:
        """When this changes, the page must be laid out again. Explore has a place for all of its own."""
        return "" if isinstance(self.exhibit, Explore) else " ".join(self.view.panel_names)


@lru_cache(maxsize=64)
def open_screen(exhibit: Exhibit, query: str) -> Screen:
    settings, notes = read_link(query, exhibit)
    return Screen(
        exhibit,
        exhibit.open({name: settings[name] for name in exhibit.parameters()}),
        settings,
        write_link(settings, exhibit),
        notes,
    )
