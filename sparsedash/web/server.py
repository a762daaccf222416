"""Runs the app under a production server: gunicorn, or waitress where gunicorn cannot run."""

import socket
import sys
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from typing import Any

import psutil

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
    "worker_connections": 2000,
    "graceful_timeout": 3,
    "control_socket_disable": True,
    "post_worker_init": lambda worker: worker.wsgi.extensions["sparsedash"].start(),
    "worker_exit": _stop,
}


def network_addresses(host: str, port: int) -> list[str]:
    """Where phones on the same network can reach a server bound to every interface."""
    if host != "0.0.0.0":
        return []
    up = (found for name, found in psutil.net_if_addrs().items() if psutil.net_if_stats()[name].isup)
    ips = [ip_address(each.address) for found in up for each in found if each.family == socket.AF_INET]
    # Home and campus networks before the 172.x ones that Docker makes.
    usable = sorted((ip for ip in ips if not (ip.is_loopback or ip.is_link_local)), key=lambda ip: ip.packed[0] == 172)
    return [f"http://{ip}:{port}" for ip in usable]


def _load(host: str, port: int) -> Any:
    from sparsedash.web.app import create_app

    return create_app(network_address=next(iter(network_addresses(host, port)), "")).server


def run_waitress(host: str, port: int) -> None:
    import waitress

    server = _load(host, port)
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
            return _load(host, port)

    Application().run()


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _register(functions: Sequence[Callable[..., Any]]) -> str:
    """Adds the owner's solvers, and returns the query that shows them."""
    from sparsedash.experiments.own_solver import as_solvers
    from sparsedash.experiments.settings import DEFAULT_METHODS
    from sparsedash.solvers import SOLVERS

    own = {solver.key: solver for solver in as_solvers(functions)}
    SOLVERS.update(own)
    return "?methods=" + ",".join([*own, *DEFAULT_METHODS])


def serve(host: str = "127.0.0.1", port: int = 8050, solvers: Sequence[Callable[..., Any]] = ()) -> None:
    """Serve the dashboard until interrupted. `solvers` are functions of (A, y, noise variance) that return x."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise ValueError(f"cannot listen on {_address(host, port)}: {error.strerror}") from None
    query = _register(solvers) if solvers else ""
    print(f"sparsedash is at http://{_address(host, port)}/{query} (Ctrl-C stops it)", flush=True)
    for address in network_addresses(host, port):
        print(f"Phones on the same network can open {address}/{query}", flush=True)
    (run_waitress if sys.platform == "win32" else run_gunicorn)(host, port)
