"""How many trials a precision takes.

The number follows from a point's settings, before any trial is run. Nothing stops on what the trials show, so the
means are unbiased, the bands are those of a fixed sample, and no clock or number of workers can change a result.
"""

import math
from typing import Any

from sparsedash.bounds.donoho_tanner import threshold
from sparsedash.params import PRECISION, Values, spell

USUAL_DB = 0.5
"""The page's default. The counts below are for this precision, and grow with the inverse square of any other."""
_ENTRIES = 1000
"""Real numbers to average the error over. Gaussian errors would give ±0.38 dB, and missed entries add to that."""
_FEWEST, _MOST = 10, 5000
"""Fewer trials estimate their own variance too poorly, and the page allows no more."""
_ALWAYS_AFFORDED, _MOST_AFFORDED, _BUDGET = 100, 2000, 5e6
"""Beyond `_ALWAYS_AFFORDED`, trials are added only while trials × N × M × T stays within the budget."""
_FAILURES_ABOVE_DB = 20
"""Above this SNR, one failure costs as much as hundreds of other trials."""
_MARGIN_COMPLEX, _MARGIN_REAL = 0.8, 1.1
"""This far under the ℓ1 threshold in √L, OMP fails in about one trial in a thousand, and message passing in fewer."""
_BEYOND = 1.5
"""At this many times the threshold, even message passing fails too often for its failures to be rare."""


def _for_averaging(point: Values) -> float:
    """Snapshots do not count: they share a support, and the band must still allow for an entry that is missed."""
    return float(_ENTRIES / (point["L"] * (2 if point["field"] == "complex" else 1)))


def _afforded(point: Values) -> float:
    return float(min(max(_BUDGET / (point["N"] * point["M"] * point["T"]), _ALWAYS_AFFORDED), _MOST_AFFORDED))


def _risks_failures(point: Values) -> bool:
    """Whether a few failed recoveries may carry the mean: at a high SNR, near the Donoho-Tanner threshold."""
    if point["snr"] <= _FAILURES_ABOVE_DB:
        return False
    M, L, is_complex = point["M"], point["L"], point["field"] == "complex"
    most = M * threshold(min(M / point["N"], 1), is_complex)
    return bool(_BEYOND * most >= L and most**0.5 - L**0.5 < (_MARGIN_COMPLEX if is_complex else _MARGIN_REAL))


def _count(usual: float, point: Values) -> int:
    wanted = min(usual, _afforded(point)) * (USUAL_DB / point[PRECISION.name]) ** 2
    return int(max(min(math.ceil(round(wanted, 6)), _MOST), _FEWEST, point["matrices"]))


def with_trials(point: Values) -> dict[str, Any]:
    """The point with `trials` set from its precision, if it has one."""
    if not point.get(PRECISION.name):
        return dict(point)
    return {**point, "trials": _count(math.inf if _risks_failures(point) else _for_averaging(point), point)}


def chain_trials(point: Values) -> int:
    """For the Bayes limit and its check. Chains are too costly for the trials that are added to catch failures."""
    return _count(_for_averaging(point), point) if point.get(PRECISION.name) else int(point["trials"])


def reason(points: list[Values]) -> str:
    """A sentence on why these points have the trials that they do. It is empty if the number was given."""
    if not (points := [point for point in points if point.get(PRECISION.name)]):
        return ""
    aim = f"The trials follow from the settings, aiming at ±{spell(points[0][PRECISION.name])} dB"
    if any(map(_risks_failures, points)):
        return f"{aim}, with more where rare failures may carry the mean; bands can still be wider there."
    if any(_for_averaging(point) > _afforded(point) for point in points):
        return f"{aim}, but capped at this size, so bands can be wider."
    return f"{aim}."
