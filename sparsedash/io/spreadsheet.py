"""The tables of an Excel workbook, one to a sheet."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl

from sparsedash.io.contents import Table, Variables, or_skipped
from sparsedash.io.delimited import MOST_LINES, read_table

MOST_UNPACKED, MOST_RATIO = 128 * 2**20, 100
"""XML takes many times its size to parse. A sheet of numbers packs to about a tenth, and a bomb to a thousandth."""
MOST_CELLS = 2**23
"""Empty cells count, since one cell far from the rest makes the reader fill in all those between."""
_LONGEST_CELL = 100


class _Workbook:
    def __init__(self) -> None:
        self.room = MOST_CELLS

    def _rows(self, sheet: Any) -> Iterator[tuple[Any, ...]]:
        # Some programs declare a wrong size, which would cut the table short.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            self.room -= len(row) + 1
            if self.room < 0 or number > MOST_LINES:
                raise ValueError(f"it spans over {MOST_CELLS:,} cells or {MOST_LINES:,} rows; save the table as CSV")
            yield row

    def table(self, sheet: Any) -> Table | None:
        lines = ["\t".join(map(_text, row)).rstrip("\t") for row in self._rows(sheet)]
        if not any(lines):
            return None
        margin = min(len(line) - len(line.lstrip("\t")) for line in lines if line)
        return read_table((line[margin:] for line in lines), "\t")


def _text(cell: Any) -> str:
    if isinstance(cell, int | float):
        return repr(cell + 0)
    # Every cell may point at one long string.
    text = "" if cell is None else str(cell)
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    return " ".join(text.replace('"', "").split())


def workbook_variables(path: Path, stem: str) -> Variables:
    with path.open("rb") as file:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        if unpacked > min(MOST_UNPACKED, max(2**22, MOST_RATIO * path.stat().st_size)):
            raise ValueError(
                f"it unpacks to over {MOST_UNPACKED // 2**20} MiB or {MOST_RATIO} times its size; save it as CSV"
            )
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        read = _Workbook().table
        tables = {sheet.title: or_skipped(read, sheet) if len(sheets) > 1 else read(sheet) for sheet in sheets}
    filled = {name: table for name, table in tables.items() if table is not None}
    is_alone = len(filled) == 1
    return ((stem if is_alone else name, table) for name, table in filled.items())
