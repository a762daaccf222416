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


class Watchdog:
    """In a pool process, a block under it that passes the limit logs the line that it is on, and ends that process."""

    def __init__(self) -> None:
        self._seconds, self._caller = solver_seconds(), os.getpid()

    def __enter__(self) -> None:
        if os.getpid() != self._caller:
            # This timer needs no GIL, so it also ends a hang in compiled code.
            faulthandler.dump_traceback_later(self._seconds, file=_STANDARD_ERROR, exit=True)

    def __exit__(self, *_: object) -> None:
        if os.getpid() != self._caller:
            faulthandler.cancel_dump_traceback_later()


def watched(function: Callable[..., Any]) -> Callable[..., Any]:
    watchdog = Watchdog()

    @wraps(function, updated=())
    def own(*arguments: Any) -> Any:  # A callable that has no name is listed under this one.
        with watchdog:
            return function(*arguments)

    return own
