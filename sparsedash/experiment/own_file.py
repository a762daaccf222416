"""A function in a user's Python file, loaded by its path in whichever process calls it."""

import ast
import hashlib
import importlib
import inspect
import sys
import traceback
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout, suppress
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from sparsedash.params import quote

Guard = AbstractContextManager[None]
"""A context for each call of a function. A server uses it to limit the time."""
UNGUARDED: Guard = nullcontext()
_neighbours: dict[Path, dict[str, ModuleType]] = {}
"""The modules imported from each folder. They are kept apart, since two folders may each have a `utils.py`."""
_named: dict[Path, dict[Path, ModuleType]] = {}
"""The modules whose functions were asked for, by folder and path."""
_loaded: dict[Path, dict[Path, str]] = {}
"""The digest of each file behind those modules."""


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
    # Bytecode is checked by size and by the second, so it would hide a quick edit of one digit.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.modules.update(_neighbours.get(folder, {}))
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        added = sys.modules.keys() - before
        near = {name for name in added if "." not in name and _lies_in(folder, sys.modules[name])}
        _neighbours[folder] = {name: sys.modules.pop(name) for name in added if name.partition(".")[0] in near}
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writes_none


def _imported(file: Path) -> Iterator[str]:
    """The top-level names that it imports, even inside a function. A file that cannot be parsed fails when run."""
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def code_files(file: Path) -> set[Path]:
    """The file, and the modules and packages beside it that it imports, directly or not."""
    folder, found, waiting = file.parent, {file}, [file]
    while waiting:
        for name in set(_imported(waiting.pop())):
            near = {*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")}
            waiting += near - found
            found |= near
    return found


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _forget_if_edited(folder: Path, digests: Mapping[Path, str]) -> None:
    known = _loaded.setdefault(folder, {})
    if digests.items() <= known.items():
        return
    # Otherwise results of the new code would be filed under the old code's key.
    if edited := next((file for file, digest in digests.items() if _digest(file) != digest), None):
        raise ValueError(f"{edited.name} has been edited since this run began")
    if any(known.get(file, digest) != digest for file, digest in digests.items()):
        for table in (known, _named.get(folder, {}), _neighbours.get(folder, {})):
            table.clear()
    known.update(digests)
    importlib.invalidate_caches()


def _module(path: Path) -> ModuleType:
    modules = _named.setdefault(path.parent, {})
    if path not in modules:
        name = "own_" + hashlib.sha256(bytes(path)).hexdigest()[:16]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        modules[path] = module
    return modules[path]


def _described(error: BaseException, files: Mapping[Path, str]) -> str:
    """The error in one line, with the last line of the user's own code in its traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in files]
    is_placed = isinstance(error, SyntaxError) or not frames
    place = "" if is_placed else f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """Its annotations may name things that only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


class FileFunction:
    """It holds only a path, a name and digests of the code, so it can be sent to a pool process."""

    def __init__(self, file: Path, name: str, guard: Guard = UNGUARDED) -> None:
        self.path, self.name, self._guard = file.resolve(), name, guard
        self.digests = {each: _digest(each) for each in sorted(code_files(self.path))}
        try:
            with self._running() as module:
                function = getattr(module, name, None)
        except (Exception, SystemExit) as error:
            raise ValueError(f"cannot load {file}: {_described(error, self.digests)}") from error
        if not callable(function):
            raise ValueError(f"{file} has no function {quote(name)}")
        self.__name__ = getattr(function, "__name__", name)

    @contextmanager
    def _running(self) -> Iterator[ModuleType]:
        _forget_if_edited(self.path.parent, self.digests)
        with _running_from(self.path.parent):
            yield _module(self.path)

    def is_current(self) -> bool:
        return all(file.is_file() and _digest(file) == digest for file, digest in self.digests.items())

    def beside(self, name: str) -> Any:
        """Another name from the same file, or None. Calls to it are not guarded."""
        with self._running() as module:
            return getattr(module, name, None)

    @cached_property
    def __signature__(self) -> inspect.Signature:
        """Cached, so that the last good version of a study can still be shown while its code is being edited."""
        with self._running() as module:
            return signature_of(getattr(module, self.name))

    def __getstate__(self) -> dict[str, Any]:
        """A signature can hold objects of the user's module, which another process cannot import."""
        return {name: value for name, value in vars(self).items() if name != "__signature__"}

    def __repr__(self) -> str:
        return f"{self.path.name}:{self.name}"

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        with self._guard, self._running() as module:
            return getattr(module, self.name)(*arguments, **keywords)


def origin_of(function: Callable[..., Any]) -> str:
    """For a task's key. It changes when the function's file, or one that it imports, is edited."""
    if not isinstance(function, FileFunction):
        return ""
    return hashlib.sha256(f"{function.path} {function.name} {function.digests}".encode()).hexdigest()[:16]
