"""An exhibit opened from an address: its view, its canonical link, and what was corrected on the way."""

from dataclasses import dataclass
from functools import lru_cache

from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.catalogue.explore import EXPLORE
from sparsedash.catalogue.index import EXHIBITS
from sparsedash.views.base import View
from sparsedash.web.links import read_link, write_link


@dataclass(frozen=True)
class Screen:
    exhibit: Exhibit
    view: View
    link: str
    notes: list[str]


def exhibit_at(path: str) -> Exhibit | None:
    if path == "method":
        return EXHIBITS["thesis-3.1"]
    return EXHIBITS.get(path.removeprefix("figures/")) if path.startswith("figures/") else None if path else EXPLORE


@lru_cache(maxsize=64)
def open_screen(exhibit: Exhibit, query: str) -> Screen:
    settings, notes = read_link(query, exhibit)
    return Screen(exhibit, exhibit.open(settings), write_link(settings, exhibit), notes)
