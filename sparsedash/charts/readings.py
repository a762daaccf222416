"""Values with their bands, and words for their differences that claim no more than the bands do."""

import math
from dataclasses import dataclass

from sparsedash.bounds.base import Bound
from sparsedash.charts.scales import DECIBELS
from sparsedash.charts.text import db
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.results import Results, Row

WIDE_DB = 3
"""If a band is wider than this, a sentence gives the range in place of one number."""
_LEVEL_DB = 0.05
"""Less than this prints as 0.0."""
_ONE_SIDED_DB = 0.5
"""A wide band that crosses zero by less than this is worded by its far end."""
ABOVE, WORSE, BEHIND = ("above", "below"), ("worse than", "better than"), ("behind", "ahead of")


def was_run(row: Row) -> bool:
    """Whether the row has a solver's results. `trials` cannot tell, since every row has it when it is swept."""
    return "failed" in row


def has_trials(row: Row) -> bool:
    """Whether the row is a mean over trials, as those of solvers and of the Bayes limit are."""
    return was_run(row) or "sweeps" in row


@dataclass(frozen=True)
class Reading:
    """A value with the ends of its band. The ends are infinite until the band is known."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: Row, metric: Metric = MSE) -> Reading:
        """A bound that has neither band nor trials is exact."""
        value, low, high = row[metric.columns[0]], *map(row.get, metric.columns[1:])
        if low is not None and high is not None:
            return cls(value, low, high)
        return cls(value, -math.inf, math.inf) if has_trials(row) else cls(value, value, value)

    def __sub__(self, other: Reading) -> Reading:
        """The difference's band excludes zero exactly when the two bands do not overlap."""
        return Reading(self.value - other.value, self.low - other.high, self.high - other.low)

    @property
    def has_band(self) -> bool:
        return self.high < math.inf

    @property
    def is_wide(self) -> bool:
        """Meaningful only for values in dB."""
        return self.high - self.low > WIDE_DB

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def bound_reading(results: Results, bound: Bound, number: int) -> Reading | None:
    """Any bound that the sweep computes, drawn or not. None if it is not ready, zero or infinite."""
    row = results.bound_row(bound, number)
    return Reading.of(row) if row and results.bound_db(bound.key, number) is not None else None


def in_db(reading: Reading) -> str:
    """As in "−3.1 dB", or "−3.1 to 9.0 dB" where the band is wide."""
    if reading.has_band and reading.is_wide:
        return DECIBELS.between(reading.low, reading.high)
    return DECIBELS.say(reading.value)


def is_clear(difference: Reading) -> bool:
    """Whether a difference in dB has a sign that the bands support, and that shows when it is printed."""
    return difference.low >= _LEVEL_DB or difference.high <= -_LEVEL_DB


def relative(difference: Reading, other: str, words: tuple[str, str] = ABOVE) -> str:
    """As in "3.1 dB above the genie". Where the sign is in doubt, it says only how far apart they may be."""
    near, far = sorted([abs(difference.low), abs(difference.high)])
    if not is_clear(difference):
        if not math.isfinite(near + far):
            return f"not to be told from {other}"
        if difference.is_wide and near < _ONE_SIDED_DB:
            return f"up to {db(far)} dB {words[difference.low + difference.high < 0]} {other}"
        return f"level with {other}" if far < _LEVEL_DB else f"within {db(math.ceil(10 * far) / 10)} dB of {other}"
    if math.isinf(far):
        size = "infinitely far" if math.isinf(near) else f"at least {db(near)} dB"
    else:
        size = in_db(Reading(abs(difference.value), near, far))
    return f"{size} {words[difference.high < 0]} {other}"
