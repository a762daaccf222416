"""How kernels are compiled. Importing this loads Numba, so only kernels do, and they are imported on first use."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Cached on disk. Sums may be reordered, which lets them be vectorised."""
    return numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)
