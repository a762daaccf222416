"""What a command needs of its own process: its streams, and where it looks for modules."""

import ctypes
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def print_in_utf8() -> None:
    """Windows gives redirected output a code page with no Greek letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def current_folder_last() -> Iterator[None]:
    """`python -m`, which also starts pool processes, would take a `signal.py` here for the standard library's."""
    path, setting = list(sys.path), os.environ.get("PYTHONSAFEPATH")
    home = Path(__file__).resolve().parents[2]
    sys.path.sort(key=lambda entry: Path(entry).resolve() == Path.cwd() != home)
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        sys.path[:] = path
        del os.environ["PYTHONSAFEPATH"]
        os.environ.update({} if setting is None else {"PYTHONSAFEPATH": setting})


@contextmanager
def output_diverted() -> Iterator[None]:
    """Sends standard output to standard error, even that of compiled code and of child processes."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)
