"""Pooling trials into a value with a 95% interval.

Trials take their matrices in turn. With several, the matrices are the independent units, so an interval covers the
draw of A too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrik, betaincinv, gammaincinv, ndtri, stdtrit

from sparsedash.linalg.arrays import Array

TAIL = 0.025
_Z = float(ndtri(1 - TAIL))


class Interval(NamedTuple):
    """The ends are None where the trials are too few for them."""

    value: float
    low: float | None = None
    high: float | None = None


def per_matrix(values: Array, matrices: int) -> Array:
    """The independent units: the trials themselves on one matrix, and otherwise each matrix's mean."""
    if matrices == 1:
        return values
    groups = np.arange(len(values)) % matrices
    return np.bincount(groups, values) / np.bincount(groups)


def _student(units: int) -> float:
    return float(stdtrit(units - 1, 1 - TAIL))


def _moments(units: Array) -> tuple[float, float]:
    """The mean, and its variance."""
    mean = float(units.sum()) / len(units)
    deviation = units - mean
    return mean, float(deviation @ deviation) / (len(units) * max(len(units) - 1, 1))


def mean(values: Array, matrices: int = 1) -> Interval:
    """Student's t, for values of either sign."""
    units = per_matrix(values, matrices)
    centre, variance = _moments(units)
    if len(units) < 2:
        return Interval(centre)
    reach = _student(len(units)) * math.sqrt(variance)
    return Interval(centre, centre - reach, centre + reach)


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    shape = mean / variance * mean if variance else math.inf
    return mean * float(gammaincinv(shape, level)) / shape if shape < 1e15 else mean


def sampled(value: float, standard_error: float) -> Interval:
    """For a positive Monte Carlo mean."""
    return Interval(value, *(_gamma_quantile(value, standard_error**2, level) for level in (TAIL, 1 - TAIL)))


def positive_mean(values: Array, matrices: int = 1) -> Interval:
    """The gamma interval of Fay and Feuer (1997), for a mean that a few large values may carry.

    Its upper end counts one more value as large as the largest. Both ends widen by Student's factor.
    """
    units = per_matrix(values, matrices)
    if len(units) < 2 or not 0 < (largest := float(units.max())) < math.inf:
        centre = float(units.mean())
        return Interval(centre, centre, centre) if len(units) > 1 else Interval(centre)
    centre, variance = _moments(units / largest)
    extra, widening = (1 - centre) / len(units), _student(len(units)) / _Z
    ends = _gamma_quantile(centre, variance, TAIL), _gamma_quantile(centre + extra, variance + extra**2, 1 - TAIL)
    return Interval(largest * centre, *(largest * centre * (end / centre) ** widening for end in ends))


def root_mean_square(values: Array, matrices: int = 1) -> Interval:
    """The root of `positive_mean` of the squares. A root keeps their order, and so the interval's coverage."""
    mean_square, *ends = positive_mean(values**2, matrices)
    return Interval(math.sqrt(mean_square), *(None if end is None else math.sqrt(end) for end in ends))


def total(parts: Sequence[Interval]) -> Interval:
    """The sum of independent parts. Their margins add in quadrature."""
    value = sum(part.value for part in parts)
    below = [part.value - part.low for part in parts if part.low is not None]
    above = [part.high - part.value for part in parts if part.high is not None]
    if len(below) < len(parts):
        return Interval(value)
    return Interval(value, max(value - math.hypot(*below), 0.0), value + math.hypot(*above))


def unseen(chance: float, cost: float, trials: int) -> Interval:
    """What an event may add to a mean though no trial showed it. By the rule of three, its chance is under 3/trials."""
    return Interval(0, 0, cost * min(chance, 3 / trials))


def _effective_trials(values: Array, matrices: int) -> float:
    """The effective number of independent trials (Korn and Graubard, 1998)."""
    if matrices == 1:
        return len(values)
    units = per_matrix(values, matrices)
    if len(units) < 2:
        return 0
    between, independent = _moments(units)[1], _moments(values)[1]
    design_effect = max(between / independent, 1) if independent else 1
    return len(values) / design_effect * (_student(len(values)) / _student(len(units))) ** 2


def share(values: Array, matrices: int = 1) -> Interval:
    """Clopper and Pearson's interval, for values from 0 to 1. It is exact for zeros and ones, and cautious between."""
    centre, count = float(per_matrix(values, matrices).mean()), _effective_trials(values, matrices)
    if not count:
        return Interval(centre)
    hits, misses = centre * count, (1 - centre) * count
    low = float(betaincinv(hits, misses + 1, TAIL)) if hits else 0.0
    return Interval(centre, low, float(betaincinv(hits + 1, misses, 1 - TAIL)) if misses else 1.0)


def median(values: Array, matrices: int = 1) -> Interval:
    """Between two order statistics. It holds for any distribution, and needs six trials."""
    ordered, size = np.sort(values), len(values)
    centre = float(ordered[(size - 1) // 2] + ordered[size // 2]) / 2
    count = math.floor(_effective_trials((values <= centre).astype(float), matrices))
    if 0.5**count > TAIL:
        return Interval(centre)
    # The most trials that may lie outside each end.
    outside = math.floor(bdtrik(TAIL, count, 0.5)) * size // count
    return Interval(centre, float(ordered[outside]), float(ordered[size - 1 - outside]))


def batch_mean(values: Array, matrices: int = 1) -> Interval:
    """For a time, which the trials of a batch share: the batches are the units, weighted by their sizes.

    Student's t says next to nothing from two or three of them, so the interval ends at the fastest and the slowest.
    """
    times, sizes = np.unique(values, return_counts=True)
    centre, batches = float(values.mean()), len(times)
    if batches < 2:
        return Interval(centre)
    variance = float(np.sum((sizes * (times - centre)) ** 2)) / len(values) ** 2 * batches / (batches - 1)
    reach = _student(batches) * math.sqrt(variance)
    return Interval(centre, max(centre - reach, float(times[0])), min(centre + reach, float(times[-1])))
