"""A cell is one method at one point: the unit that is computed, in blocks of trials, and cached."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sparsedash.experiment.fingerprint import fingerprint
from sparsedash.linalg.arrays import Array
from sparsedash.method import Method
from sparsedash.params import Values
from sparsedash.solvers.base import Solver

Samples = dict[str, Array]
"""Named arrays whose first axis runs over trials. A bound has a single entry, named "value"."""

_BLOCKS = (
    # The most seconds that a trial takes, where the early blocks end, and the size of the later ones.
    (6e-4, (10,), 50),
    (3e-3, (2, 10, 20), 50),
    (0.01, (2,), 10),
    (0.025, (), 2),
    (math.inf, (), 1),
)
_BLOCK_OVERHEAD = 0.003
"""Python's own time over a run's steps, whatever the number of trials."""


def count(samples: Samples) -> int:
    return len(next(iter(samples.values()), ()))


@dataclass(frozen=True, eq=False)
class Cell:
    method: Method
    point: Values
    """Only the settings that the result depends on: b is absent from GAMP's, so moving b leaves it cached."""

    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        """The model's settings that matter to `method`."""
        raise NotImplementedError

    @classmethod
    def at(cls, method: Method, settings: Values) -> Self:
        names = (*cls.depends_on(method), *(parameter.name for parameter in method.reads))
        return cls(method, {name: settings[name] for name in names})

    @cached_property
    def is_single(self) -> bool:
        """Whether it is computed once, as a bound is, and not trial by trial."""
        return not isinstance(self.method, Solver)

    @cached_property
    def private(self) -> bool:
        return self.method.private

    @cached_property
    def key(self) -> str:
        return f"{self.method.key} {type(self).__name__} {fingerprint()} {self.point}"

    @cached_property
    def seconds(self) -> float:
        """The estimated cost of one trial."""
        return self.method.seconds(self.point)

    def block_from(self, start: int) -> range:
        """The block of trials that begins at `start`. Early blocks are small, so that a curve shows soon.

        The edges depend on the cell alone. Results are thus the same, to the bit, however work is shared out.
        """
        if self.is_single:
            return range(1)
        early, size = next((early, size) for most, early, size in _BLOCKS if self.seconds <= most)
        return range(start, next((edge for edge in early if edge > start), start + size - start % size))

    def block_seconds(self, block: range) -> float:
        return self.seconds * len(block) + (0 if self.is_single else _BLOCK_OVERHEAD)

    def options(self) -> Values:
        return {parameter.name: self.point[parameter.name] for parameter in self.method.reads}

    def run(self, trials: range) -> Samples:
        raise NotImplementedError


Demand = dict[Cell, int]
"""The cells that a view needs, each with its number of trials, in the order in which to start them."""


def merged(*demands: Demand) -> Demand:
    """Each cell once, with the most trials asked of it."""
    cells: dict[str, Cell] = {}
    total: Demand = {}
    for demand in demands:
        for cell, trials in demand.items():
            first = cells.setdefault(cell.key, cell)
            total[first] = max(total.get(first, 0), trials)
    return total
