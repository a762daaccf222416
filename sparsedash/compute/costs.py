"""What tasks cost: a guess from their `work`, times the pace at which their blocks are measured to run."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from sparsedash.experiment.task import Task

_MULTIPLICATION_SECONDS, _UNIT_SECONDS, _BATCH_SECONDS = 2e-10, 1e-4, 2e-3
"""Orders of magnitude on one core: arithmetic, a trial's random draws, and Python's time over one batch."""
_USER_FACTOR = 10
"""A user's function takes one trial at a time, and is seldom tuned."""
_PRIOR_SECONDS = 0.1
"""What was expected counts as this much timed work, so that one block that had to import or build A decides little."""
_WINDOW_SECONDS = 20.0
"""A kind's usual pace follows about this much of its latest work."""
_MOST_CARRIED = 2.0
"""Beyond this factor a pace is put down to the setting and not to the machine, and other settings do not inherit it."""
_LATE_UNIT = 10_000
"""Blocks have reached their full length by here."""


@dataclass(frozen=True)
class Guess:
    """Of one task's CPU time. It never changes, so it also measures progress."""

    unit_seconds: float
    first_units: int
    block_units: int
    """The lengths of its first block, and of a full one."""
    lanes: int

    @classmethod
    def of(cls, task: Task) -> Self:
        full_block = task.block_from(task.block_from(_LATE_UNIT).stop)
        unit_seconds = (_MULTIPLICATION_SECONDS * task.work + _UNIT_SECONDS) * (
            _USER_FACTOR if task.supplied_by_user else 1
        )
        return cls(unit_seconds, len(task.block_from(0)), len(full_block), task.lanes)

    def seconds(self, units: int) -> float:
        batches = min(units, self.lanes * math.ceil(units / self.block_units))
        return units * self.unit_seconds + batches * _BATCH_SECONDS


@dataclass
class Timing:
    """The seconds that some blocks took, and those that were guessed for them."""

    measured: float = 0
    guessed: float = 0

    def add(self, measured: float, guessed: float) -> None:
        self.measured += measured
        self.guessed += guessed

    def pace(self, expected: float) -> float:
        """Measured over guessed time, which starts at `expected`."""
        return (self.measured + expected * _PRIOR_SECONDS) / (self.guessed + _PRIOR_SECONDS)


class UsualPaces:
    """Of each kind of task on this machine. It is all that is known of a setting that has not run yet."""

    def __init__(self) -> None:
        self._timings: defaultdict[str, Timing] = defaultdict(Timing)

    def __getitem__(self, kind: str) -> float:
        return self._timings.get(kind, Timing()).pace(1)

    def record(self, kind: str, measured: float, guessed: float) -> None:
        earlier, kept = self._timings[kind], math.exp(-guessed / _WINDOW_SECONDS)
        carried = min(max(measured, guessed / _MOST_CARRIED), guessed * _MOST_CARRIED)
        self._timings[kind] = Timing(kept * earlier.measured + carried, kept * earlier.guessed + guessed)
