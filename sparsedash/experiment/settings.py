"""Every setting of a sweep, and the one validator that links, flags and keywords all pass."""

import math
from collections.abc import Callable
from typing import Any

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound
from sparsedash.experiment.models import MODELS
from sparsedash.method import Method, by_key
from sparsedash.params import Choice, Choices, Number, Parameter, Values, quote, spell
from sparsedash.solvers import SOLVERS

SWEEPABLE = tuple(dict.fromkeys(parameter for model in MODELS.values() for parameter in model.sweepable))
MODEL = Choice("model", "Signal", "sparse", "How x is drawn.", {key: model.label for key, model in MODELS.items()})
SWEEP = Choice("sweep", "Against", "snr", "The setting on the x axis.", {p.name: p.label for p in SWEEPABLE})
SCALE = Choice(
    "scale",
    "Error scale",
    "total",
    "Normalised divides by the signal's expected energy. Solvers and bounds move alike, so gaps do not change.",
    {"total": "Total", "entry": "Per entry (÷ N)", "normalised": "Normalised"},
)
RATIOS = {
    size: Number(
        f"{size}_per_N",
        f"{size}/N",
        None,
        f"Gives {size} at every N, rounded. Against N, the curve keeps this ratio and not the rounded one.",
        (1e-4, 1),
    )
    for size in "ML"
}
THESIS_SIZES = ((10, 5, 1), (50, 25, 2), (100, 50, 5), (200, 100, 10), (500, 250, 25), (1000, 500, 50))
DEFAULT_METHODS = ("gamp", "sbl", "sbl-b", "bcrb", "mbcrb", "genie")


def methods() -> dict[str, Method]:
    return by_key([*SOLVERS.values(), *BOUNDS.values()])


def parameters() -> dict[str, Parameter]:
    """The shared settings, then those that methods declare for themselves."""
    known = methods()
    labels = {key: method.label for key, method in known.items()}
    listed = (
        *(MODEL, params.N, params.M, params.L, params.SNR, params.B, params.SEED, params.TRIALS),
        Choices("methods", "Methods", DEFAULT_METHODS, "The solvers and bounds to show.", labels),
        *(SWEEP, SCALE, params.FIELD, params.MATRIX, params.CONDITION, params.SUPPORT, *RATIOS.values()),
        *(parameter for model in MODELS.values() for parameter in model.own),
        *(parameter for method in known.values() for parameter in method.reads),
    )
    return {parameter.name: parameter for parameter in listed}


def scaled(count: float, N: int, from_N: int) -> int:
    """M or L at another N, keeping its ratio to N. Halves round down, as in Table 4.1."""
    # A ratio in decimals misses an exact half by a little.
    return max(1, math.ceil(round(count * N / from_N, 6) - 0.5))


def sizes_at(N: int, settings: Values) -> dict[str, int]:
    """M and L at another N. Each keeps the ratio that is given for it, or else the one that it has."""
    M, L = (scaled(settings[ratio.name] or settings[size] / settings["N"], N, 1) for size, ratio in RATIOS.items())
    return {"M": M, "L": min(L, M)}


def _mode(given: Values) -> dict[str, str]:
    """The model and the target. Where they are not given, the methods or other settings imply them."""
    chosen = [methods()[key] for key in given.get("methods", ())]
    implied = [method.model for method in chosen]
    implied += [key for key, model in MODELS.items() for p in model.own if given.get(p.name, p.default) != p.default]
    targets = [method.target for method in chosen if isinstance(method, Bound)]
    return {
        "model": given.get("model", next(iter(implied), MODEL.default)),
        "target": given.get("target", next(iter(targets), params.TARGET.default)),
    }


def with_defaults(given: Values) -> dict[str, Any]:
    """Fill in what is missing, and reset what the model has no use for. M and L keep their usual ratios to N."""
    mode = _mode(given)
    model = MODELS[mode["model"]]
    usual = {name: parameter.default for name, parameter in parameters().items()} | dict(model.defaults(mode))
    foreign = {p.name for other in MODELS.values() if other is not model for p in other.own}
    foreign |= {ratio.name for size, ratio in RATIOS.items() if size in foreign}
    kept = {name: value for name, value in {**given, **mode}.items() if name not in foreign}
    settings = usual | kept
    kept |= {size: scaled(kept[p.name], settings["N"], 1) for size, p in RATIOS.items() if kept.get(p.name)}
    usual_M, usual_L = (scaled(usual[size], settings["N"], usual["N"]) for size in "ML")
    settings["M"] = kept.get("M", max(usual_M, kept.get("L", 1)))
    settings["L"] = usual["L"] if "L" in foreign else kept.get("L", min(usual_L, settings["M"]))
    if settings[RATIOS["L"].name]:
        settings["L"] = min(settings["L"], settings["M"])
    if settings["sweep"] not in (parameter.name for parameter in model.sweepable):
        settings["sweep"] = SWEEP.default
    own_methods = tuple(key for key in settings["methods"] if methods()[key].model == mode["model"])
    return settings | {"methods": own_methods or usual["methods"]}


def unusual(settings: Values, complete: Callable[[Values], Values] = with_defaults) -> dict[str, Any]:
    """The fewest settings that `complete` turns back into these. The sizes go together."""
    plain = complete({})
    mode = {name: settings[name] for name in ("model", "target") if name in settings}
    mode = {} if all(plain[name] == value for name, value in mode.items()) else mode
    usual = complete(mode)
    names = {name for name in usual if settings[name] != usual[name]} | set(mode)
    if names & set("NML"):
        names |= set("NML" if settings.get("model") == "sparse" else "NM")
    return {name: settings[name] for name in usual if name in names}


def parse_values(raw: Values, known: dict[str, Parameter]) -> dict[str, Any]:
    """Parse each value by its parameter. None stands for the default."""
    for name in raw:
        if name not in known:
            raise ValueError(f"unknown setting {quote(name)}; expected one of {', '.join(known)}")
    return {name: known[name].parse(value) for name, value in raw.items() if value is not None}


def resolve(raw: Values) -> dict[str, Any]:
    """Complete, valid settings for one point, or a ValueError that names the cause."""
    given = parse_values(raw, parameters())
    return checked(with_defaults(given), given)


def checked(settings: dict[str, Any], given: Values) -> dict[str, Any]:
    """Refuses settings that clash, where a link would have them corrected."""
    for size, ratio in RATIOS.items():
        if settings[ratio.name] and given.get(size, settings[size]) != settings[size]:
            raise ValueError(f"{size} = {given[size]}, but {ratio.name} makes it {settings[size]}; give one of them")
    for name in parameters().keys() & given.keys():
        if settings[name] != given[name]:
            raise ValueError(f"{name} = {spell(given[name])} does not apply here, with the {settings['model']} model")
    for size in ("N", "M"):
        if settings["L"] > settings[size]:
            raise ValueError(f"L must not exceed {size}, but L = {settings['L']} and {size} = {settings[size]}")
    return settings
