"""Runs visitors' wishes on one pool: one computation per cell, and no work that nobody awaits."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future

from sparsedash.compute.ledger import Entry, Snapshot
from sparsedash.compute.pool import Pool
from sparsedash.compute.shelf import Shelf
from sparsedash.compute.store import Store
from sparsedash.compute.turns import Turn, Turns
from sparsedash.experiments.cell import Demand

LEASE_SECONDS = 5.0
TASK_SECONDS = 0.04
_MOST_CRASHES = 3
_SAVE_EVERY = 2.0
log = logging.getLogger(__name__)


class Scheduler:
    """Callers only state wishes and read results. One thread, started on first use, does the rest."""

    def __init__(self, store: Store, pool: Pool, task_seconds: float = TASK_SECONDS) -> None:
        self.pool, self.shelf, self._turns = pool, Shelf(store), Turns()
        self._task_seconds = task_seconds
        self._running: dict[Future, Turn] = {}
        self._grown: set[Entry] = set()
        self._changed = threading.Condition()
        self._wake = threading.Event()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._lost_in_a_row = 0

    def request(
        self, visitor: str, demand: Demand, order: int = 0, seconds: float = LEASE_SECONDS, address: str = ""
    ) -> None:
        """Make `demand` the visitor's only wish, unless a later one (by `order`) has already arrived.

        Visitors with one `address` share one turn, so opening more tabs gains nothing.
        """
        wants = self.shelf.fetch(demand)
        with self._changed:
            if self._closed:
                return
            self._turns.wish(visitor, wants, order, seconds, address)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="scheduler", daemon=True)
                self._thread.start()
        self._wake.set()

    def snapshot(
        self, demand: Demand, until: Callable[[Snapshot], bool] = lambda _: True, timeout: float = 0
    ) -> Snapshot:
        """What is known of `demand`, after waiting at most `timeout` seconds for `until` to hold."""
        wants, deadline = self.shelf.fetch(demand), time.monotonic() + timeout
        with self._changed:
            while True:
                snapshot, left = Snapshot.of(wants), deadline - time.monotonic()
                if left <= 0 or snapshot.complete or snapshot.errors or self._closed or until(snapshot):
                    return snapshot
                self._changed.wait(left)

    @property
    def crowd(self) -> int:
        """How many visitors are waiting for work to start."""
        return len(self._turns.waiting)

    def healthy(self) -> bool:
        """Whether work asked for now would be done."""
        alive = self._thread is None or self._thread.is_alive()
        return alive and not self._closed and self._lost_in_a_row < _MOST_CRASHES * self.pool.slots

    def close(self) -> None:
        """Stop the work, keeping the finished blocks in the cache."""
        self._closed = True
        self._wake.set()
        if self._thread:
            self._thread.join()
        self.pool.close()

    def _serve(self) -> None:
        next_save = 0.0
        # Entries that grow are gathered, and fall due together, so that each is written once for many blocks.
        due: set[Entry] = set()
        while not self._closed:
            self._wake.wait(timeout=0 if due else 1.0)
            self._wake.clear()
            with self._changed:
                for future in [future for future in self._running if future.done()]:
                    self._collect(future)
                self._turns.drop_lapsed()
            while not self._closed and self._start_task():
                pass
            if time.monotonic() >= next_save or (self._grown and not self._running):
                due, self._grown, next_save = due | self._grown, set(), time.monotonic() + _SAVE_EVERY
                with self._changed:
                    self.shelf.trim(in_use=self._turns.wanted() | due)
            # A class leaves hundreds of cells to write, and the pool must not stand idle meanwhile.
            while due:
                self.shelf.save(due.pop())
                if self._wake.is_set():
                    break
        for entry in due | self._grown:
            self.shelf.save(entry)

    def _start_task(self) -> bool:
        if full := len(self._running) >= self.pool.slots:
            # The spare process is for those who would otherwise wait behind someone's long blocks.
            held_up = any(turn.estimate > 2 * self._task_seconds for turn in self._running.values())
            if not held_up or len(self._running) >= self.pool.slots + self.pool.spare:
                return False
        with self._changed:
            turn = self._turns.next(self._task_seconds, only_urgent=full)
        if turn is None:
            return False
        try:
            future = self.pool.submit([(entry.cell, block) for entry, block in turn.blocks])
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self._running[future] = turn
        future.add_done_callback(lambda _: self._wake.set())
        return True

    def _collect(self, future: Future) -> None:
        turn = self._running.pop(future)
        if fault := BrokenExecutor("cancelled") if future.cancelled() else future.exception():
            self._lose(turn, fault)
        else:
            outcomes, seconds = future.result()
            self._lost_in_a_row = 0
            turn.settle(seconds)
            for (entry, block), outcome in zip(turn.blocks, outcomes, strict=True):
                if isinstance(outcome, str):
                    _fail(entry, outcome)
                else:
                    entry.add(block, outcome)
                    self._grown.add(entry)
        self._changed.notify_all()

    def _lose(self, turn: Turn, fault: BaseException) -> None:
        log.warning("A compute task was lost: %r", fault)
        self._lost_in_a_row += 1
        for entry, _ in turn.blocks:
            entry.release()
            entry.crashes += 1
            if entry.crashes >= _MOST_CRASHES or not isinstance(fault, BrokenExecutor):
                entry.error = f"{entry.cell.method.label} could not be run ({type(fault).__name__})"
        self._turns.reopen()


def _fail(entry: Entry, traceback: str) -> None:
    method = entry.cell.method
    log.error("%s failed at %s\n%s", method.key, entry.cell.point, traceback)
    entry.release()
    entry.error = f"{method.label} stopped with an error"
    # Only the owner's own functions are explained: other faults are for the log, not for visitors.
    if method.supplied_by_user:
        entry.error += f" ({traceback.splitlines()[-1]})"
