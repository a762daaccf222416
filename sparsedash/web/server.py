"""Runs the app under a production server: gunicorn, or waitress where gunicorn cannot run."""

import signal
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import psutil

from sparsedash.web.capacity import IDLE_SECONDS, THREADS

Build = Callable[[str], Any]
"""Makes a Flask app, given the address at which other machines reach it."""
_WAITRESS = {
    "threads": THREADS,
    # On Windows, `select` takes at most 512 sockets.
    "connection_limit": 500,
    "channel_timeout": IDLE_SECONDS,
    "cleanup_interval": 5,
    # SPARSEDASH_PROXIES decides which of them to trust.
    "clear_untrusted_proxy_headers": False,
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


def _load(host: str, port: int, build: Build) -> Any:
    return build(next(iter(network_addresses(host, port)), ""))


def run_waitress(host: str, port: int, build: Build) -> None:
    import waitress

    if threading.current_thread() is threading.main_thread():
        for number in signal.Signals:
            # Left alone, these end the process without the clean-up below.
            if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda *_: sys.exit())
    server = _load(host, port, build)
    server.extensions["sparsedash"].start()
    try:
        waitress.serve(server, host=host, port=port, **_WAITRESS)
    finally:
        server.extensions["sparsedash"].stop()


def run_gunicorn(host: str, port: int, build: Build) -> None:
    from sparsedash.web.under_gunicorn import run_in_terminal

    run_in_terminal(_address(host, port), lambda: _load(host, port, build))


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _register(functions: Sequence[Callable[..., Any]]) -> str:
    """Adds the owner's solvers, and returns the query that shows them."""
    from sparsedash.compute.watchdog import watched
    from sparsedash.experiment.own_solver import as_solvers
    from sparsedash.experiment.settings import DEFAULT_METHODS
    from sparsedash.solvers import SOLVERS

    own = {solver.key: solver for solver in as_solvers([watched(function) for function in functions])}
    SOLVERS.update(own)
    return "?methods=" + ",".join([*own, *DEFAULT_METHODS])


def _run(host: str, port: int, build: Build, query: str = "") -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise ValueError(f"cannot listen on {_address(host, port)}: {error.strerror}") from None
    print(f"sparsedash is at http://{_address(host, port)}/{query} (Ctrl-C stops it)", flush=True)
    for address in network_addresses(host, port):
        print(f"Phones on the same network can open {address}/{query}", flush=True)
    (run_waitress if sys.platform == "win32" else run_gunicorn)(host, port, build)


def serve_dashboard(build: Build, host: str, port: int, solvers: Sequence[Callable[..., Any]]) -> None:
    _run(host, port, build, _register(solvers) if solvers else "")


def serve_study(path: Path, host: str, port: int) -> None:
    """Serve a study until interrupted. This runs the code that it names. A mistake in it raises ValueError."""
    from sparsedash.web.reader.app import create_study_app
    from sparsedash.web.reader.editions import Editions

    editions = Editions(path)
    _run(host, port, lambda address: create_study_app(editions, network_address=address))
