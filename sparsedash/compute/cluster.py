"""A pool on Dask distributed, for when SPARSEDASH_SCHEDULER names a scheduler."""

import os
from concurrent.futures import Future
from typing import Any

from sparsedash.compute.pool import Pool
from sparsedash.compute.worker import Task, run_remotely

_TASKS_PER_THREAD = 2
"""One waits behind each running task, to cover the round trip."""


class ClusterPool(Pool):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ValueError('SPARSEDASH_SCHEDULER needs Dask: pip install ".[dask]"') from None

        def connect() -> Any:
            try:
                self._client = Client(address, timeout=5, set_as_default=False)
            except OSError:
                raise ValueError(f"no Dask scheduler answers at {address} (SPARSEDASH_SCHEDULER)") from None
            self.slots = _TASKS_PER_THREAD * max(1, sum(self._client.nthreads().values()))
            return self._client.get_executor(pure=False)

        super().__init__(connect, slots=1)
        self._executor = connect()
        self._local = Pool.of_processes(1)

    def submit(self, task: Task) -> Future:
        # Uploads and users' own functions exist only on this machine.
        if any(cell.private for cell, _ in task):
            return self._local.submit(task)
        if self._executor is None or self._client.status != "running":
            self._executor = self._make_executor()
        return self._executor.submit(run_remotely, task, [cell.key for cell, _ in task])

    def close(self) -> None:
        self._local.close()
        self._client.close()


def cluster_pool() -> Pool | None:
    address = os.environ.get("SPARSEDASH_SCHEDULER")
    return ClusterPool(address) if address else None
