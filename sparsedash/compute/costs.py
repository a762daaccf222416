"""What tasks cost, as measured on this machine while they run."""

from sparsedash.experiment.task import Task

_FIRST_GUESS = 4e-10
"""Seconds for each unit of `Task.work`, until a kind of task has been timed."""
_OVERHEAD_WORK = 5e6
"""Python's own time over a block, in the same units."""
_MEMORY = 0.7
"""The weight that earlier timings keep when another comes in."""


def _work(task: Task, units: int) -> float:
    return task.work * units + _OVERHEAD_WORK * task.is_trials


class Costs:
    """A rate for each kind of task. Small problems run at another rate than large ones, so sizes are kept apart."""

    def __init__(self) -> None:
        self._rates: dict[tuple[str, int], float] = {}

    @staticmethod
    def _class(task: Task) -> tuple[str, int]:
        return task.kind, int(task.work).bit_length() // 2

    def seconds(self, task: Task, units: int) -> float:
        """Of one block with this many units."""
        return self._rates.get(self._class(task), _FIRST_GUESS) * _work(task, units)

    def record(self, task: Task, units: int, seconds: float) -> None:
        rate = seconds / _work(task, units)
        self._rates[self._class(task)] = _MEMORY * self._rates.get(self._class(task), rate) + (1 - _MEMORY) * rate


COSTS = Costs()
