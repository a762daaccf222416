"""A pool with a queue of its own: what starts on it next, and what becomes of its results."""

import logging
import math
import re
from concurrent.futures import BrokenExecutor, Future

from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.ledger import Entry
from sparsedash.compute.pool import Pool
from sparsedash.compute.turns import Turn, Turns

_MOST_CRASHES = 3
_OVERDUE_SECONDS, _STUCK_SECONDS = 1.0, 120.0
"""By the clock, as a bundle's estimate may be far out."""
log = logging.getLogger(__name__)


class Lane:
    """Only the scheduler's thread starts and collects bundles. Its lock guards `turns` and the entries."""

    def __init__(self, pool: Pool, usual: UsualPaces, bundle_seconds: float, time_limit: float = math.inf) -> None:
        """A process that ends after `time_limit` seconds on one bundle was stopped by its watchdog."""
        self.pool, self.turns = pool, Turns(usual)
        self.running: dict[Future, Turn] = {}
        self._bundle_seconds, self._time_limit = bundle_seconds, time_limit
        self._lost_in_a_row = 0

    def works(self) -> bool:
        stuck = sum(turn.age > _STUCK_SECONDS for turn in list(self.running.values()))
        return stuck < self.pool.slots and self._lost_in_a_row < _MOST_CRASHES * self.pool.slots

    def next_turn(self) -> Turn | None:
        if full := len(self.running) >= self.pool.slots:
            # The spare process is for those who would otherwise wait behind someone's long blocks.
            held_up = any(
                turn.estimate > 2 * self._bundle_seconds
                or turn.age > (2 * self._bundle_seconds if turn.may_be_compiling else _OVERDUE_SECONDS)
                for turn in self.running.values()
            )
            if not held_up or len(self.running) >= self.pool.slots + self.pool.spare:
                return None
        return self.turns.next(self._bundle_seconds, only_urgent=full)

    def start(self, turn: Turn) -> Future:
        try:
            future = self.pool.submit([(entry.task, block) for entry, block in turn.blocks])
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self.running[future] = turn
        return future

    def collect(self, future: Future) -> set[Entry]:
        """Returns the entries that grew."""
        turn = self.running.pop(future)
        if future.cancelled():  # The pool gave it back, through no fault of its tasks.
            self._release(turn)
            return set()
        if fault := future.exception():
            self._lose(turn, fault)
            return set()
        outcomes = future.result()
        self._lost_in_a_row = 0
        self.turns.settle(turn, [seconds for _, seconds in outcomes])
        grown = set()
        for (entry, block), (outcome, _) in zip(turn.blocks, outcomes, strict=True):
            if isinstance(outcome, str):
                _fail(entry, outcome)
            else:
                entry.add(block, outcome)
                grown.add(entry)
        return grown

    def _release(self, turn: Turn) -> None:
        for entry, _ in turn.blocks:
            entry.release()
        self.turns.reopen()

    def _lose(self, turn: Turn, fault: BaseException) -> None:
        self._release(turn)
        if isinstance(fault, BrokenExecutor) and turn.age >= self._time_limit:
            _give_up(turn, self._time_limit)
            return
        log.warning("A compute bundle was lost: %r", fault)
        self._lost_in_a_row += 1
        for entry in {entry for entry, _ in turn.blocks}:
            entry.crashes += 1
            if entry.crashes >= _MOST_CRASHES or not isinstance(fault, BrokenExecutor):
                entry.error = f"{entry.task.label} could not be run ({type(fault).__name__})"


def _give_up(turn: Turn, seconds: float) -> None:
    """On the whole curve, or each of its other points might hang in turn."""
    hung = turn.blocks[0][0].task
    error = f"{hung.label} gave no answer for {seconds:g} s, and was stopped"
    log.error("%s. SPARSEDASH_SOLVER_SECONDS sets this limit.", error)
    for entry, units in turn.wants.items():
        if entry.kind == hung.kind and entry.done < units:
            entry.error = error


def _fail(entry: Entry, traceback: str) -> None:
    log.error("%s failed\n%s", entry.task.label, traceback)
    entry.release()
    entry.error = f"{entry.task.label} stopped with an error"
    # Only the owner's own functions are explained: other faults are for the log, not for visitors.
    if entry.task.supplied_by_user:
        # The frames are indented, and what follows the last of them may run over several lines.
        cause = re.split(r'\n  File ".*(?:\n  .*)*', traceback)[-1]
        entry.error += f" ({' '.join(cause.split())})"
