"""What sweeps have printed, kept in the cache. The same command is then answered without loading any method."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparsedash.compute.store import Store

_MOST_CHARACTERS = 2**20
"""A longer one would push many results out of the cache."""


def key_of(words: Sequence[str]) -> str | None:
    """None unless these words are a sweep that may use the cache."""
    # A program that has loaded a registry may have added methods or metrics, which no key could tell.
    if words[:1] != ["sweep"] or {"--no-cache", "--help", "-h"} & set(words) or "sparsedash.registry" in sys.modules:
        return None
    from sparsedash.experiment.fingerprint import fingerprint

    return f"Printout {fingerprint(skipped=())} {words!a}"


@contextmanager
def _quiet_store() -> Iterator[Store]:
    """If the cache is out of order, the sweep itself says so."""
    from sparsedash.compute.store import open_store

    logging.disable(logging.WARNING)
    try:
        yield open_store()
    finally:
        logging.disable(logging.NOTSET)


def recall(key: str) -> str | None:
    with _quiet_store() as store:
        return store.load_text(key)


def remember(key: str, text: str) -> None:
    """Only for a sweep that reads and writes no file of the user's."""
    if len(text) <= _MOST_CHARACTERS:
        with _quiet_store() as store:
            store.save_text(key, text)
