"""Rows as text: an aligned table, CSV or JSON."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from sparsedash.params import Values, spell
from sparsedash.version import __version__

Rows = Sequence[Mapping[str, Any]]
FORMATS = ("table", "csv", "json")


def columns(rows: Rows) -> list[str]:
    """Every key, in order of first appearance, with a note last."""
    return sorted(dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "note")


def _shown(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and name not in ("b", "snr_db"):
        return f"{value:.2f}" if name.endswith("_db") or name == "gain" else f"{value:.4g}"
    return spell(value)


def as_cells(rows: Rows) -> list[list[str]]:
    """A header and the rows, rounded for reading."""
    names = columns(rows)
    return [names, *([_shown(name, row.get(name)) for name in names] for row in rows)]


def as_table(rows: Rows) -> str:
    names, lines = columns(rows), as_cells(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    align = [str.ljust if name in ("method", "note") else str.rjust for name in names]
    padded = ((pad(cell, width) for pad, cell, width in zip(align, line, widths, strict=True)) for line in lines)
    return "".join("  ".join(cells).rstrip() + "\n" for cells in padded)


def as_csv(rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns(rows), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_json(rows: Rows, settings: Values) -> str:
    return json.dumps({"rows": rows, "settings": settings, "version": __version__}, indent=1, allow_nan=False) + "\n"


def as_text(rows: Rows, settings: Values, format: str) -> str:
    """In one of `FORMATS`. Only JSON has a place for the settings."""
    if format == "json":
        return as_json(rows, settings)
    return as_csv(rows) if format == "csv" else as_table(rows)
