"""Shares one pool between visitors: fair turns, one computation per cell, no work that nobody awaits."""

import logging
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass

from sparsedash.compute.ledger import Entry, Lease, Snapshot
from sparsedash.compute.pool import Pool
from sparsedash.compute.store import Store
from sparsedash.experiments.cell import Demand

LEASE_SECONDS = 5.0
_TASK_SECONDS, _URGENT_TASK_SECONDS = 0.04, 0.012
_URGENT_UP_TO = 1.0
"""First curves jump the queue only if they are cheap; otherwise they would starve everyone else."""
MOST_LEASES_PER_ADDRESS, _MOST_LEASES = 400, 5000
"""A whole lecture hall may sit behind one address."""
_MOST_CRASHES = 3
_SAVE_EVERY = 2.0
_BYTES_IN_MEMORY, _PRIVATE_BYTES_IN_MEMORY = 32 * 2**20, 256 * 2**20
log = logging.getLogger(__name__)


class Busy(Exception):
    """No more visitors can be taken on."""


@dataclass
class _Running:
    lease: Lease
    blocks: list[tuple[Entry, range]]
    estimate: float
    weight: int


class Scheduler:
    """Callers only state wishes and read results. One thread, started on first use, does the rest."""

    def __init__(self, store: Store, pool: Pool) -> None:
        self.pool, self._store = pool, store
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._leases: dict[str, Lease] = {}
        self._waiting: list[Lease] = []
        """The leases that may have work left to start."""
        self._running: dict[Future, _Running] = {}
        self._unsaved: set[Entry] = set()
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
        wants = self._wants(demand)
        with self._changed:
            lease = self._leases.get(visitor)
            if self._closed or (lease and lease.order > order):
                return
            if lease is None:
                neighbours = sum(other.address == address for other in self._waiting)
                if demand and (neighbours >= MOST_LEASES_PER_ADDRESS or len(self._leases) >= _MOST_LEASES):
                    raise Busy(f"This server works for {MOST_LEASES_PER_ADDRESS} pages per address at a time")
                lease = self._leases[visitor] = Lease(wants, -1, 0, address)
            if lease.order < order:
                lease.served = max(lease.served, min((other.served for other in self._waiting), default=0))
                lease.served_since_move = 0
                for entry in wants:
                    if entry.error:  # A fault is never cached: asking afresh tries again.
                        entry.error, entry.crashes = None, 0
            lease.wants, lease.order, lease.expires = wants, order, time.monotonic() + seconds
            if lease not in self._waiting and lease.has_work():
                self._waiting.append(lease)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="scheduler", daemon=True)
                self._thread.start()
        self._wake.set()

    def snapshot(
        self, demand: Demand, until: Callable[[Snapshot], bool] = lambda _: True, timeout: float = 0
    ) -> Snapshot:
        """What is known of `demand`, after waiting at most `timeout` seconds for `until` to hold."""
        wants, deadline = self._wants(demand), time.monotonic() + timeout
        with self._changed:
            while True:
                snapshot, left = Snapshot.of(wants), deadline - time.monotonic()
                if left <= 0 or snapshot.complete or snapshot.errors or self._closed or until(snapshot):
                    return snapshot
                self._changed.wait(left)

    @property
    def crowd(self) -> int:
        """How many visitors are waiting for work to start."""
        return len(self._waiting)

    def forget(self, mark: str) -> None:
        """Drop from memory every cell whose key holds `mark`."""
        with self._changed:
            for key in [key for key in self._entries if mark in key]:
                del self._entries[key]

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

    def _wants(self, demand: Demand) -> dict[Entry, int]:
        # The disk is read outside the lock.
        found = {
            cell: self._entries.get(cell.key) or Entry(cell, {} if cell.private else self._store.load(cell.key))
            for cell in demand
        }
        with self._changed:
            wants = {self._entries.setdefault(cell.key, found[cell]): demand[cell] for cell in demand}
            for cell in demand:
                self._entries.move_to_end(cell.key)
        return wants

    def _serve(self) -> None:
        next_save = 0.0
        while not self._closed:
            self._wake.wait(timeout=1.0)
            self._wake.clear()
            with self._changed:
                for future in [future for future in self._running if future.done()]:
                    self._collect(future)
                now = time.monotonic()
                self._leases = {name: lease for name, lease in self._leases.items() if lease.expires > now}
            while not self._closed and self._start_task():
                pass
            if now >= next_save or (self._unsaved and not self._running):
                self._save()
                next_save = time.monotonic() + _SAVE_EVERY
        self._save()

    def _start_task(self) -> bool:
        with self._changed:
            task = self._next_task()
        if task is None:
            return False
        try:
            future = self.pool.submit([(entry.cell, block) for entry, block in task.blocks])
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self._running[future] = task
        future.add_done_callback(lambda _: self._wake.set())
        return True

    def _next_task(self) -> _Running | None:
        """A few blocks for the visitor who has no curves yet or, failing that, has had the least."""
        if len(self._running) >= self.pool.slots + self.pool.spare:
            return None
        now = time.monotonic()
        waiting = self._waiting = [lease for lease in self._waiting if lease.expires > now and lease.has_work()]
        urgent = [lease for lease in waiting if 0 < lease.seconds_to_first_curves() <= _URGENT_UP_TO]
        if len(self._running) >= self.pool.slots:
            # The spare process is for those who would otherwise wait behind someone's long blocks.
            if all(task.estimate <= 2 * _TASK_SECONDS for task in self._running.values()):
                return None
            waiting = urgent
        if not waiting:
            return None
        sharing = Counter(lease.address for lease in waiting)
        lease = min(waiting, key=lambda each: each.served)
        # Cheap first curves go before all refinement. Costly ones take their fair turn, or a class would starve them.
        if urgent and not lease.seconds_to_first_curves() > _URGENT_UP_TO:
            lease = min(urgent, key=lambda each: each.served_since_move)
        task = _Running(lease, [], 0.0, sharing[lease.address])
        while task.estimate < (_URGENT_TASK_SECONDS if urgent else _TASK_SECONDS) and (entry := lease.next_entry()):
            if task.blocks and entry.cell.is_single != task.blocks[0][0].cell.is_single:
                break
            block = entry.claim()
            task.blocks.append((entry, block))
            # Each block also pays for Python's overhead on every iteration.
            task.estimate += entry.cell.seconds * len(block) + (0 if entry.cell.is_single else 0.002)
        lease.charge(task.estimate * task.weight)
        return task

    def _collect(self, future: Future) -> None:
        task = self._running.pop(future)
        fault = BrokenExecutor("cancelled") if future.cancelled() else future.exception()
        self._lost_in_a_row = self._lost_in_a_row + 1 if fault else 0
        if fault:
            log.warning("A compute task was lost: %r", fault)
            for entry, _ in task.blocks:
                entry.release()
                entry.crashes += 1
                if entry.crashes >= _MOST_CRASHES or not isinstance(fault, BrokenExecutor):
                    entry.error = f"{entry.cell.method.label} could not be run ({type(fault).__name__})"
        else:
            outcomes, seconds = future.result()
            task.lease.charge((seconds - task.estimate) * task.weight)
            for (entry, block), outcome in zip(task.blocks, outcomes, strict=True):
                if isinstance(outcome, str):
                    log.error("%s failed at %s\n%s", entry.cell.method.key, entry.cell.point, outcome)
                    entry.release()
                    entry.error = f"{entry.cell.method.label} stopped with an error"
                    # Only the owner's own functions are explained: other faults are for the log, not for visitors.
                    if entry.cell.method.supplied_by_user:
                        entry.error += f" ({outcome.splitlines()[-1]})"
                else:
                    entry.add(block, outcome)
                    entry.crashes = 0
                    self._unsaved.add(entry)
        # A lost block is open again, perhaps for a lease that had nothing left to start.
        if fault:
            self._waiting = list(self._leases.values())
        self._changed.notify_all()

    def _save(self) -> None:
        """Write what has grown, then forget the least recently used cells that nobody awaits."""
        while self._unsaved:
            entry = self._unsaved.pop()
            if not entry.cell.private:
                self._store.save(entry.cell.key, entry.samples)
        with self._changed:
            # Private results have no copy on disk, so a busy class must not be able to push them out.
            for private, budget in ((False, _BYTES_IN_MEMORY), (True, _PRIVATE_BYTES_IN_MEMORY)):
                self._evict([entry for entry in self._entries.values() if entry.cell.private == private], budget)

    def _evict(self, entries: list[Entry], budget: int) -> None:
        if (held := sum(entry.size for entry in entries)) <= budget:
            return
        wanted = {entry for lease in self._leases.values() for entry in lease.wants}
        for entry in entries:
            if held > 0.8 * budget and entry not in wanted:
                held -= self._entries.pop(entry.cell.key).size
