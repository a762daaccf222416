"""A registry is an explicit tuple of records, looked up by each record's own key."""

from collections.abc import Iterable, Mapping
from typing import Any

from sparsedash.params import Choice


def by_key(records: Iterable[Any]) -> dict[str, Any]:
    registry: dict[str, Any] = {}
    for record in records:
        if record.key in registry:
            raise ValueError(f"two records have the key {record.key!r}")
        registry[record.key] = record
    return registry


def named[Record](what: str, raw: Any, registry: Mapping[str, Record]) -> Record:
    """The record that a user's key stands for, or a ValueError that lists the keys."""
    if isinstance(raw, str) and raw in registry:
        return registry[raw]
    return registry[Choice(what, "", None, "", dict.fromkeys(registry, "")).parse(raw)]
