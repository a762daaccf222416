"""A `figure` block that names one of our views as its `kind`. On the dashboard, all of its settings are free."""

import inspect
from dataclasses import replace
from itertools import product
from typing import Any

from sparsedash.params import quote
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import Explore
from sparsedash.study.files import keys
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.kinds import KINDS, option_readers
from sparsedash.study.files.mistakes import first_named, unknown
from sparsedash.study.files.sliders import sliders_of, stops_of

KEYS = ("id", "label", "title", "caption", "kind", "options", "stated", "assumed", "assumptions", "sliders", "explore")
_ONLY_OF_FIGURES = ("controls", "shortcuts", "links")


def _options(fence: Fence, exhibit: Exhibit) -> dict[str, Any]:
    _, *taken = inspect.signature(exhibit.kind).parameters.values()
    names = [each.name for each in taken if each.kind is not each.VAR_KEYWORD]
    given, options = keys.table(fence, "options"), dict[str, Any]()
    readers = option_readers(exhibit.parameters(), exhibit.base({}).get("sweep"))
    for name, value in given.items():
        if name not in names:
            cause = unknown("option", name, names) if names else "this kind of figure takes no options"
            raise fence.error(cause, "options", name)
        if not isinstance(value, list if name in readers else str):
            raise fence.error(f"{name} must be {'a list' if name in readers else 'text'}", "options", name)
        try:
            options[name] = tuple(map(readers[name], value)) if name in readers else value
        except KeyError as error:
            raise fence.error(f"an item of {name} needs the key {error}", "options", name) from None
        except (ValueError, TypeError, AttributeError) as error:
            raise fence.error(f"cannot read an item of {name}: {error}", "options", name) from None
    for each in taken:
        if each.name in names and each.default is each.empty and not options.get(each.name):
            raise fence.error(f"this kind of figure needs the option {quote(each.name)}", "kind")
    return options


def _sliders(fence: Fence, exhibit: Exhibit) -> dict[str, tuple[Any, ...]]:
    known, own = exhibit.parameters(), exhibit.complete({})
    for name in keys.table(fence, "sliders"):
        if name not in known:
            raise fence.error(unknown("slider", name, known), "sliders", name)
    start = {name: value for name, value in own.items() if value is not None}
    stops = {name: stops_of(slider) for name, slider in sliders_of(fence, start, known).items()}
    with keys.blaming(fence, "sliders"):
        for values in product(*stops.values()):
            exhibit.resolve(dict(zip(stops, values, strict=True)))
    return stops


def _check(fence: Fence, exhibit: Exhibit) -> None:
    """Its settings may each be valid, and yet not go together."""
    try:
        exhibit.resolve(exhibit.base({}))
    except ValueError as error:
        name = first_named(error, exhibit.base({}))
        raise fence.error(error, "stated" if name in exhibit.stated else "assumed", name) from None


def exhibit_of(fence: Fence, label: str) -> Exhibit:
    """From the KEYS, which figures and lessons share."""
    if (name := fence.text("kind")) not in KINDS:
        raise fence.error(unknown("kind", name, KINDS), "kind")
    known = KINDS[name].parameters()
    exhibit = Exhibit(
        keys.id_of(fence),
        fence.text("label", label),
        keys.words(fence, "title"),
        KINDS[name],
        keys.words(fence, "caption"),
        stated=keys.settings(fence, "stated", known),
        assumed=keys.settings(fence, "assumed", known),
        assumptions=keys.texts(fence, "assumptions"),
        explore=keys.settings(fence, "explore", Explore().parameters()) if "explore" in fence.values else None,
    )
    _check(fence, exhibit)
    return replace(exhibit, options=_options(fence, exhibit), sliders=_sliders(fence, exhibit))


def viewed_figure(fence: Fence) -> Exhibit:
    fence.allow_only((*KEYS, *_ONLY_OF_FIGURES))
    exhibit, controls = exhibit_of(fence, f"Figure {fence.number}"), keys.texts(fence, "controls")
    if strange := next((name for name in controls if name not in exhibit.parameters()), None):
        raise fence.error(unknown("setting", strange, exhibit.parameters()), "controls", strange)
    # What a click on a diagram opens is listed too, for the keyboard.
    clicked = {block.name: block.address for block in exhibit.options.get("blocks", ()) if block.address}
    links = clicked | keys.labelled(fence, "links")
    return replace(exhibit, controls=controls, shortcuts=keys.labelled(fence, "shortcuts"), links=links)
