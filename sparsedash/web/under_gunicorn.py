"""gunicorn's settings, and the hooks that start and stop the service with its worker. Not for Windows."""

import os
import resource
import signal
import threading
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication

from sparsedash.compute.loading import ONE_THREAD, loading_for_good
from sparsedash.web.capacity import IDLE_SECONDS, IN_WORKER, THREADS

_MOST_CONNECTIONS = 2000
_FILES_PER_CONNECTION = 2
"""Its socket, and as much again for uploads, the cache and the pool's pipes."""


def _allow_connections() -> int:
    """Raises the limit on open files, which is 256 on macOS, and returns how many connections fit under it."""
    limits, wanted = resource.getrlimit(resource.RLIMIT_NOFILE), _FILES_PER_CONNECTION * _MOST_CONNECTIONS
    soft, allowed = (wanted if limit == resource.RLIM_INFINITY else min(limit, wanted) for limit in limits)
    if soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, limits[1]))
    return allowed // _FILES_PER_CONNECTION


def _ignore_hang_up() -> None:
    """A closing terminal signals every process. The master decides what follows, so the pool must inherit this."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)


def _forked(arbiter: Any, worker: Any) -> None:
    os.environ.update(ONE_THREAD | {IN_WORKER: "1"})


def _start(worker: Any) -> None:
    _ignore_hang_up()
    # The master kills the worker when this time is up, so requests get only part of it, and `_stop` the rest.
    worker.cfg.set("graceful_timeout", worker.cfg.graceful_timeout // 3)
    worker.wsgi.extensions["sparsedash"].start()


def _stop(arbiter: Any, worker: Any) -> None:
    # The master calls this too, for a worker whose app it never loaded.
    if server := getattr(worker, "wsgi", None):
        # Ctrl-C arrives twice: from the terminal, and again from the master.
        for number in (signal.SIGINT, signal.SIGQUIT):
            signal.signal(number, signal.SIG_IGN)
        server.extensions["sparsedash"].stop()
        # Python would wait at exit for the thread of a stalled request.
        deadline = threading.Timer(1, os._exit, [0])
        deadline.daemon = True
        deadline.start()


def settings() -> dict[str, Any]:
    return {
        # A second worker would start a second pool.
        "workers": 1,
        "worker_class": "gthread",
        "threads": THREADS,
        "keepalive": IDLE_SECONDS,
        "worker_connections": _allow_connections(),
        "graceful_timeout": 8,
        "control_socket_disable": True,
        "post_fork": _forked,
        "post_worker_init": _start,
        "worker_exit": _stop,
    }


def run_in_terminal(address: str, load: Callable[[], Any]) -> None:
    """To gunicorn SIGHUP means "reload". Here it stops the server, unless `nohup` has said to ignore it."""
    ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    def when_ready(arbiter: Any) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN if ignored else lambda _, at: arbiter.signal(signal.SIGTERM, at))

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in {**settings(), "bind": address, "loglevel": "warning", "when_ready": when_ready}.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            _ignore_hang_up()
            with loading_for_good():
                return load()

    Application().run()
