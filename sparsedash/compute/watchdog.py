"""The time limit on a user's function in a server, where nobody is at hand to interrupt it."""

import faulthandler
import os
from collections.abc import Callable
from functools import wraps
from typing import Any

from sparsedash.params import Number

SOLVER_SECONDS = Number("SPARSEDASH_SOLVER_SECONDS", "", 60, "", (1, 86_400), whole=True)
_STANDARD_ERROR = 2


def solver_seconds() -> int:
    return int(SOLVER_SECONDS.parse(os.environ.get(SOLVER_SECONDS.name) or SOLVER_SECONDS.default))


def watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """In a pool process, a call that passes the limit logs the line that it is on, and ends that process."""
    seconds, caller = solver_seconds(), os.getpid()

    @wraps(function, updated=())
    def own(*arguments: Any) -> Any:  # A callable that has no name is listed under this one.
        if os.getpid() == caller:
            return function(*arguments)
        # This timer needs no GIL, so it also ends a hang in compiled code.
        faulthandler.dump_traceback_later(seconds, file=_STANDARD_ERROR, exit=True)
        try:
            return function(*arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()

    return own
