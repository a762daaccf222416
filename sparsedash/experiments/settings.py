"""Every setting of a sweep, and the one validator that links, flags and keywords all pass."""

import math
from typing import Any

from sparsedash import params
from sparsedash.bounds import BOUNDS
from sparsedash.method import Method, by_key
from sparsedash.params import Choice, Choices, Parameter, Values, quote
from sparsedash.solvers import SOLVERS

SWEEPABLE = (params.SNR, params.N, params.M, params.L, params.B)
SWEEP = Choice("sweep", "Against", "snr", "The setting on the x axis.", {p.name: p.label for p in SWEEPABLE})
SCALE = Choice(
    "scale",
    "Error scale",
    "total",
    "Applied to solvers and bounds alike, so gaps in dB do not change.",
    {"total": "Total", "entry": "Per entry (÷ N)", "normalised": "Normalised (÷ L)"},
)
THESIS_SIZES = ((10, 5, 1), (50, 25, 2), (100, 50, 5), (200, 100, 10), (500, 250, 25), (1000, 500, 50))
DEFAULT_METHODS = ("gamp", "sbl", "sbl-b", "bcrb", "mbcrb", "genie")


def methods() -> dict[str, Method]:
    return by_key([*SOLVERS.values(), *BOUNDS.values()])


def parameters() -> dict[str, Parameter]:
    """The shared settings, then those that methods declare for themselves."""
    known = methods()
    labels = {key: method.label for key, method in known.items()}
    listed = (
        *(params.N, params.M, params.L, params.SNR, params.B, params.SEED, params.TRIALS),
        Choices("methods", "Methods", DEFAULT_METHODS, "The solvers and bounds to show.", labels),
        *(SWEEP, SCALE, params.FIELD, params.MATRIX, params.CONDITION, params.SUPPORT),
        *(parameter for method in known.values() for parameter in method.reads),
    )
    return {parameter.name: parameter for parameter in listed}


def scaled(count: int, N: int, from_N: int) -> int:
    """M or L at another N, keeping its ratio to N. Halves round down, as in Table 4.1."""
    return max(1, math.ceil(count * N / from_N - 0.5))


def with_defaults(given: Values) -> dict[str, Any]:
    """Fill in what is missing. M and L default to N/2 and N/20, as far as L ≤ M allows."""
    settings = {name: parameter.default for name, parameter in parameters().items()} | dict(given)
    usual_M, usual_L = (scaled(p.default, settings["N"], params.N.default) for p in (params.M, params.L))
    settings["M"] = given.get("M", max(usual_M, given.get("L", 1)))
    settings["L"] = given.get("L", min(usual_L, settings["M"]))
    return settings


def parse_values(raw: Values, known: dict[str, Parameter]) -> dict[str, Any]:
    """Parse each value by its parameter. None stands for the default."""
    for name in raw:
        if name not in known:
            raise ValueError(f"unknown setting {quote(name)}; expected one of {', '.join(known)}")
    return {name: known[name].parse(value) for name, value in raw.items() if value is not None}


def resolve(raw: Values) -> dict[str, Any]:
    """Complete, valid settings for one point, or a ValueError that names the cause."""
    return check_sizes(with_defaults(parse_values(raw, parameters())))


def check_sizes(settings: dict[str, Any]) -> dict[str, Any]:
    for size in ("N", "M"):
        if settings["L"] > settings[size]:
            raise ValueError(f"L must not exceed {size}, but L = {settings['L']} and {size} = {settings[size]}")
    return settings
