"""The matrix of a sweep, from a user's file."""

import sys
from pathlib import Path
from typing import Any

from sparsedash.io.arrays import read_files
from sparsedash.io.unused import sentences
from sparsedash.io.variables import Ambiguous, sole_variable


def load_matrix(path: Path) -> Any:
    [(_, contents)] = read_files([(path, None)])
    try:
        name = sole_variable("A", contents.shapes, None)
    except Ambiguous as error:
        raise ValueError(f"{error}; call it A, or save it alone") from None
    others = {other: f"a sweep takes only its matrix, {name}" for other in contents.arrays if other != name}
    for note in sentences(others | contents.skipped):
        print(f"sparsedash: {note}", file=sys.stderr)
    return contents.arrays[name]
