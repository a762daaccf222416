"""Where the best possible MSE lies: over the Bayes limit, and under the best solver that is not told the support."""

import math
from dataclasses import dataclass

from sparsedash.charts.readings import WIDE_DB, Reading, is_clear, relative
from sparsedash.charts.text import db
from sparsedash.experiment import bands
from sparsedash.experiment.results import Results, Row
from sparsedash.method import Method
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.solvers.gibbs import GIBBS

_CLOSED_DB = 0.3
"""If the limit and the best solver are closer than this, the best possible MSE counts as known."""
_RISING_DB = 0.1
"""A chain whose last doubling gained more than this was cut short."""
_UNRESOLVED_DB = 20
"""If the limit's band reaches this far above it, rare errors dominate and the value says little."""
BEST = "the best possible"


@dataclass(frozen=True)
class Score:
    """The MSE of a solver, or of the limit, at one point."""

    results: Results
    method: Method
    number: int

    @property
    def row(self) -> Row:
        return self.results.series[self.method.name].get(self.number, {})

    @property
    def is_known(self) -> bool:
        return self.row.get("mse_db") is not None and math.isfinite(self.row["mse_db"])

    @property
    def reading(self) -> Reading:
        return Reading.of(self.row)

    @property
    def is_told(self) -> bool:
        return self.results.sweep.is_told_support(self.method, self.number)

    def __sub__(self, other: Score) -> Reading:
        """The difference in dB. With the same trials on both sides it is paired, which narrows its band."""
        apart = self.reading - other.reading
        if self.row["trials"] != other.row["trials"] or not (self.reading.has_band and other.reading.has_band):
            return apart
        errors = [each.results.errors(each.method, each.number) for each in (self, other)]
        ratio = bands.ratio(errors[0], errors[1], self.results.sweep.scenarios[self.number])
        if ratio.low is None or ratio.high is None:
            return apart
        low, high = (10 * math.log10(end) if end else -math.inf for end in (ratio.low, ratio.high))
        return Reading(apart.value, max(low, apart.low), min(high, apart.high))


@dataclass(frozen=True)
class Bracket:
    limit: Score
    blind: list[Score]
    """The solvers that the limit holds for, the best first."""

    @classmethod
    def at(cls, results: Results, number: int) -> Bracket | None:
        """None if the limit is not computed yet, or its band is too wide."""
        sweep = results.sweep
        if not sweep.limit or not (limit := Score(results, sweep.limit, number)).is_known:
            return None
        if limit.reading.high - limit.reading.value > _UNRESOLVED_DB:
            return None
        scores = [Score(results, solver, number) for solver in sweep.solvers]
        if number == results.cursor and results.check:
            scores += [Score(results.check, solver, 0) for solver in results.check.sweep.solvers]
        blind = [score for score in scores if score.is_known and not score.is_told]
        return cls(limit, sorted(blind, key=lambda score: score.reading.value))

    @property
    def width(self) -> float:
        return self.blind[0].reading.value - self.limit.reading.value if self.blind else math.inf

    @property
    def _is_clearly_open(self) -> bool:
        return (self.blind[0] - self.limit).low > _CLOSED_DB

    @property
    def is_open(self) -> bool:
        """Whether a real gap remains between the limit and the best solver, even after `gibbs` has been tried."""
        tried = any(score.method.key == GIBBS.key for score in self.blind)
        awaited = not tried and not self.limit.results.sweep.declines(GIBBS, self.limit.number)
        if awaited or not self.blind or not self.blind[0].reading.has_band:
            return False
        return self.width > WIDE_DB or (self.width > _CLOSED_DB and self._is_clearly_open)

    @property
    def span(self) -> str:
        return f"between about {db(self.limit.reading.value)} and {db(self.blind[0].reading.value)} dB"

    @property
    def why_open(self) -> str:
        if not isinstance(self.limit.results.sweep.scenarios[self.limit.number].prior, GaussianSpikes):
            return "the limit uses the true law of x, and no solver here is the posterior mean for that law"
        rising, hard = self.limit.row["still_rising_db"], "hard for the sampler and for every other blind solver here"
        if rising > _RISING_DB:
            # A longer chain would gain about as much again, which may be far too little to close the gap.
            rest = f"; the rest looks {hard}" if self.width > 10 * rising and self._is_clearly_open else ""
            return (
                f"the limit's chain was cut short at {self.limit.row['sweeps']:,} sweeps, and its last doubling"
                f" still gained {db(rising)} dB{rest}"
            )
        if not self._is_clearly_open:
            return "even the best blind solver fails in a few trials, and it takes more trials to tell how often"
        return f"the limit's chain has levelled off, but if that is the true value, reaching it is {hard}"

    def distance(self, solver: Score, best: str = BEST) -> str:
        """Words for a solver's gap to the best possible. A least gap is claimed only if another solver does better."""
        most = solver - self.limit
        least = solver - self.blind[0] if self.blind and self.blind[0] != solver else None
        if least and least.low > 0 and is_clear(least) and is_clear(most):
            if self.width <= min(_CLOSED_DB, most.value / 4):
                return relative(most, best)
            if math.isfinite(most.high):
                return f"{db(least.low)} to {db(most.high)} dB above {best}"
        if (solver.is_told and most.high < 0) or not most.has_band:
            return relative(most, "the Bayes limit")
        if most.low > _CLOSED_DB or most.is_wide:
            return f"at most {_rounded_up(most.high)} dB above {best}"
        # A blind solver is under the limit only by chance, so its band's lower end tells nothing.
        return f"within {_rounded_up(max(most.high, -most.low if solver.is_told else -most.value))} dB of {best}"


def _rounded_up(gap: float) -> str:
    return db(max(math.ceil(10 * gap), 1) / 10)
