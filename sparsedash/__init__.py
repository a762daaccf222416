"""Sparse recovery against its theoretical limits: `solve`, `bound`, `sweep` and `figure`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sparsedash.version import __version__

if TYPE_CHECKING:
    from sparsedash.api import figure, sweep
    from sparsedash.dashboard import serve
    from sparsedash.interactive import Estimate, SolveWarning, solve
    from sparsedash.publication import publish
    from sparsedash.recovery.limits import bound

__all__ = ["Estimate", "SolveWarning", "__version__", "bound", "figure", "publish", "serve", "solve", "sweep"]

_HOMES = {
    "bound": "recovery.limits",
    "figure": "api",
    "publish": "publication",
    "serve": "dashboard",
    "sweep": "api",
}
_HOMES |= dict.fromkeys(("Estimate", "SolveWarning", "solve"), "interactive")


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `--help` and the gunicorn master never import NumPy.
    if name in _HOMES:
        globals()[name] = found = getattr(import_module(f"sparsedash.{_HOMES[name]}"), name)
        return found
    raise AttributeError(f"module 'sparsedash' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
