"""The dashboard with the built-in studies."""

from collections.abc import Callable, Sequence
from typing import Any

from sparsedash.web.server import serve_dashboard


def build(network_address: str) -> Any:
    """Called in the worker, so that gunicorn's master never imports NumPy."""
    from sparsedash.study.built_in import built_in
    from sparsedash.web.app import create_app

    return create_app(network_address=network_address, library=built_in()).server


def serve(host: str = "127.0.0.1", port: int = 8050, solvers: Sequence[Callable[..., Any]] = ()) -> None:
    """Serve the dashboard until interrupted. `solvers` are functions of (A, y, noise variance) that return x."""
    serve_dashboard(build, host, port, solvers)
