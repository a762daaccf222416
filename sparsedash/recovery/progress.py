"""A bar on standard error for a long run, if that is a terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Progress = Callable[[str, float], None]
"""Takes the name of a stage, and the share of it that is done."""
DELAY, _REFRESH = 1.5, 0.2
"""Seconds."""


def terminal_progress() -> AbstractContextManager[Progress | None]:
    return _bar() if sys.stderr and sys.stderr.isatty() else nullcontext()


@contextmanager
def _bar() -> Iterator[Progress]:
    """A thread draws it, so that the clock also runs through a stage that reports nothing, such as an SVD."""
    latest: tuple[str, float] | None = None
    ended, started = threading.Event(), time.monotonic()

    def report(stage: str, share: float) -> None:
        nonlocal latest
        latest = stage, share

    def draw() -> None:
        if ended.wait(DELAY):
            return
        from tqdm import tqdm

        with tqdm(desc="solving", total=1.0, leave=False, bar_format="{desc}") as bar:
            while not ended.is_set():
                if latest:
                    bar.desc, bar.n = latest
                clock = tqdm.format_interval(time.monotonic() - started)
                bar.bar_format = ("{l_bar}{bar}| " if latest else "{desc}: ") + clock
                bar.refresh()
                ended.wait(_REFRESH)

    (thread := threading.Thread(target=draw, daemon=True)).start()
    try:
        yield report
    finally:
        ended.set()
        thread.join()
