"""Runs visitors' demands on a pool: one computation per task, and no work that nobody awaits."""

import threading
import time
from collections.abc import Callable

from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.lane import Lane
from sparsedash.compute.ledger import Entry, Snapshot
from sparsedash.compute.machine import usable_cores
from sparsedash.compute.memory_cache import MemoryCache
from sparsedash.compute.pool import Pool, SeparateProcesses
from sparsedash.compute.store import Store
from sparsedash.compute.watchdog import solver_seconds
from sparsedash.experiment.task import Demand

LEASE_SECONDS = 5.0
BUNDLE_SECONDS = 0.04
_SAVE_EVERY = 2.0
_LOADING_SECONDS = 3.0


class Scheduler:
    """Callers only submit demands and read results. One thread, started on first use, does the rest."""

    def __init__(
        self, cache: Store | MemoryCache, pool: Pool, bundle_seconds: float = BUNDLE_SECONDS, shared: bool = True
    ) -> None:
        """A caller that has already read from the store passes its `MemoryCache`, so that nothing is read twice.

        If the scheduler is `shared` among visitors, users' functions get their own lane, where they delay nobody else.
        """
        self.cache = cache if isinstance(cache, MemoryCache) else MemoryCache(cache)
        self._usual = usual = UsualPaces()
        self._main = Lane(pool, usual, bundle_seconds)
        self._own = self._main
        if shared:
            self._own = Lane(SeparateProcesses(usable_cores()), usual, bundle_seconds, solver_seconds())
        self._lanes = [self._main, self._own] if shared else [self._main]
        self._grown: set[Entry] = set()
        self._changed = threading.Condition()
        self._wake = threading.Event()
        self._thread: threading.Thread | None = None
        self._closed = False

    @property
    def pool(self) -> Pool:
        return self._main.pool

    @pool.setter
    def pool(self, pool: Pool) -> None:
        self._main.pool = pool

    def request(
        self, visitor: str, demand: Demand, order: int = 0, seconds: float = LEASE_SECONDS, address: str = ""
    ) -> None:
        """Make `demand` the visitor's only one, unless a later demand (by `order`) has already arrived.

        Visitors with one `address` share one turn, so opening more tabs gains nothing.
        """
        wants = self.cache.fetch(demand)
        with self._changed:
            if self._closed:
                return
            for lane in self._lanes:
                share = {entry: units for entry, units in wants.items() if self._lane_of(entry) is lane}
                lane.turns.submit(visitor, share, order, seconds, address)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="scheduler", daemon=True)
                self._thread.start()
        self._wake.set()

    def snapshot(
        self, demand: Demand, until: Callable[[Snapshot], bool] = lambda _: True, timeout: float = 0
    ) -> Snapshot:
        """What is known of `demand`, after waiting at most `timeout` seconds for `until` to hold."""
        wants, deadline = self.cache.fetch(demand), time.monotonic() + timeout
        with self._changed:
            while True:
                snapshot, left = Snapshot.of(wants, self._usual), deadline - time.monotonic()
                if left <= 0 or snapshot.complete or snapshot.errors or self._closed or until(snapshot):
                    return snapshot
                self._changed.wait(left)

    @property
    def crowd(self) -> int:
        """How many visitors are waiting for work to start."""
        return len(self._main.turns.waiting)

    @property
    def is_compiling(self) -> bool:
        """Whether the first use of a kernel has taken longer than loading it would."""
        return any(turn.may_be_compiling and turn.age > _LOADING_SECONDS for turn in list(self._main.running.values()))

    def healthy(self) -> bool:
        """Whether work asked for now would be done."""
        alive = self._thread is None or self._thread.is_alive()
        return alive and not self._closed and self._main.works()

    def close(self) -> None:
        """Stop the work, keeping the finished blocks in the cache."""
        self._closed = True
        self._wake.set()
        if self._thread:
            self._thread.join()
        for lane in self._lanes:
            lane.pool.close()

    @property
    def _running(self) -> int:
        return sum(len(lane.running) for lane in self._lanes)

    def _lane_of(self, entry: Entry) -> Lane:
        return self._own if entry.task.supplied_by_user else self._main

    def _serve(self) -> None:
        next_save = 0.0
        # Entries that grow are gathered, and fall due together, so that each is written once for many blocks.
        due: set[Entry] = set()
        while not self._closed:
            self._wake.wait(timeout=0 if due else 1.0)
            self._wake.clear()
            if sum(self._collect(lane) + self._start_bundles(lane) for lane in self._lanes):
                with self._changed:
                    self._changed.notify_all()
            if time.monotonic() >= next_save or (self._grown and not self._running):
                due, self._grown, next_save = due | self._grown, set(), time.monotonic() + _SAVE_EVERY
                with self._changed:
                    self.cache.trim(in_use=due.union(*(lane.turns.wanted() for lane in self._lanes)))
            # A class leaves hundreds of tasks to write, and the pool must not stand idle meanwhile.
            while due:
                self.cache.save(due.pop())
                if self._wake.is_set():
                    break
        for entry in due | self._grown:
            self.cache.save(entry)

    def _collect(self, lane: Lane) -> int:
        """Returns how many bundles ended."""
        ended = [future for future in lane.running if future.done()]
        with self._changed:
            for future in ended:
                self._grown |= lane.collect(future)
            lane.turns.drop_lapsed()
        return len(ended)

    def _start_bundles(self, lane: Lane) -> int:
        """Returns how many began."""
        begun = 0
        while not self._closed:
            with self._changed:
                if (turn := lane.next_turn()) is None:
                    break
            lane.start(turn).add_done_callback(lambda _: self._wake.set())
            begun += 1
        return begun
