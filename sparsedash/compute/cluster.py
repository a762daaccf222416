"""A pool on Dask distributed, for when SPARSEDASH_SCHEDULER names a scheduler."""

import logging
import os
import threading
from concurrent.futures import Future
from typing import Any

from sparsedash.compute.machine import processes_that_fit, usable_cores
from sparsedash.compute.pool import Pool
from sparsedash.compute.worker import Bundle, run_remotely

BUNDLES_PER_THREAD = 2
"""One waits behind each running bundle, to cover the round trip."""
_COUNT_EVERY, _PATIENCE_SECONDS = 1.0, 5
log = logging.getLogger(__name__)


class ClusterPool(Pool):
    """Follows the cluster's size. While it has no workers, or is out of reach, bundles run on this machine."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ValueError('SPARSEDASH_SCHEDULER needs Dask: pip install ".[dask]"') from None

        self._connect = lambda: Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        try:
            self._client: Any = self._connect()
        except OSError:
            raise ValueError(f"no Dask scheduler answers at {address} (SPARSEDASH_SCHEDULER)") from None
        self._local = Pool.of_processes(usable_cores())
        super().__init__(self._local.slots)
        self._is_empty = False
        self._sent: list[Future] = []
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._resize()
        threading.Thread(target=self._follow, name="cluster", daemon=True).start()

    def submit(self, bundle: Bundle) -> Future:
        # Uploads and users' own functions exist only on this machine.
        if any(task.private for task, _ in bundle):
            return self._local.submit(bundle)
        with self._lock:
            if self._client.status != "running":
                return self._local.submit(bundle)
            if self._is_empty:
                self._ask_for_a_worker()
                return self._local.submit(bundle)
            keys = [task.key for task, _ in bundle]
            future: Future = self._client.get_executor(pure=False).submit(run_remotely, bundle, keys)
            self._sent = [*(sent for sent in self._sent if not sent.done()), future]
            return future

    def close(self) -> None:
        self._closed.set()
        self._local.close()
        self._client.close()

    def _ask_for_a_worker(self) -> None:
        """An adaptive cluster grows from nothing only while it has a bundle, so it gets one that does nothing."""
        from distributed import fire_and_forget

        fire_and_forget(self._client.submit(int))

    def _follow(self) -> None:
        while not self._closed.wait(_COUNT_EVERY):
            self._resize()
        self._client.close()  # It may have connected again while the pool was closing.

    def _threads(self) -> int:
        try:
            if self._client.status == "closed":
                self._client = self._connect()
            return int(sum(self._client.nthreads(callback_timeout=_PATIENCE_SECONDS).values()))
        except Exception:  # Dask raises a bare Exception, among others, while it is disconnected.
            return 0

    def _resize(self) -> None:
        threads = self._threads()
        with self._lock:
            if not (threads or self._is_empty or self._closed.is_set()):
                log.warning("No Dask worker is in reach, so trials run on this machine until one is.")
                for future in self._sent:
                    future.cancel()
            self._is_empty, self.slots = not threads, BUNDLES_PER_THREAD * threads or self._local.slots


def cluster_pool() -> Pool | None:
    address = os.environ.get("SPARSEDASH_SCHEDULER")
    return ClusterPool(address) if address else None


def server_pool() -> Pool:
    """The cluster if there is one. Otherwise a process for each core, and a spare one if it fits."""
    cores = usable_cores()
    return cluster_pool() or Pool.of_processes(cores, spare=int(processes_that_fit() > cores))
