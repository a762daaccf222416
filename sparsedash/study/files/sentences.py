"""The author's functions that put results into words. The server's threads call them directly, as they draw."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparsedash.experiment.own_file import FileFunction
from sparsedash.params import quote
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.own import with_functions

_loaded: dict[Path, FileFunction] = {}
"""One function of each file. Many blocks name the same file, and finding what it imports takes a while."""


def is_function(text: str) -> bool:
    file, _, name = text.partition(".py:")
    return text.endswith(".py") or (bool(file) and name.isidentifier())


class _Sentence:
    """It is pickled by its file and name, since the process that draws it for a site has not loaded that file."""

    def __init__(self, file: FileFunction, name: str) -> None:
        self._origin = file, name
        self._function: Callable[..., str] = file.beside(name)

    def __call__(self, *arguments: Any) -> str:
        return self._function(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sentence, self._origin


def sentence_of(fence: Fence, key: str) -> Callable[..., str]:
    if not is_function(text := fence.text(key)):
        raise fence.error(f'{key} must name a function, as in "claims.py:support", not {quote(text)}', key)
    file, _, name = text.rpartition(":")
    path = (fence.path.parent / file).resolve()
    known = _loaded.get(path)
    if not (known and known.is_current() and callable(known.beside(name))):
        known = _loaded[path] = with_functions(fence, key, text)
    fence.files.update(known.digests)
    return _Sentence(known, name)
