"""A hash of the code behind a result, so that a change retires just the cached results it affects."""

import ast
import hashlib
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

_ROOT = Path(__file__).parents[2]


@cache
def _read(module: str) -> tuple[str, tuple[str, ...]]:
    """A module's code without its comments and layout, and the project's modules that it imports."""
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    if not module.startswith("sparsedash.") or not path.is_file():
        return "", ()
    tree = ast.parse(path.read_bytes())
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module]
    names = [node.module or "" for node in imports]
    names += [f"{node.module}.{alias.name}" for node in imports for alias in node.names]
    return ast.dump(tree), tuple(names)


@cache
def fingerprint(*modules: str) -> str:
    """Covers `modules`, all that they import from the project, and NumPy, whose random streams can change."""
    seen, queue = set(), list(modules)
    while queue:
        if (module := queue.pop()) not in seen:
            seen.add(module)
            queue.extend(_read(module)[1])
    code = "".join(_read(module)[0] for module in sorted(seen))
    return hashlib.sha256((np.__version__ + code).encode()).hexdigest()[:16]


def home_of(function: Any) -> str:
    return str((function.func if isinstance(function, partial) else function).__module__)
