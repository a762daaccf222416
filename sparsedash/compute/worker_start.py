"""How a pool process starts. NumPy is not imported up here, so that it loads at the lower priority."""

import ctypes
import os
import platform
import signal
import threading
import time
from contextlib import suppress

import psutil

from sparsedash.compute.loading import loading_for_good


def _exit_after(parent: int) -> None:
    # On Windows `getppid` never changes, and in a virtual environment it names a launcher.
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


def _return_freed_memory() -> None:
    """glibc keeps what large arrays have freed, for reuse. Handing it back now and then costs little."""
    trim = ctypes.CDLL(None).malloc_trim
    while True:
        time.sleep(0.5)
        trim(0)


def prepare(parent: int) -> None:
    """Yield the CPU to the web server, leave Ctrl-C to the parent, and never outlive it."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})  # The parent had it held until now.
    threading.Thread(target=_exit_after, args=(parent,), daemon=True).start()
    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=_return_freed_memory, daemon=True).start()
    with loading_for_good():
        import sparsedash.experiment.settings  # noqa: F401  (loads every method before the first bundle)
