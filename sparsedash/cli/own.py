"""The flags that bring in the user's own files: solvers and metrics."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparsedash.cli.arguments import Parser
from sparsedash.params import quote


def add_own(parser: Parser) -> None:
    summary = "Adds your function of (A, y, noise variance), which returns x. May be repeated."
    parser.add_argument("--own", action="append", default=[], metavar="FILE.py:FUNCTION", help=summary)


def _is_function(text: str) -> bool:
    file = text.rpartition(":")[0]
    return file.endswith(".py") and Path(file).is_file()


def load_function(text: str) -> Callable[..., Any]:
    from sparsedash.experiment.own_file import FileFunction

    if not _is_function(text):
        raise ValueError(f"a function of your own is FILE.py:FUNCTION with a file that exists, not {quote(text)}")
    file, _, name = text.rpartition(":")
    return FileFunction(Path(file), name)


def labelled(text: str) -> tuple[str | None, str]:
    """The two parts of [LABEL=]METHOD. A label may hold "=" itself, and so may the path of a file."""
    label, _, method = text.rpartition("=")
    return (label.strip(), method.strip()) if label.strip() and not _is_function(text) else (None, text)
