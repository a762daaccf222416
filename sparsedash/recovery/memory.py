"""Refusing a problem that this machine cannot hold, before any of it is allocated."""

import psutil

COPIES_OF_X = 24
"""The default solver's peak memory, in arrays the size of x. No other was measured to need more."""


def check_fits(what: str, values: int, is_complex: bool, way_out: str) -> None:
    needed, memory = values * (16 if is_complex else 8), psutil.virtual_memory().total
    if needed > memory:
        raise ValueError(
            f"{what} needs about {needed / 2**30:,.1f} GiB of memory, and this machine has {memory / 2**30:,.1f}; "
            + way_out
        )
