"""The `--own` flag: a solver from the user's own Python file."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from sparsedash.cli.arguments import Parser
from sparsedash.params import quote


def add_own(parser: Parser) -> None:
    summary = "Adds your function of (A, y, noise variance), which returns x. May be repeated."
    parser.add_argument("--own", action="append", default=[], metavar="FILE.py:FUNCTION", help=summary)


def load_function(text: str) -> Callable[..., Any]:
    file, _, name = text.rpartition(":")
    if not (file.endswith(".py") and Path(file).is_file()):
        raise ValueError(f"--own takes FILE.py:FUNCTION with a file that exists, not {quote(text)}")
    # Imported by name from its folder, so that pool processes find it, and its neighbours, the same way.
    sys.path.insert(0, str(Path(file).resolve().parent))
    function: Callable[..., Any] | None = getattr(import_module(Path(file).stem), name, None)
    if not callable(function):
        raise ValueError(f"{file} has no function {quote(name)}")
    return function
