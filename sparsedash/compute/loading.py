"""Shortens the start of a process that is our own."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""For the environment, before NumPy is imported. Each further BLAS thread spins for a while as it starts."""


@contextmanager
def loading_for_good() -> Iterator[None]:
    """For imports. What they make lives as long as the process, so the garbage collector need never search it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
