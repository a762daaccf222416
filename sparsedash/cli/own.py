"""The `--own` flag: a solver from the user's own Python file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparsedash.cli.arguments import Parser
from sparsedash.params import quote


def add_own(parser: Parser) -> None:
    summary = "Adds your function of (A, y, noise variance), which returns x. May be repeated."
    parser.add_argument("--own", action="append", default=[], metavar="FILE.py:FUNCTION", help=summary)


def load_function(text: str) -> Callable[..., Any]:
    from sparsedash.experiment.own_file import FileFunction

    file, _, name = text.rpartition(":")
    if not (file.endswith(".py") and Path(file).is_file()):
        raise ValueError(f"--own takes FILE.py:FUNCTION with a file that exists, not {quote(text)}")
    return FileFunction(Path(file), name)
