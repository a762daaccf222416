"""Slow requests wait their turn, and never take the threads that keep pages live."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import ServiceUnavailable

from sparsedash.web.capacity import THREADS

AT_ONCE = 4
MOST_IN_LINE, MOST_IN_ALL_LINES = THREADS * 2 // 3, THREADS * 3 // 4
"""A waiting request holds a thread. One full line leaves room in the other, and both leave room for the live loop."""
_PATIENCE_SECONDS = 45
"""Proxies give up on a request after a minute."""


def _busy() -> ServiceUnavailable:
    """The page asks again when it sees Retry-After, so the line goes on in the browsers."""
    return ServiceUnavailable("The server is busy with other visitors' files. Try again in a moment.", retry_after=2)


class Allowance:
    """An amount that the requests under way share."""

    def __init__(self, amount: int) -> None:
        self._left, self._lock = amount, threading.Lock()

    @contextmanager
    def taking(self, amount: int = 1) -> Iterator[None]:
        with self._lock:
            if amount > self._left:
                raise _busy()
            self._left -= amount
        try:
            yield
        finally:
            with self._lock:
                self._left += amount


class Line:
    """A request takes a place, and then a turn for the work itself. One that is only slow to arrive holds no turn."""

    def __init__(self, threads: Allowance) -> None:
        self._threads, self._places = threads, Allowance(MOST_IN_LINE)
        self._turns = threading.BoundedSemaphore(AT_ONCE)

    @contextmanager
    def place(self) -> Iterator[None]:
        with self._places.taking(), self._threads.taking():
            yield

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._turns.acquire(timeout=_PATIENCE_SECONDS):
            raise _busy()
        try:
            yield
        finally:
            self._turns.release()
