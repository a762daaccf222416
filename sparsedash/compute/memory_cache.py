"""The tasks in memory: read from the cache on first use, written back as they grow, and dropped when room runs out."""

import threading
from collections import OrderedDict
from collections.abc import Collection

from sparsedash.compute.ledger import Entry, Wants
from sparsedash.compute.store import Store
from sparsedash.experiment.task import Demand

_BYTES, _PRIVATE_BYTES = 12 * 2**20, 256 * 2**20
"""Private results have no copy on disk, so a busy class must not be able to push them out."""


class MemoryCache:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.entries: OrderedDict[str, Entry] = OrderedDict()
        """By task key, the least recently used first."""
        self._lock = threading.Lock()

    def fetch(self, demand: Demand) -> Wants:
        # The disk is read outside the lock.
        found = {
            task: self.entries.get(task.key) or Entry(task, {} if task.private else self.store.load(task.key))
            for task in demand
        }
        with self._lock:
            wants = {self.entries.setdefault(task.key, found[task]): demand[task] for task in demand}
            for task in demand:
                self.entries.move_to_end(task.key)
        return wants

    def save(self, entry: Entry) -> None:
        if not entry.task.private:
            self.store.save(entry.task.key, entry.samples)

    def forget(self, mark: str) -> None:
        """Drop every task whose key holds `mark`."""
        with self._lock:
            for key in [key for key in self.entries if mark in key]:
                del self.entries[key]

    def trim(self, in_use: Collection[Entry]) -> None:
        with self._lock:
            for private, budget in ((False, _BYTES), (True, _PRIVATE_BYTES)):
                entries = [entry for entry in self.entries.values() if entry.task.private == private]
                if (held := sum(entry.size for entry in entries)) <= budget:
                    continue
                for entry in entries:
                    if held > 0.8 * budget and entry not in in_use:
                        held -= self.entries.pop(entry.task.key).size
