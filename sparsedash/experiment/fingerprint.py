"""A hash of the numerical code. It is part of every cache key, so a change to the code invalidates old results."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import scipy

_PACKAGE = Path(__file__).parents[1]
_COMPUTES_NOTHING = ("charts", "cli", "compute", "io", "studies", "web")
"""Every other module is hashed, so a new one is covered without being listed."""


@cache
def fingerprint(skipped: tuple[str, ...] = _COMPUTES_NOTHING) -> str:
    """Covers our packages whole, apart from those `skipped`, and the versions of NumPy and SciPy."""
    digest = hashlib.sha256(f"{np.__version__} {scipy.__version__}".encode())
    for parts in sorted(path.relative_to(_PACKAGE).parts for path in _PACKAGE.rglob("*.py")):
        if parts[0] not in skipped:
            # As text, so that a Dask worker with other line endings agrees.
            digest.update(_PACKAGE.joinpath(*parts).read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]
