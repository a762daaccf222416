"""A function in a user's Python file, loaded by its path in whichever process calls it."""

import hashlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from sparsedash.params import quote

_neighbours: dict[Path, dict[str, ModuleType]] = {}
"""The modules imported from each folder. They are kept apart, since two folders may each have a `utils.py`."""


def _lies_in(folder: Path, module: ModuleType | None) -> bool:
    spec = getattr(module, "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return any(place and Path(place).parent == folder for place in places)


@contextmanager
def _running_from(folder: Path) -> Iterator[None]:
    """The folder's files can be imported, and what they print goes to standard error."""
    # Behind the standard library, which a `signal.py` must not hide, but ahead of installed packages.
    installed = (place for place, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), str(folder))
    before = set(sys.modules)
    sys.modules.update(_neighbours.get(folder, {}))
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        added = sys.modules.keys() - before
        near = {name for name in added if "." not in name and _lies_in(folder, sys.modules[name])}
        _neighbours[folder] = {name: sys.modules.pop(name) for name in added if name.partition(".")[0] in near}
        sys.path.remove(str(folder))


@cache
def _module(path: Path) -> ModuleType:
    name = "own_" + hashlib.sha256(bytes(path)).hexdigest()[:16]
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class FileFunction:
    """It holds only a path and a name, so it can be sent to a pool process."""

    def __init__(self, file: Path, name: str) -> None:
        self.path, self.name = file.resolve(), name
        try:
            with _running_from(self.path.parent):
                function = getattr(_module(self.path), name, None)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {file}: {type(error).__name__}: {' '.join(str(error).split())}") from error
        if not callable(function):
            raise ValueError(f"{file} has no function {quote(name)}")
        self.__name__ = getattr(function, "__name__", name)

    def __call__(self, *arguments: Any) -> Any:
        with _running_from(self.path.parent):
            return getattr(_module(self.path), self.name)(*arguments)
