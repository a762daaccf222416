"""The state of a page as a query string. Reading one never fails: bad values are corrected, with a note."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from sparsedash.bounds.bayes_limit import BAYES_LIMIT
from sparsedash.experiment.precision import USUAL_DB, with_trials
from sparsedash.params import PRECISION, Choices, Number, Parameter, Values, quote, spell, split
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.explore import Explore
from sparsedash.web.display import display_parameters

VERSION = "3"
"""Links leave out rarely used settings at their defaults, so those defaults are part of this format."""
_FIXED_TRIALS = ("1", "2")
"""In these formats, a link that names no trials has the usual number of them, and not a precision."""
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


def _has_precision(exhibit: Exhibit, settings: Values) -> bool:
    """Whether the page sets the trials by a precision, unless it is given a number. A claim brings its own."""
    if not isinstance(exhibit, Explore) or settings["model"] != "sparse" or settings["claim"]:
        return False
    return "trials" not in (settings["sweep"], settings["across"])


def read_link(query: str, exhibit: Exhibit) -> tuple[dict[str, Any], list[str]]:
    display = display_parameters(exhibit)
    known = exhibit.parameters() | display
    given: dict[str, Any] = {}
    faults: dict[str, str] = {}
    notes = []
    typed = dict(parse_qsl(query.removeprefix("?")))
    for name, raw in typed.items():
        if name == "v":
            if raw not in (*_FIXED_TRIALS, VERSION):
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

    if PRECISION.name in given:
        # The page's state also holds the trials that the precision gave before this move.
        given.pop("trials", None)
    settings = exhibit.complete({name: value for name, value in given.items() if name not in display})
    if _has_precision(exhibit, settings) and not (
        given.keys() & {"trials", "claim"} or typed.get("v") in _FIXED_TRIALS
    ):
        settings[PRECISION.name] = settings[PRECISION.name] or USUAL_DB
    if typed.get("v") == "1" and isinstance(exhibit, Explore) and not given.keys() & {"methods", "claim"}:
        # In that format, the methods that a link left out did not include the limit.
        settings["methods"] = tuple(key for key in settings["methods"] if key != BAYES_LIMIT.key)
    settings |= {name: given.get(name, parameter.default) for name, parameter in display.items()}
    for name, value in given.items():
        # By design, a claim lapses when a slider moves, and a precision when the trials are swept.
        if settings[name] != value and name not in ("claim", PRECISION.name):
            faults[name] = f"{name} = {spell(value)} does not apply here"
    for size, ceiling in CEILINGS.items():
        if "model" in settings and not exhibit.study and settings[size] > settings[ceiling]:
            if size in given:
                faults[size] = f"{size} must not exceed {ceiling}"
            settings[size] = settings[ceiling]
    settings = with_trials(settings)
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
    if _has_precision(exhibit, settings):
        if settings[PRECISION.name] is None:
            kept["trials"] = settings["trials"]
        elif settings[PRECISION.name] == USUAL_DB:
            del kept[PRECISION.name]
    kept |= {n: settings[n] for n, p in display_parameters(exhibit).items() if settings.get(n, p.default) != p.default}
    return "?" + urlencode({**spelled(kept), "v": VERSION}, safe=",:") if kept else ""
