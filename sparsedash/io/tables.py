"""Rows as text: an aligned table, CSV or JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sparsedash.params import Values, spell
from sparsedash.version import __version__

Rows = Sequence[Mapping[str, Any]]
FORMATS = ("table", "csv", "json")
_NEGATIVE = re.compile(r"[-−][0-9]+(\.[0-9]+)?")


def columns(rows: Rows) -> list[str]:
    """Every key, in order of first appearance, with a note last."""
    return sorted(dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "note")


def with_scale(rows: Rows, scale: str) -> list[dict[str, Any]]:
    """Adds a `scale` column, unless the errors are totals."""
    return [{**row} if scale == "total" else {**row, "scale": scale} for row in rows]


def without(rows: Rows, names: Collection[str]) -> list[dict[str, Any]]:
    return [{name: value for name, value in row.items() if name not in names} for row in rows]


def _shown(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and name not in ("b", "snr_db"):
        return f"{value:.2f}" if name.endswith("_db") or name == "gain" else f"{value:.4g}"
    return spell(value)


def as_cells(rows: Rows) -> list[list[str]]:
    """A header and the rows, rounded for reading. A column such as `y_label` becomes the heading of `y`."""
    names = columns(rows)
    labels = {name: f"{name}_label" for name in names if f"{name}_label" in names}
    names = [name for name in names if name not in labels.values()]
    header = [rows[0][labels[name]] if name in labels else name for name in names]
    return [header, *([_shown(name, row.get(name)) for name in names] for row in rows)]


def as_table(rows: Rows) -> str:
    lines = as_cells(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    align = [str.ljust if name in ("method", "name", "note") else str.rjust for name in lines[0]]
    padded = ((pad(cell, width) for pad, cell, width in zip(align, line, widths, strict=True)) for line in lines)
    return "".join("  ".join(cells).rstrip() + "\n" for cells in padded)


def _for_a_spreadsheet(value: Any) -> Any:
    """A number stays a number, and text that would be run as a formula is marked as text."""
    if not isinstance(value, str):
        return value
    if _NEGATIVE.fullmatch(value):
        return value.replace("−", "-")
    text = re.sub(r"\r\n?", "\n", value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(rows: Rows) -> str:
    text = io.StringIO()
    names = columns(rows)
    lines = [names, *(map(row.get, names) for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_for_a_spreadsheet, line) for line in lines)
    return text.getvalue()


def csv_bytes(rows: Rows) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark. Plain ASCII needs none."""
    text = as_csv(rows)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def as_json(rows: Rows, settings: Values) -> str:
    """JSON has no infinity, so an error of exactly zero, at −∞ dB, is null. Its row has a note."""
    rows = [{name: None if value in (math.inf, -math.inf) else value for name, value in row.items()} for row in rows]
    return json.dumps({"rows": rows, "settings": settings, "version": __version__}, indent=1, allow_nan=False) + "\n"


def as_text(rows: Rows, settings: Values, format: str) -> str:
    """In one of `FORMATS`. Only JSON has a place for the settings."""
    if format == "json":
        return as_json(rows, settings)
    return as_csv(rows) if format == "csv" else as_table(rows)
