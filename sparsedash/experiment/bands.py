"""The 95% interval of an MSE: what the trials show, and what they may have missed."""

import math
from typing import NamedTuple

import numpy as np

from sparsedash.experiment import statistics
from sparsedash.experiment.statistics import Interval
from sparsedash.experiment.task import Samples, count
from sparsedash.linalg.arrays import Array
from sparsedash.model.scenario import Scenario

_WIDENED = 10 ** (1 / 10)
"""If allowing for failures raises a band's upper end by this factor (1 dB), the page explains why."""
_FEW = 0.03
"""The page also explains a band whose mean comes mostly from this share of the trials."""


class Band(NamedTuple):
    interval: Interval
    allows_for_failures: bool = False
    """Whether it is wide because a few failures, seen or not, could dominate the mean."""


class Errors(NamedTuple):
    """Each trial's estimate of an MSE, and the chance of a failure that none of them shows."""

    trials: Array
    failure_chance: float = 0


def _own_error(values: Samples) -> Interval:
    """The sampling error of a bound. Every matrix uses the same draws, so more matrices do not reduce it."""
    size = count(values)
    return statistics.sampled(float(values["value"].sum()) / size, float(values["standard_error"].sum()) / size)


def _about_zero(interval: Interval) -> Interval:
    return Interval(0, *(None if end is None else end - interval.value for end in interval[1:]))


def of_bound(values: Samples) -> Interval:
    """An exact value on one matrix has no interval."""
    own = _own_error(values)
    if count(values) > 1:
        return statistics.total([statistics.positive_mean(values["value"]), _about_zero(own)])
    return own if values["standard_error"][0] else Interval(own.value)


def _weak_entry(scenario: Scenario) -> float:
    """About the error that one entry at the threshold of detection adds, whether it is missed or made up."""
    assert scenario.L is not None
    noise_var = scenario.noise.variance
    return min(noise_var * math.log1p(scenario.N / (scenario.L * noise_var)), 1)


def as_seen(errors: Array, scenario: Scenario, oracle: Samples | None) -> Interval:
    """With an `oracle`, `errors` are each trial's excess over it.

    That excess can be next to zero in all but a rare trial, so this allows for a weak entry that no trial showed.
    """
    trials, matrices = len(errors), scenario.source.count
    if oracle is None:
        parts = [statistics.positive_mean(errors, matrices)]
    elif matrices == 1:
        parts = [_own_error(oracle), statistics.positive_mean(errors)]
    else:
        totals = errors + np.resize(oracle["value"], trials)
        parts = [_about_zero(_own_error(oracle)), statistics.positive_mean(totals, matrices)]
    if scenario.L:
        parts.append(statistics.unseen(1, _weak_entry(scenario), trials))
    return statistics.total(parts)


def ratio(first: Errors, second: Errors, scenario: Scenario) -> Interval:
    """The ratio of two MSEs on the same draws, by the delta method. It allows for unseen errors in either."""
    trials, matrices = len(first.trials), scenario.source.count
    over, under = (statistics.mean(each.trials, matrices).value for each in (first, second))
    residuals = (first.trials - over / under * second.trials) / under
    # As in the gamma interval, each end counts one more trial like the most extreme.
    low, high = (
        statistics.mean(np.append(residuals, extreme), matrices) for extreme in (residuals.min(), residuals.max())
    )
    if low.low is None or high.high is None:
        return Interval(over / under)
    seen = Interval(over / under, over / under + low.low, over / under + high.high)
    weak, energy = _weak_entry(scenario) if scenario.L else 0, scenario.prior.energy(scenario.N)
    up, down = (
        math.hypot(3 * weak / trials, energy * min(each.failure_chance, 3 / trials)) / under for each in (first, second)
    )
    unseen = Interval(0, -over / under * down / (1 + down), up)
    return statistics.total([seen, unseen])


def of_solver(samples: Samples, scenario: Scenario, oracle: Samples | None, failure_chance: float | None) -> Band:
    """With an `oracle`, MSE = its MSE + E‖x̂ − g‖² exactly, and averaging the second term needs far fewer trials.

    The band also allows for failures at `failure_chance`, and has no ends until that is known.
    """
    trials, seen = count(samples), as_seen(samples["error" if oracle is None else "excess"], scenario, oracle)
    if failure_chance is None or seen.high is None:
        return Band(Interval(seen.value))
    whole = statistics.total([seen, statistics.unseen(failure_chance, scenario.prior.energy(scenario.N), trials)])
    assert whole.high is not None
    worst = np.sort(samples["error"])[-math.ceil(_FEW * trials) :]
    carried = trials >= 1 / _FEW and 2 * worst.sum() > samples["error"].sum() and whole.high > _WIDENED * whole.value
    return Band(whole, bool(scenario.L and carried) or whole.high > _WIDENED * seen.high)
