"""What the commands share in reading their arguments."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from sparsedash.io.writing import check_writable
from sparsedash.params import Choice, Parameter, flag, spell

Run = Callable[[argparse.Namespace], None]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def add_settings(parser: Parser, parameters: Iterable[Parameter]) -> None:
    for parameter in parameters:
        name = parameter.name
        options = f" One of: {', '.join(parameter.options)}." if isinstance(parameter, Choice) else ""
        default = "" if parameter.default is None else f" Default: {spell(parameter.default)}."
        flags = dict.fromkeys((flag(name), f"--{name}"))
        parser.add_argument(*flags, dest=name, help=(parameter.help + options + default).replace("%", "%%"))


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the flags that were typed."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def destination(text: str) -> Path:
    """Checked before the work starts, so that none is lost to a typing slip."""
    check_writable(path := Path(text))
    return path
