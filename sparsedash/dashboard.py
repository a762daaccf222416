"""The dashboard with the built-in studies."""

from collections.abc import Callable, Sequence
from typing import Any

from sparsedash.web.server import serve_dashboard


def build_app(network_address: str = "", start_pool: bool = True) -> Any:
    """The Dash app. Its imports are in here, so that gunicorn's master never loads NumPy."""
    from sparsedash.compute.cluster import server_pool

    pool = server_pool()
    if start_pool:
        # First, so that the pool's processes do their imports while this one does its own.
        pool.start()
    from sparsedash.study.built_in import built_in
    from sparsedash.web.app import create_app
    from sparsedash.web.service import default_scheduler

    return create_app(default_scheduler(pool), network_address, built_in())


def build(network_address: str) -> Any:
    return build_app(network_address).server


def serve(host: str = "127.0.0.1", port: int = 8050, solvers: Sequence[Callable[..., Any]] = ()) -> None:
    """Serve the dashboard until you interrupt it. The call does not return.

    Parameters
    ----------
    host : str, default "127.0.0.1"
        The address to listen on. "0.0.0.0" lets in anyone on your network, and there is no login.
    port : int, default 8050
        The port to listen on.
    solvers : sequence of callable, optional
        Your own solvers, to offer on Explore and Your data. Each takes (A, y, noise_var) and returns x.

    References
    ----------
    docs/dashboard.md describes the pages, and docs/hosting.md the limits and the environment variables.
    """
    serve_dashboard(build, host, port, solvers)
