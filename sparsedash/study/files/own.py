"""The author's own files that a block names: functions and a matrix."""

import re
from pathlib import Path
from typing import Any

from sparsedash.experiment.own_file import FileFunction, code_files
from sparsedash.experiment.own_matrix import own_matrix
from sparsedash.io.matrix import load_matrix
from sparsedash.model.matrices import OwnMatrix
from sparsedash.params import quote
from sparsedash.study.files.fences import Fence

FILE_KEYS = ("A", "problem", "metrics", "bounds")
"""The settings that have no Parameter, since they only name files."""
_FUNCTION = re.compile(r"(.+\.py)(?::(.*))?")


def _file(fence: Fence, name: str) -> Path:
    file = fence.path.parent / name
    fence.files.add(file.resolve())
    if not file.is_file():
        raise ValueError(f"there is no file {quote(name)}; paths are relative to the study")
    return file


def with_functions(fence: Fence, key: str, value: Any) -> Any:
    """The value of a key, with each "file.py:function" in it loaded."""
    if isinstance(value, list):
        return [with_functions(fence, key, item) for item in value]
    if isinstance(value, dict):
        return {label: with_functions(fence, key, item) for label, item in value.items()}
    if not isinstance(value, str) or not (found := _FUNCTION.fullmatch(value)):
        return value
    try:
        file = _file(fence, found[1])
        if not found[2]:
            raise ValueError(f"name a function in the file, as in {quote(f'{found[1]}:solver')}")
        fence.files.update(code_files(file.resolve()))
        return FileFunction(file, found[2], fence.guard)
    except (ValueError, OSError) as error:
        raise fence.error(error, key, value) from error


def matrix_of(fence: Fence) -> OwnMatrix | None:
    if "A" not in fence.values:
        return None
    name = fence.values["A"]
    try:
        return own_matrix(load_matrix(_file(fence, name)) if isinstance(name, str) else name)
    except (ValueError, OSError) as error:
        raise fence.error(error, "A") from error
