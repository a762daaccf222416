"""Runs the app under a production server: gunicorn, or waitress where gunicorn cannot run."""

import socket
import sys
from typing import Any

THREADS = 48
"""A reply may wait briefly for results, and a waiting thread costs nothing."""


def _stop(arbiter: Any, worker: Any) -> None:
    # The master calls this too, for a worker whose app it never loaded.
    if server := getattr(worker, "wsgi", None):
        server.extensions["sparsedash"].stop()


GUNICORN = {
    # A second worker would start a second pool.
    "workers": 1,
    "worker_class": "gthread",
    "threads": THREADS,
    "keepalive": 30,
    "graceful_timeout": 3,
    "control_socket_disable": True,
    "post_worker_init": lambda worker: worker.wsgi.extensions["sparsedash"].start(),
    "worker_exit": _stop,
}


def _load() -> Any:
    from sparsedash.web.app import create_app

    return create_app().server


def run_waitress(host: str, port: int) -> None:
    import waitress

    server = _load()
    server.extensions["sparsedash"].start()
    try:
        waitress.serve(server, host=host, port=port, threads=THREADS)
    finally:
        server.extensions["sparsedash"].stop()


def run_gunicorn(host: str, port: int) -> None:
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in {**GUNICORN, "bind": _address(host, port), "loglevel": "warning"}.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return _load()

    Application().run()


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def serve(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise ValueError(f"cannot listen on {_address(host, port)}: {error.strerror}") from None
    print(f"sparsedash is at http://{_address(host, port)}/ (Ctrl-C stops it)", flush=True)
    (run_waitress if sys.platform == "win32" else run_gunicorn)(host, port)
