"""A bar on standard error for a long run, if that is a terminal.

A thread draws it, so that the clock also runs through a stage that reports nothing, such as an SVD. Starting a thread
takes longer than solving a small problem, so runs that begin close together share one.
"""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

Progress = Callable[[str, float], None]
"""Takes the name of a stage, and the share of it that is done."""
DELAY, _REFRESH = 1.5, 0.2
"""Seconds."""
_SILENT = nullcontext()


def terminal_progress() -> AbstractContextManager[Progress | None]:
    return _Run() if sys.stderr and sys.stderr.isatty() else _SILENT


class _Run:
    running: ClassVar[set[_Run]] = set()
    watched_until: ClassVar[float] = 0
    """The latest thread will find any run that begins before this time."""

    def __init__(self) -> None:
        self.lock, self.started = threading.Lock(), time.monotonic()
        self.latest: tuple[str, float] | None = None
        self.bar: Any = None

    def __enter__(self) -> Progress:
        self.running.add(self)
        if (now := time.monotonic()) >= _Run.watched_until:
            _Run.watched_until = now + _REFRESH
            threading.Thread(target=_watch, daemon=True).start()
        return self.report

    def __exit__(self, *error: object) -> None:
        self.running.discard(self)
        with self.lock:
            if self.bar is not None:
                self.bar.close()

    def report(self, stage: str, share: float) -> None:
        self.latest = stage, share

    def draw(self) -> None:
        with self.lock:
            if self not in self.running or (elapsed := time.monotonic() - self.started) < DELAY:
                return
            from tqdm import tqdm

            if self.bar is None:
                self.bar = tqdm(desc="solving", total=1.0, leave=False, bar_format="{desc}")
            if latest := self.latest:
                self.bar.desc, self.bar.n = latest
            self.bar.bar_format = ("{l_bar}{bar}| " if latest else "{desc}: ") + tqdm.format_interval(elapsed)
            self.bar.refresh()


def _watch() -> None:
    """Draw the runs that are under way after a moment, until they end."""
    time.sleep(_REFRESH)
    runs = _Run.running.copy()
    while runs := runs & _Run.running:
        for run in runs:
            run.draw()
        time.sleep(_REFRESH)
