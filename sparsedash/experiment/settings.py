"""Every setting of a sweep, and the one validator that links, flags and keywords all pass."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound
from sparsedash.bounds.bayes_limit import BAYES_LIMIT
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.models import MODELS
from sparsedash.experiment.precision import with_trials
from sparsedash.method import Method
from sparsedash.model.priors import PRIORS
from sparsedash.params import Choice, Choices, Number, OptionalChoice, Parameter, Values, parse_values, spell
from sparsedash.registry import by_key
from sparsedash.solvers import SOLVERS

MODEL = Choice("model", "Signal", "sparse", "How x is drawn.", {key: model.label for key, model in MODELS.items()})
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
    """The shared settings, then those that priors and methods declare for themselves."""
    return dict(_parameters(*SOLVERS.values(), *BOUNDS.values(), *PRIORS, *METRICS.values()))


@lru_cache(maxsize=1)
def _parameters(*registered: object) -> dict[str, Parameter]:
    """`registered` is only the cache key, so that the table is rebuilt when a method or prior is added."""
    known = methods()
    labels, metrics = ({key: record.label for key, record in records.items()} for records in (known, METRICS))
    plain = (
        *(MODEL, params.N, params.M, params.L, params.SNR, params.B, params.SEED, params.TRIALS),
        Choices("methods", "Methods", DEFAULT_METHODS, "The solvers and bounds to show.", labels),
        Choice("metric", "Show", "mse", "What the main chart shows.", metrics),
        *(SCALE, params.FIELD, params.MATRIX, params.CONDITION, params.MATRICES, params.T, params.NOISE_ERROR),
        *RATIOS.values(),
        *(parameter for model in MODELS.values() for parameter in model.own()),
        *(parameter for method in known.values() for parameter in method.reads),
    )
    unswept = (*RATIOS.values(), params.PRECISION)
    numeric = {p.name: p.label for p in (params.SNR, *plain) if isinstance(p, Number) and p not in unswept}
    axes = (
        Choice("sweep", "Against", "snr", "The setting on the x axis.", numeric),
        OptionalChoice(
            "across",
            "Across",
            None,
            "A second setting, with a curve for each of a few values.",
            {"none": "Nothing else", **numeric},
        ),
    )
    return {parameter.name: parameter for parameter in (*plain, *axes)}


def numeric_settings() -> dict[str, Number]:
    """The settings that can be swept."""
    known, sweep = parameters(), parameters()["sweep"]
    assert isinstance(sweep, Choice)
    return {name: parameter for name in sweep.options if isinstance(parameter := known[name], Number)}


def scaled(count: float, N: int, from_N: int) -> int:
    """M or L at another N, keeping its ratio to N. Halves round down, as in Table 4.1."""
    # A ratio in decimals misses an exact half by a little.
    return max(1, math.ceil(round(count * N / from_N, 6) - 0.5))


def sizes_at(N: int, settings: Values) -> dict[str, int]:
    """M and L at another N. Each keeps the ratio that is given for it, or else the one that it has."""
    M, L = (scaled(settings[ratio.name] or settings[size] / settings["N"], N, 1) for size, ratio in RATIOS.items())
    return {"M": M, "L": min(L, M)}


def _implied_models(given: Values) -> Iterator[str]:
    """From the strongest hint to the weakest. Most bounds hold in one model only, while a solver runs on either."""
    named = [methods()[key] for key in given.get("methods", ())]
    chosen = [method for method in named if not method.also_in]
    changed = {
        name for name, parameter in parameters().items() if given.get(name, parameter.default) != parameter.default
    }
    yield from (method.model for method in chosen if isinstance(method, Bound))
    if changed & {parameter.name for parameter in MODELS["compressible"].own()}:
        yield "compressible"
    if given.keys() & {"L", "L_per_N", "amplitudes"} or any(method.model == "sparse" for method in chosen):
        yield "sparse"
    yield from (method.model for method in (*chosen, *named))
    if changed & {parameter.name for parameter in MODELS["sparse"].own()} or "T" not in changed:
        yield "sparse"
    yield "compressible"


def _mode(given: Values) -> dict[str, str]:
    """The model and the target. Where they are not given, the methods or other settings imply them."""
    targets = [BOUNDS[key].target for key in given.get("methods", ()) if key in BOUNDS]
    return {
        "model": given.get("model") or next(_implied_models(given)),
        "target": given.get("target", next(iter(targets), params.TARGET.default)),
    }


def _has_effect(name: str, settings: Values) -> bool:
    condition = parameters()[name].only_with
    return condition is None or settings[condition[0]] == condition[1]


def with_defaults(given: Values) -> dict[str, Any]:
    """Fill in what is missing, and reset what the model has no use for. M and L keep their usual ratios to N."""
    mode = _mode(given)
    model = MODELS[mode["model"]]
    usual = {name: parameter.default for name, parameter in parameters().items()} | dict(model.defaults(mode))
    foreign = {p.name for other in MODELS.values() if other is not model for p in other.own()}
    foreign |= {ratio.name for size, ratio in RATIOS.items() if size in foreign}
    kept = {name: value for name, value in {**given, **mode}.items() if name not in foreign}
    settings = usual | kept
    kept |= {size: scaled(kept[p.name], settings["N"], 1) for size, p in RATIOS.items() if kept.get(p.name)}
    usual_M, usual_L = (scaled(usual[size], settings["N"], usual["N"]) for size in "ML")
    settings["M"] = kept.get("M", max(usual_M, kept.get("L", 1)))
    settings["L"] = usual["L"] if "L" in foreign else kept.get("L", min(usual_L, settings["M"]))
    if settings[RATIOS["L"].name]:
        settings["L"] = min(settings["L"], settings["M"])
    if settings["sweep"] in foreign or not _has_effect(settings["sweep"], settings):
        settings["sweep"] = usual["sweep"]
    if (across := settings["across"]) and (
        across in (*foreign, settings["sweep"]) or not _has_effect(across, settings)
    ):
        settings["across"] = None
    if METRICS[settings["metric"]].needs_support and mode["model"] != "sparse":
        settings["metric"] = usual["metric"]
    if "trials" in (settings["sweep"], settings["across"]):
        settings[params.PRECISION.name] = None
    own_methods = tuple(key for key in settings["methods"] if key in SOLVERS or mode["model"] in BOUNDS[key].models)
    return with_trials(settings | {"methods": own_methods or usual["methods"]})


def unusual(settings: Values, complete: Callable[[Values], Values] = with_defaults) -> dict[str, Any]:
    """The fewest settings that `complete` turns back into these. The sizes go together."""
    plain = complete({})
    mode = {name: settings[name] for name in ("model", "target") if name in settings}
    mode = {} if all(plain[name] == value for name, value in mode.items()) else mode
    usual = complete(mode)
    names = {name for name in usual if settings[name] != usual[name]} | set(mode)
    if settings.get(params.PRECISION.name):
        names.discard("trials")
    if names & set("NML"):
        names |= set("NML" if settings.get("model") == "sparse" else "NM")
    if "model" in settings and complete({name: settings[name] for name in names})["model"] != settings["model"]:
        names.add("model")
    return {name: settings[name] for name in usual if name in names}


def resolve(raw: Values) -> dict[str, Any]:
    """Complete, valid settings for one point, or a ValueError that names the cause."""
    given = parse_values(raw, parameters())
    return checked(with_defaults(given), given)


def checked(settings: dict[str, Any], given: Values) -> dict[str, Any]:
    """Raises a ValueError for settings that conflict. In a link they would be corrected instead."""
    for size, ratio in RATIOS.items():
        if settings[ratio.name] and given.get(size, settings[size]) != settings[size]:
            raise ValueError(f"{size} = {given[size]}, but {ratio.name} makes it {settings[size]}; give one of them")
    if (precision := params.PRECISION.name) in given and (
        given.get("trials", settings["trials"]) != settings["trials"] or "trials" in map(given.get, ("sweep", "across"))
    ):
        raise ValueError(f"{precision} sets the number of trials; give one of them")
    for axis in ("sweep", "across"):
        if (name := given.get(axis)) and not _has_effect(name, settings):
            needed = " = ".join(parameters()[name].only_with or ())
            raise ValueError(f"{name} has no effect unless {needed}, so it cannot be swept")
    if given.get("across") == settings["sweep"]:
        raise ValueError(f"across must be another setting than {settings['sweep']}, which is on the x axis")
    for name in parameters().keys() & given.keys():
        if settings[name] != given[name]:
            raise ValueError(f"{name} = {spell(given[name])} does not apply here, with the {settings['model']} model")
    for size in ("N", "M"):
        if settings["L"] > settings[size]:
            raise ValueError(f"L must not exceed {size}, but L = {settings['L']} and {size} = {settings[size]}")
    return settings


def with_limit(settings: Values) -> dict[str, Any]:
    """With the Bayes limit among the methods, as the first of the bounds."""
    solvers = [key for key in settings["methods"] if key in SOLVERS]
    return {**settings, "methods": tuple(dict.fromkeys([*solvers, BAYES_LIMIT.key, *settings["methods"]]))}
