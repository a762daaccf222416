"""From an address to a page."""

from typing import Any

from dash import html

from sparsedash.web.controls import data
from sparsedash.web.links import spelled
from sparsedash.web.live import Place
from sparsedash.web.pages import data as data_page
from sparsedash.web.pages import explore, figures, lessons, method
from sparsedash.web.panels import route
from sparsedash.web.places import exhibit_at
from sparsedash.web.screen import open_screen
from sparsedash.web.shell import PAGES

_SECTIONS: dict[str, Any] = {"figures": figures, "lessons": lessons, "method": method}


def title_of(path: str) -> str | None:
    """None if there is no such page."""
    if path in PAGES:
        return f"{PAGES[path]} · sparsedash" if path else "sparsedash"
    if path in data_page.SOURCES:
        return "Your data · sparsedash"
    exhibit = exhibit_at(path)
    return f"{exhibit.label}: {exhibit.title} · sparsedash" if exhibit else None


def _message(text: str) -> tuple[Any, dict[str, Any]]:
    return html.Div([html.H1(text), route("Go to Explore", "")], className="document"), {"title": "sparsedash"}


def open_page(body: Any) -> tuple[Any, dict[str, Any]]:
    """The page's layout, and what the browser needs to bring it to life."""
    try:
        place = Place.model_validate(body)
    except ValueError:
        return _message("This address is too long or malformed.")
    opened = {**place.model_dump(), "title": title_of(place.path)}
    if place.path in _SECTIONS and place.path != "method":
        return _SECTIONS[place.path].index(), opened
    if (exhibit := exhibit_at(place.path)) is None:
        return (
            (data_page.nothing_uploaded(), opened)
            if place.path == "data/upload"
            else _message("There is no such page.")
        )
    screen = open_screen(exhibit, place.query)
    if place.path in data_page.SOURCES:
        layout = data_page.layout(screen, place.path)
    else:
        layout = _SECTIONS.get(place.path.partition("/")[0], explore).layout(screen)
    opened["panels"] = screen.panels
    # A key of its own makes React build each page afresh, and not reuse the last one's elements.
    return html.Div(layout, key=str(place.sent), **data(opened=place.sent)), opened | {"state": spelled(screen.state)}
