"""How kernels are compiled. Importing this loads Numba, so only kernels do, and they are imported on first use."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

_REORDERED = {"reassoc", "contract", "arcp", "afn", "nsz"}
"""Sums may be reordered, which lets them be vectorised. NaN and infinity keep their meaning."""
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": _REORDERED, "error_model": "numpy"}


@cache
def _announce() -> None:
    print("sparsedash: compiling a kernel. This takes some seconds, and is kept for later.", file=sys.stderr)


def _product(z: complex, w: complex) -> complex:
    return z * w


@cache
def _simplify_complex_products() -> None:
    """Python's complex product tests for NaN, which makes a chain twice as slow.

    Numba compiles that product once in a process, with the options of its first use. This call makes that use.
    """
    numba.njit(["c16(c16, c16)", "c8(c8, c8)"], fastmath=True, error_model=_OPTIONS["error_model"])(_product)


class _BeforeCompiling(event.Listener):
    """Numba raises the event only when its cache has nothing to load."""

    def on_start(self, happening: event.Event) -> None:
        # The caller's own functions come here too, and one that `exec` made has None for a module.
        module = str(happening.data["dispatcher"].py_func.__module__)
        if module.startswith("sparsedash.") and module != __name__:
            _announce()
            _simplify_complex_products()

    def on_end(self, happening: event.Event) -> None:
        pass


event.register("numba:compile", _BeforeCompiling())


def part(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that only kernels call. It needs no wrapper for Python.

    It is always inlined. Numba optimises a part once by itself and again within the kernel, and the two copies may
    order their sums differently. A call would reach the first in the process that compiled it, and the second in a
    process that loaded it from the cache, so their last digits would differ.
    """
    register_jitable(forceinline=True, **_OPTIONS)(function)
    return function


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        kernel = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # No folder can be written to, so each process compiles for itself.
        return numba.njit(**_OPTIONS)(function)
    forget_outdated(Path(kernel.stats.cache_path), Path(function.__code__.co_filename))
    return kernel


def forget_outdated(cache: Path, source: Path) -> None:
    """Numba notices a change to a kernel's own file, but not to a part that it calls in another."""
    changed = max(path.stat().st_mtime for path in source.parent.glob("*.py"))
    for index in cache.glob(f"{source.stem}.*.nbi"):
        with suppress(OSError):
            if index.stat().st_mtime < changed <= time.time():
                index.unlink()
