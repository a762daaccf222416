"""How a pool process starts. NumPy is not imported up here, so that it loads at the lower priority."""

import os
import signal
import threading
import time


def prepare(parent: int) -> None:
    """Yield the CPU to the web server, leave Ctrl-C to the parent, and never outlive it."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    import sparsedash.experiments.settings  # noqa: F401  (loads every method before the first task)
