"""A user's function that asks for settings by naming them among its arguments."""

import inspect
import traceback
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sparsedash.experiment.own_file import FileFunction, origin_of, signature_of
from sparsedash.params import Values, quote

Argument = inspect.Parameter
_NAMED = (Argument.POSITIONAL_OR_KEYWORD, Argument.KEYWORD_ONLY)


@dataclass(frozen=True, eq=False)
class OwnFunction:
    function: Callable[..., Any]
    role: str
    """Its name in error messages, such as "the bound 'CRB'"."""
    leading: int = 0
    """How many arguments it gets by position, whatever it calls them."""

    @cached_property
    def _required(self) -> dict[str, bool]:
        return {name: argument.default is Argument.empty for name, argument in self.arguments().items()}

    @cached_property
    def identity(self) -> str:
        """Differs between functions of the same name, and changes when the function's file is edited."""
        return origin_of(self.function) or f"{id(self.function):x}"

    def arguments(self) -> dict[str, Argument]:
        """Its named arguments, after the leading ones."""
        try:
            every = list(signature_of(self.function).parameters.values())
        except ValueError:  # A compiled function may have no signature.
            return {}
        return {each.name: each for each in every[self.leading :] if each.kind in _NAMED}

    def asked(self, offered: Collection[str]) -> tuple[str, ...]:
        """The `offered` names that it takes as arguments. Any other argument needs a default."""
        for name, required in self._required.items():
            if required and name not in offered:
                raise ValueError(f"{self.role} needs {quote(name)}, which is no setting here; give it a default")
        return tuple(name for name in self._required if name in offered)

    def __call__(self, /, *leading: Any, **named: Any) -> Any:
        """Turns any exception into a one-line ValueError, with the function's role, file and line."""
        try:
            return self.function(*leading, **named)
        except Exception as error:
            code = getattr(self.function, "__code__", None)
            file = str(self.function.path) if isinstance(self.function, FileFunction) else code and code.co_filename
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
            place = f" at {Path(file).name}:{lines[-1]}" if file and lines else ""
            cause = " ".join(f"{type(error).__name__}{place}: {error}".split())
            raise ValueError(f"{self.role} raised {cause}") from error


def chosen(names: Collection[str], point: Values) -> dict[str, Any]:
    return {name: point[name] for name in names}
