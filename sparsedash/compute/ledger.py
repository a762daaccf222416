"""What is known and what is under way for each task. The scheduler's lock guards all of it."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

import numpy as np

from sparsedash.compute.costs import Guess, Timing, UsualPaces
from sparsedash.experiment.task import Samples, Task, count


@dataclass(eq=False)
class Entry:
    """One task's units. Blocks may finish in any order, but only an unbroken run from unit 0 is shown."""

    task: Task
    samples: Samples
    done: int = field(init=False)
    claimed: int = field(init=False)
    """Units before this one are finished or running."""
    timing: Timing = field(default_factory=Timing)
    early: dict[int, Samples] = field(default_factory=dict)
    crashes: int = 0
    error: str | None = None

    def __post_init__(self) -> None:
        self.done = self.claimed = count(self.samples)

    @cached_property
    def guess(self) -> Guess:
        return Guess.of(self.task)

    @cached_property
    def kind(self) -> str:
        return self.task.kind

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


class Costs:
    """The CPU time to expect within one demand. The points of a curve are alike, so they pool their timings."""

    def __init__(self, wants: Wants, usual: UsualPaces) -> None:
        self._curves: defaultdict[str, Timing] = defaultdict(Timing)
        for entry in wants:
            self._curves[entry.kind].add(entry.timing.measured, entry.timing.guessed)
        self._paces = {kind: timing.pace(usual[kind]) for kind, timing in self._curves.items()}

    def is_timed(self, entry: Entry) -> bool:
        """Whether any point of its curve has been."""
        return bool(self._curves[entry.kind].guessed)

    def seconds(self, entry: Entry, units: int) -> float:
        return self._paces[entry.kind] * entry.guess.seconds(units)

    def of_block(self, entry: Entry, block: range) -> float:
        """Errs on the long side, since a bundle that overruns holds others up."""
        seen = [each.measured / each.guessed for each in (entry.timing, self._curves[entry.kind]) if each.guessed]
        return max([self._paces[entry.kind], *seen]) * entry.guess.seconds(len(block))


def first_curves(wants: Wants) -> list[list[Entry]]:
    """The tasks that each solver's curve needs in order to show, which a demand lists first. Bounds join the first."""
    runs: dict[str, list[Entry]] = {}
    curves = (entry for entry in wants if entry.task.is_trials and not entry.task.follows_curves)
    for key, run in groupby(curves, lambda entry: entry.kind):
        runs.setdefault(key, list(run))
    first, *others = runs.values() or [[]]
    return [[entry for entry in wants if entry.task.comes_first] + first, *others]


@dataclass(frozen=True)
class Snapshot:
    """The state of a demand at one moment."""

    wants: Wants
    cuts: dict[str, tuple[Samples, int]]
    costs: Costs
    seconds_left: float
    """An estimate of CPU time."""
    trials_done: int
    """The fewest trials that any solver's task has."""
    has_bounds: bool
    errors: list[str]

    @cached_property
    def samples(self) -> dict[str, Samples]:
        """By task key, cut to the units asked for. Tasks with nothing yet are absent."""
        return {key: {name: column[:done] for name, column in all.items()} for key, (all, done) in self.cuts.items()}

    @cached_property
    def has_curves(self) -> bool:
        curves = first_curves(self.wants)
        return self.has_bounds and all(entry.task.key in self.cuts for curve in curves for entry in curve)

    @property
    def complete(self) -> bool:
        return not self.seconds_left

    @cached_property
    def fraction(self) -> float:
        """Weighed by the guesses, which are fixed, so that it moves only forwards and only with new results."""
        if self.complete:
            return 1.0
        done = sum(
            entry.guess.seconds(self.cuts[entry.task.key][1]) for entry in self.wants if entry.task.key in self.cuts
        )
        return done / sum(entry.guess.seconds(units) for entry, units in self.wants.items())

    @classmethod
    def of(cls, wants: Wants, usual: UsualPaces) -> Snapshot:
        have, costs = {entry: min(entry.done, units) for entry, units in wants.items()}, Costs(wants, usual)
        left = {entry: wants[entry] - done for entry, done in have.items() if done < wants[entry]}
        return cls(
            wants=wants,
            cuts={entry.task.key: (entry.samples, done) for entry, done in have.items() if done},
            costs=costs,
            seconds_left=sum(costs.seconds(entry, units) for entry, units in left.items()),
            trials_done=min((done for entry, done in have.items() if entry.task.is_trials), default=0),
            has_bounds=not any(entry.task.comes_first for entry in left),
            errors=list(dict.fromkeys(entry.error for entry in wants if entry.error)),
        )
