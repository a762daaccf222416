"""What is known and what is under way for each task. The scheduler's lock guards all of it."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from sparsedash.compute.costs import COSTS
from sparsedash.experiment.task import Samples, Task, count


@dataclass(eq=False)
class Entry:
    """One task's trials. Blocks may finish in any order, but only an unbroken run from trial 0 is shown."""

    task: Task
    samples: Samples
    done: int = field(init=False)
    claimed: int = field(init=False)
    """Trials before this one are finished or running."""
    rate: float | None = None
    """Seconds for a unit, once a block of its own has been timed."""
    early: dict[int, Samples] = field(default_factory=dict)
    crashes: int = 0
    error: str | None = None

    def __post_init__(self) -> None:
        self.done = self.claimed = count(self.samples)

    def seconds(self, units: int) -> float:
        """The CPU time to expect for so many."""
        return units and (COSTS.seconds(self.task, units) if self.rate is None else self.rate * units)

    @property
    def first_seconds(self) -> float:
        return self.seconds(len(self.task.block_from(0)))

    def timed(self, block: range, seconds: float) -> None:
        COSTS.record(self.task, len(block), seconds)
        # Python's overhead swamps a short first block, and the kind's rate allows for that.
        if block.start or len(block) == 1:
            self.rate = max(seconds, 1e-6) / len(block)

    def claim(self) -> range:
        block = self.task.block_from(self.claimed)
        self.claimed = block.stop
        return block

    def add(self, block: range, samples: Samples) -> None:
        if block.start >= self.done:
            self.early[block.start] = samples
        while more := self.early.pop(self.done, None):
            # New arrays each time, so that a snapshot being drawn never changes.
            self.samples = {name: np.concatenate([self.samples.get(name, new[:0]), new]) for name, new in more.items()}
            self.done = count(self.samples)
        self.claimed, self.crashes = max(self.claimed, self.done), 0

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return 4000 + sum(column.nbytes for column in self.samples.values())

    def release(self) -> None:
        """A running block was lost, so hand it out again."""
        self.claimed = self.done


Wants = dict[Entry, int]
"""A demand, with each task's entry in its place."""


def first_curves(wants: Wants) -> list[list[Entry]]:
    """The tasks that each solver's curve needs in order to show, which a demand lists first. Bounds join the first."""
    runs: dict[str, list[Entry]] = {}
    for key, run in groupby((entry for entry in wants if entry.task.is_trials), lambda e: e.task.kind):
        runs.setdefault(key, list(run))
    first, *others = runs.values() or [[]]
    return [[entry for entry in wants if entry.task.comes_first] + first, *others]


@dataclass(frozen=True)
class Snapshot:
    """The state of a demand at one moment."""

    wants: Wants
    cuts: dict[str, tuple[Samples, int]]
    seconds_done: float
    seconds_left: float
    """Both are estimates of CPU time."""
    trials_done: int
    """The fewest trials that any solver's task has."""
    has_bounds: bool
    errors: list[str]

    @cached_property
    def samples(self) -> dict[str, Samples]:
        """By task key, cut to the trials asked for. Cells with nothing yet are absent."""
        return {key: {name: column[:done] for name, column in all.items()} for key, (all, done) in self.cuts.items()}

    @cached_property
    def has_curves(self) -> bool:
        return all(entry.task.key in self.cuts for curve in first_curves(self.wants) for entry in curve)

    @property
    def complete(self) -> bool:
        return not self.seconds_left

    @property
    def fraction(self) -> float:
        return 1.0 if self.complete else self.seconds_done / (self.seconds_done + self.seconds_left)

    @classmethod
    def of(cls, wants: Wants) -> "Snapshot":
        have = {entry: min(entry.done, trials) for entry, trials in wants.items()}
        return cls(
            wants=wants,
            cuts={entry.task.key: (entry.samples, done) for entry, done in have.items() if done},
            seconds_done=sum(entry.seconds(done) for entry, done in have.items()),
            seconds_left=sum(entry.seconds(wants[entry] - done) for entry, done in have.items()),
            trials_done=min((done for entry, done in have.items() if entry.task.is_trials), default=0),
            has_bounds=all(done == wants[entry] for entry, done in have.items() if entry.task.comes_first),
            errors=list(dict.fromkeys(entry.error for entry in wants if entry.error)),
        )
