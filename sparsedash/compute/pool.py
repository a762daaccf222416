"""Where bundles run: single-threaded processes, or this one."""

import contextvars
import os
import signal
import sys
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker

import loky

from sparsedash.compute.loading import ONE_THREAD
from sparsedash.compute.worker import Bundle, run_bundle
from sparsedash.compute.worker_start import prepare
from sparsedash.experiment.task import Task

_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**24)}
"""glibc would hand each large temporary back to the system, and fetching it again can take a fifth of the time."""


class Pool(ABC):
    """`slots` bundles run at a time; `spare` more may start when they are short and someone is waiting."""

    def __init__(self, slots: int, spare: int = 0) -> None:
        self.slots, self.spare = slots, spare

    @abstractmethod
    def submit(self, bundle: Bundle) -> Future: ...

    @abstractmethod
    def close(self) -> None: ...

    def start(self) -> None:  # noqa: B027  (most pools have nothing to start)
        """Have the processes begin their imports now, and not at the first bundle."""

    @staticmethod
    def of_processes(slots: int, spare: int = 0) -> Pool:
        # Loky replaces a process that has grown by 300 MB, as loading the chains can make it. No work is lost.
        warnings.filterwarnings("ignore", "A worker was restarted while some jobs", UserWarning)

        def make() -> Executor:
            executor: Executor = loky.ProcessPoolExecutor(
                slots, initializer=prepare, initargs=(os.getpid(),), env=ONE_THREAD | _KEEP_FREED_MEMORY
            )
            with _interrupts_held():
                executor.submit(int)  # The first call starts the processes.
            return executor

        usual = _ExecutorPool(make, slots)
        return _PoolWithSpare(usual, Pool.of_processes(spare)) if spare else usual

    @staticmethod
    def in_process() -> Pool:
        return _ExecutorPool(lambda: ThreadPoolExecutor(1), 1)


class _ExecutorPool(Pool):
    def __init__(self, make_executor: Callable[[], Executor], slots: int) -> None:
        super().__init__(slots)
        self._make_executor = make_executor
        self._executor: Executor | None = None

    def start(self) -> None:
        self._started()

    def _started(self) -> Executor:
        self._executor = self._executor or self._make_executor()
        return self._executor

    def submit(self, bundle: Bundle) -> Future:
        """A pool that lost a process is replaced."""
        try:
            return self._started().submit(run_bundle, bundle)
        except BrokenExecutor:
            self.close()
            return self._started().submit(run_bundle, bundle)

    def close(self) -> None:
        if isinstance(self._executor, loky.ProcessPoolExecutor):
            self._executor.shutdown(kill_workers=True)
            _await_feeders()
        elif self._executor:
            self._executor.shutdown()
        self._executor = None


def _await_feeders() -> None:
    """loky does not wait for the thread that frees a queue's locks, and warns of a leak if Python exits first."""
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(0.02)  # Those of other pools go on.


class _PoolWithSpare(Pool):
    """The spare processes get a bundle only while the others are all busy.

    With one queue for all, they would take their share of long work too, and keep its large matrices.
    """

    def __init__(self, usual: Pool, spare: Pool) -> None:
        super().__init__(usual.slots, spare.slots)
        self._usual, self._spare = usual, spare
        self._running: list[Future] = []

    def start(self) -> None:
        self._usual.start()
        self._spare.start()

    def submit(self, bundle: Bundle) -> Future:
        self.start()
        self._running = [future for future in self._running if not future.done()]
        if len(self._running) >= self.slots:
            return self._spare.submit(bundle)
        self._running.append(future := self._usual.submit(bundle))
        return future

    def close(self) -> None:
        self._usual.close()
        self._spare.close()


class SeparateProcesses(Pool):
    """Each starts when it is first needed, and one that dies takes only its own bundle with it."""

    def __init__(self, slots: int) -> None:
        super().__init__(slots)
        self._latest: dict[Pool, Future | None] = {Pool.of_processes(1): None for _ in range(slots)}

    def submit(self, bundle: Bundle) -> Future:
        idle = next(process for process, latest in self._latest.items() if latest is None or latest.done())
        future = self._latest[idle] = idle.submit(bundle)
        return future

    def close(self) -> None:
        for process in self._latest:
            process.close()


class PoolWithCaller(Pool):
    """This process and, once it has grown, others. This one can work while they are still importing.

    Its share runs in the thread that calls `work`, since Ctrl-C can interrupt no other.
    """

    def __init__(self) -> None:
        super().__init__(1)
        self._others = Pool.of_processes(0)
        self._share: tuple[Bundle, Future] | None = None

    def grow(self, slots: int) -> None:
        """From this process alone. Bundles may be under way."""
        self._others = Pool.of_processes(slots - 1)
        self.slots = slots

    def grow_when_ready(self, slots: int, tasks: Iterable[Task]) -> None:
        """Each other process gets its slot only once it is prepared for the tasks.

        A bundle that went to it sooner would keep the caller waiting, even if all the rest were done.
        """
        self._others = Pool.of_processes(slots - 1)
        preparing = [(task, range(0)) for task in {task.kernels: task for task in tasks}.values()]
        for _ in range(slots - 1):
            self._others.submit(preparing).add_done_callback(self._add_slot)

    def _add_slot(self, _: Future) -> None:
        self.slots += 1

    def submit(self, bundle: Bundle) -> Future:
        if self._share:
            return self._others.submit(bundle)
        future: Future = Future()
        self._share = bundle, future
        return future

    def has_work(self) -> bool:
        return self._share is not None

    def work(self) -> None:
        if self._share:
            bundle, future = self._share
            with _insistent_interrupts():
                # An empty context leaves out the caller's `numpy.errstate`, which the other processes lack too.
                outcome = contextvars.Context().run(run_bundle, bundle)
            self._share = None
            future.set_result(outcome)

    def close(self) -> None:
        self._others.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile inherits this, so Ctrl-C cannot break into it before it is set to ignore that."""
    if sys.platform == "win32":
        yield
        return
    # loky would start it along with the first process, and starting it lets interrupts through again.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _insistent_interrupts() -> Iterator[None]:
    """Raises Ctrl-C again on the way out, as a bare `except` in a user's function may have caught it."""
    usual, pressed = signal.default_int_handler, False
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        raise KeyboardInterrupt
