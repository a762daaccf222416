"""Where tasks run: a pool of single-threaded processes, or a thread of this one."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

import loky

from sparsedash.compute.worker import Task, run_task
from sparsedash.compute.worker_start import prepare

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**24)}
"""glibc would hand each large temporary back to the system, and fetching it again can take a fifth of the time."""


class Pool:
    """`slots` tasks run at a time; `spare` more may start when they are short and someone is waiting."""

    def __init__(self, make_executor: Callable[[], Executor], slots: int, spare: int = 0) -> None:
        self._make_executor, self.slots, self.spare = make_executor, slots, spare
        self._executor: Executor | None = None

    @classmethod
    def of_processes(cls, slots: int, spare: int = 0) -> "Pool":
        def make() -> Executor:
            executor: Executor = loky.ProcessPoolExecutor(
                slots + spare, initializer=prepare, initargs=(os.getpid(),), env=_ONE_THREAD | _KEEP_FREED_MEMORY
            )
            return executor

        return cls(make, slots, spare)

    @classmethod
    def in_process(cls) -> "Pool":
        return cls(lambda: ThreadPoolExecutor(1), 1)

    def submit(self, task: Task) -> Future:
        """A pool that lost a process is replaced."""
        self._executor = self._executor or self._make_executor()
        try:
            return self._executor.submit(run_task, task)
        except BrokenExecutor:
            self.close()
            self._executor = self._make_executor()
            return self._executor.submit(run_task, task)

    def close(self) -> None:
        if isinstance(self._executor, loky.ProcessPoolExecutor):
            self._executor.shutdown(kill_workers=True)
        elif self._executor:
            self._executor.shutdown()
        self._executor = None


class PoolWithCaller(Pool):
    """`slots` processes, counting this one. It can start at once, while the others are still importing."""

    def __init__(self, slots: int) -> None:
        super().__init__(lambda: ThreadPoolExecutor(1), slots)
        self._others = Pool.of_processes(slots - 1)
        self._latest: Future | None = None

    def submit(self, task: Task) -> Future:
        if self._latest and not self._latest.done():
            return self._others.submit(task)
        self._latest = super().submit(task)
        return self._latest

    def close(self) -> None:
        self._others.close()
        super().close()
