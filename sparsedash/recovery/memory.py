"""Refusing a problem that this machine cannot hold, before any of it is allocated."""

import psutil

COPIES_OF_X = 24
"""The default solver's peak memory, in arrays the size of x. No other was measured to need more."""
COPIES_OF_A = 12
"""What writing out an operator must leave room for: its factors, their workspace, and the rest of the machine."""
_MEMORY = psutil.virtual_memory().total
"""Read once: asking takes a third as long as a small problem."""


def _bytes(values: int, is_complex: bool) -> int:
    return values * (16 if is_complex else 8)


def fits(values: int, is_complex: bool) -> bool:
    return _bytes(values, is_complex) <= _MEMORY


def too_large(what: str, values: int, is_complex: bool, way_out: str) -> ValueError:
    needed, present = _bytes(values, is_complex) / 2**30, _MEMORY / 2**30
    return ValueError(f"{what} needs about {needed:,.1f} GiB of memory, and this machine has {present:,.1f}; {way_out}")
