"""From an address to a page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from dash import html
from dash.development.base_component import Component

from sparsedash.study.library import Library
from sparsedash.web.controls import data
from sparsedash.web.display import may_be_framed
from sparsedash.web.links import spelled
from sparsedash.web.pages import data as data_page
from sparsedash.web.pages import explore, figures, lessons, method
from sparsedash.web.panels import route
from sparsedash.web.places import Place, exhibit_at
from sparsedash.web.screen import Screen, open_screen
from sparsedash.web.shell import MENU, tab_title


@dataclass(frozen=True)
class Page:
    name: str
    live: Callable[[Screen], Component] | None = None
    """Its layout around the exhibit at its address."""
    static: Callable[[], Component] | None = None
    """Its layout when there is no exhibit."""


@lru_cache(maxsize=8)
def _pages(library: Library) -> dict[str, Page]:
    figure, lesson, topics = (partial(page.layout, library) for page in (figures, lessons, method))
    return {
        "": Page("", partial(explore.layout, library)),
        "figures": Page(MENU["figures"], static=partial(figures.index, library)),
        "lessons": Page(MENU["lessons"], static=partial(lessons.index, library)),
        "method": Page(MENU["method"], topics, topics),
        **{f"figures/{key}": Page(exhibit.name_at({}), figure) for key, exhibit in library.exhibits.items()},
        **{f"lessons/{each.id}": Page(each.name_at({}), lesson) for each in library.lessons},
        **{
            path: Page(MENU["data"], partial(data_page.layout, path=path), data_page.nothing_uploaded)
            for path in data_page.SOURCES
        },
    }


def title_of(library: Library, path: str) -> str | None:
    """None if there is no such page."""
    return tab_title(page.name) if (page := _pages(library).get(path)) else None


def _message(text: str) -> tuple[Component, dict[str, Any]]:
    return html.Div([html.H1(text), route("Go to Explore", "")], className="document"), {"title": "sparsedash"}


def open_page(library: Library, body: Any) -> tuple[Component, dict[str, Any]]:
    """The page's layout, and what the browser needs to bring it to life."""
    try:
        place = Place.model_validate(body)
    except ValueError:
        return _message("This address is too long or malformed.")
    page = _pages(library).get(place.path)
    opened = place.model_dump() | {"title": title_of(library, place.path), "embeddable": may_be_framed(place.path)}
    if page and page.live and (exhibit := exhibit_at(library, place.path)):
        screen = open_screen(exhibit, place.query)
        # A key of its own makes React build each page afresh, and not reuse the last one's elements.
        layout = html.Div(page.live(screen), key=str(place.sent), **data(opened=place.sent))
        return layout, opened | {"panels": screen.panels, "state": spelled(screen.state)}
    if page and page.static:
        return page.static(), opened
    return _message("There is no such page.")
