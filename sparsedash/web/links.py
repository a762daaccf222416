"""The state of a page as a query string. Reading one never fails: bad values are corrected, with a note."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from sparsedash.bounds.bayes_limit import BAYES_LIMIT
from sparsedash.params import Choices, Number, Parameter, Values, quote, spell, split
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import Explore
from sparsedash.web.display import display_parameters

VERSION = "2"
"""Links leave out rarely used settings at their defaults, so those defaults are part of this format."""
_ALWAYS = {"sparse": ("N", "M", "L", "snr", "b", "seed"), "compressible": ("model", "target", "snr", "seed")}
_MOST_NOTES = 6
CEILINGS = {"M": "N", "L": "M"}
"""On the page, these settings may not exceed another."""


def _corrected(parameter: Parameter, raw: str) -> tuple[Any, str | None]:
    """The nearest valid value, or None for the default, and why it differs from `raw`."""
    if isinstance(parameter, Choices):
        items = split(raw)
        known = [item for item in items if item.lower() in map(str.lower, parameter.options)]
        if known and len(known) < len(items):
            unknown = next(item for item in items if item not in known)
            return parameter.parse(known), f"{parameter.name} has no {quote(unknown)}"
    try:
        if not isinstance(parameter, Number):
            return parameter.parse(raw), None
        number, (low, high) = parameter.number(raw), parameter.page_limits or parameter.limits
    except ValueError as error:
        return None, str(error)
    value = parameter.parse(min(max(round(number) if parameter.whole else number, low), high))
    if value == number:
        return value, None
    kind = "a whole number " if parameter.whole else ""
    typed = quote(raw).strip("'")
    return value, f"{parameter.name} must be {kind}from {spell(low)} to {spell(high)}, not {typed}"


def _stop(exhibit: Exhibit, name: str, raw: str) -> tuple[Any, str | None]:
    """A study's figure has only its sliders' stops, live as when it is published. Its author's limits are not ours."""
    stops = {"none" if stop is None else spell(stop): stop for stop in exhibit.sliders.get(name, ())}
    return (stops[raw], None) if raw in stops else (None, f"{name} has no stop at {quote(raw)}")


def read_link(query: str, exhibit: Exhibit) -> tuple[dict[str, Any], list[str]]:
    display = display_parameters(exhibit)
    known = exhibit.parameters() | display
    given: dict[str, Any] = {}
    faults: dict[str, str] = {}
    notes = []
    typed = dict(parse_qsl(query.removeprefix("?")))
    for name, raw in typed.items():
        if name == "v":
            if raw not in ("1", VERSION):
                notes.append(f"This link has format {quote(raw)}, and was read as format {VERSION}.")
        elif name not in known:
            notes.append(f"There is no setting {quote(name)}; it was ignored.")
        else:
            is_stopped = exhibit.study and name not in display
            value, fault = _stop(exhibit, name, raw) if is_stopped else _corrected(known[name], raw)
            if value is not None:
                given[name] = value
            if fault:
                faults[name] = fault

    settings = exhibit.complete({name: value for name, value in given.items() if name not in display})
    if typed.get("v") == "1" and isinstance(exhibit, Explore) and not given.keys() & {"methods", "claim"}:
        # In that format, the methods that a link left out did not include the limit.
        settings["methods"] = tuple(key for key in settings["methods"] if key != BAYES_LIMIT.key)
    settings |= {name: given.get(name, parameter.default) for name, parameter in display.items()}
    for name, value in given.items():
        # A claim lapses by design when a slider moves.
        if settings[name] != value and name != "claim":
            faults[name] = f"{name} = {spell(value)} does not apply here"
    for size, ceiling in CEILINGS.items():
        if "model" in settings and not exhibit.study and settings[size] > settings[ceiling]:
            if size in given:
                faults[size] = f"{size} must not exceed {ceiling}"
            settings[size] = settings[ceiling]
    for name, fault in faults.items():
        used = "the default" if settings[name] is None else spell(settings[name])
        # A ratio to N can give a size below the end of its slider.
        if used != typed[name]:
            notes.append(f"{fault}; using {used}.")
    return settings, notes[:_MOST_NOTES]


def spelled(settings: Values) -> dict[str, str]:
    return {name: "" if value is None else spell(value) for name, value in settings.items()}


def write_link(settings: Values, exhibit: Exhibit) -> str:
    kept = {
        name: settings[name] for name in (_ALWAYS[settings["model"]] if isinstance(exhibit, Explore) else ())
    } | exhibit.changes(settings)
    kept |= {n: settings[n] for n, p in display_parameters(exhibit).items() if settings.get(n, p.default) != p.default}
    return "?" + urlencode({**spelled(kept), "v": VERSION}, safe=",:") if kept else ""
