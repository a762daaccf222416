"""The author's functions that put results into words. The server's threads call them directly, as they draw."""

from collections.abc import Callable
from pathlib import Path

from sparsedash.experiment.own_file import FileFunction
from sparsedash.params import quote
from sparsedash.study.files.fences import Fence
from sparsedash.study.files.own import with_functions

_loaded: dict[Path, FileFunction] = {}
"""One function of each file. Many blocks name the same file, and finding what it imports takes a while."""


def is_function(text: str) -> bool:
    file, _, name = text.partition(".py:")
    return text.endswith(".py") or (bool(file) and name.isidentifier())


def sentence_of(fence: Fence, key: str) -> Callable[..., str]:
    if not is_function(text := fence.text(key)):
        raise fence.error(f'{key} must name a function, as in "claims.py:support", not {quote(text)}', key)
    file, _, name = text.rpartition(":")
    path = (fence.path.parent / file).resolve()
    known = _loaded.get(path)
    if not (known and known.is_current() and callable(known.beside(name))):
        known = _loaded[path] = with_functions(fence, key, text)
    fence.files.update(known.digests)
    function: Callable[..., str] = known.beside(name)
    return function
