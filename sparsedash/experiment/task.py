"""A task is the unit that is computed, in blocks, and cached: a solver's trials, a bound, an example or an upload."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from sparsedash.experiment.fingerprint import fingerprint
from sparsedash.linalg.arrays import Array

Samples = dict[str, Array]
"""Named arrays whose first axis runs over a task's units: trials, or matrices for a bound."""

_BLOCK_WORK = 5e7
"""Multiplications in a block, which take some tens of milliseconds."""
_FIRST_BLOCK, _LONGEST_BLOCK = 4, 50
"""The first block is small, so that a curve shows soon. An interrupted sweep loses no more than the longest."""
OWN_SOLVER_EDGES = (2, 4, 10, 20)
"""`early_edges` for a user's function. It may be slow, and blocks run whole, so a few trials must not cost 50 calls."""


def count(samples: Samples) -> int:
    return len(next(iter(samples.values()), ()))


def on_each_matrix(run: Callable[[range], Samples], block: range, matrices: int) -> Samples:
    """Trial k uses matrix k mod `matrices`. `run` is called once for each matrix, with its trials."""
    parts = [range(first, block.stop, matrices) for first in block[:matrices]]
    results, order = list(map(run, parts)), np.argsort(np.concatenate(parts))
    return {name: np.concatenate([result[name] for result in results])[order] for name in results[0]}


class Kernel(NamedTuple):
    """A call that loads compiled code. That takes under a second in each process, or several if it has to compile."""

    run: Callable[..., None]
    arguments: tuple


@cache
def load(kernel: Kernel) -> None:
    kernel.run(*kernel.arguments)


@dataclass(frozen=True, eq=False)
class Task:
    is_trials: ClassVar[bool] = False
    comes_first: ClassVar[bool] = True
    """Whether it is computed before any trials, as a bound is."""
    follows_curves: ClassVar[bool] = False
    """Whether it waits until every solver's curve has begun."""

    @property
    def label(self) -> str:
        """Its name in error messages."""
        raise NotImplementedError

    @property
    def kind(self) -> str:
        """Tasks of one kind make one curve, and take about the same time for the same work."""
        return self.label

    @property
    def supplied_by_user(self) -> bool:
        """Whether it runs a user's function, whose faults are then shown as well as logged."""
        return False

    @property
    def private(self) -> bool:
        """Whether its results must stay out of the shared cache, as those of a user's function must."""
        return self.supplied_by_user

    @property
    def work(self) -> float:
        """About how many multiplications one unit takes. The scheduler measures the time."""
        raise NotImplementedError

    @property
    def lanes(self) -> int:
        """The number of matrices. Units that are this far apart share one, and can be batched."""
        return 1

    @property
    def early_edges(self) -> tuple[int, ...]:
        """Where the short blocks at the start end."""
        return (_FIRST_BLOCK,)

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """Those that it may need."""
        return ()

    def prepare(self) -> None:
        """What a process does once, before its first block. It is no part of the task's measured cost."""
        for kernel in self.kernels:
            load(kernel)

    def identity(self) -> object:
        """All that the result depends on, apart from its kind and the code."""
        raise NotImplementedError

    def run(self, block: range) -> Samples:
        raise NotImplementedError

    @cached_property
    def key(self) -> str:
        return f"{type(self).__name__} {self.kind} {fingerprint()} {self.identity()}"

    def block_from(self, start: int) -> range:
        """The block of units that begins at `start`.

        The edges depend on the task alone, and never on a clock. Results are thus the same, to the bit, however
        work is shared out.
        """
        if not self.is_trials:
            return range(start, start + 1)
        affordable = max(1, int(_BLOCK_WORK / self.work))
        # With many matrices, a block needs many trials to fill each one's batch, so blocks double as trials add up.
        size = min(_LONGEST_BLOCK, affordable)
        while 2 * size <= min(start, affordable, _LONGEST_BLOCK * self.lanes):
            size *= 2
        return range(start, min([start + size - start % size, *(edge for edge in self.early_edges if edge > start)]))


Demand = dict[Task, int]
"""The tasks that a view needs, each with its number of units, in the order in which to start them."""


def merged(*demands: Demand) -> Demand:
    """Each task once, with the most units asked of it."""
    tasks: dict[str, Task] = {}
    total: Demand = {}
    for demand in demands:
        for task, units in demand.items():
            first = tasks.setdefault(task.key, task)
            total[first] = max(total.get(first, 0), units)
    return total
