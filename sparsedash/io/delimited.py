"""One matrix from CSV or text. What could be read in two ways is refused, with the line and the way out."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from sparsedash.io.contents import Table
from sparsedash.io.size_limit import Budget
from sparsedash.params import quote

MOST_LINES, LONGEST_LINE = 2**20, 2**24
Line = tuple[int, str]
_ENCODINGS = ["utf_8", "utf_16", "utf_32"]
"""8-bit encodings are not guessed: they differ only in titles, and a wrong guess would spoil minus signs."""

# Marks such as #N/A count as data, so that their row is not skipped as a header or a comment.
_MISSING = (
    r"(?:nan|inf|infinity|n/?a|null|none|true|false|#(?:n/a|div/0|value|ref|num|name|null|spill(?=!)|calc(?=!)))\b"
)
_LIKE_A_VALUE = re.compile(rf"""[\s"'(\[,;+−-]*(?:\.?\d|{_MISSING})""", re.IGNORECASE)
_DETACHED_IMAGINARY = re.compile(r" [+-](?<=\d [+-])[\d.]+(?:e[+-]?\d+)?j")
_ONE_DECIMAL_COMMA = re.compile(r"[+−-]?\d+(?:,\d+)?(?:[eE][+-]?\d+)?(?:[+-]\d+(?:,\d+)?(?:[eE][+-]?\d+)?[ij])?")
_BRACKETED_REAL = re.compile(r"\([^()ijIJ]*\)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class DoubtfulComma(ValueError):
    """The file could be read if its commas were known to mark decimals."""


class _Lines:
    """The lines that hold something, without comments and trailing separators."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = lines
        self.comment = ""
        """The latest comment, without its # or other prefix."""
        self.blanks = 0
        """How many blank lines came just before the latest."""

    def __iter__(self) -> Iterator[Line]:
        for number, line in enumerate(self.lines, 1):
            if number > MOST_LINES or len(line) == LONGEST_LINE:
                raise ValueError(
                    f"line {number} is past the limit of {MOST_LINES:,} lines of {LONGEST_LINE:,} characters; "
                    "save it as .npy or .mat"
                )
            if "\0" in line:
                raise ValueError("it is not text; from a spreadsheet, save it as .xlsx or CSV")
            if line.lstrip().startswith(("#", "%", "//")) and not _LIKE_A_VALUE.match(line):
                self.comment, self.blanks = line.strip().lstrip("#%/ "), 0
            # pandas writes a missing value in a single column as a pair of quotes.
            elif line.strip(',;" \t\n\xa0') or line.strip() == '""':
                yield number, line.rstrip(",; \t\n\xa0").lstrip(" ")
                self.blanks = 0
            else:
                self.blanks += 1


def _pythonic(text: str) -> str:
    """The text with its numbers rewritten in Python's syntax."""
    text = text.lower().replace("−", "-").replace("\xa0", " ").replace("i", "j").replace("jnf", "inf")
    return text.replace(" + ", "+").replace(" - ", "-").replace("+-", "-")


def _separator(text: str) -> str | None:
    """None stands for any run of spaces."""
    if ";" in text:
        return ";"
    if "\t" in text.strip() and ",\t" not in text:
        return "\t"
    unquoted = re.sub(r'"[^"]*"', "", text)
    spaced_decimal_commas = re.search(r"\d +-?\d", text) and ", " not in text
    return "," if "," in unquoted and not spaced_decimal_commas else None


def _cells(text: str, separator: str | None) -> list[str]:
    if '"' in text:
        return next(csv.reader([text], delimiter=separator or " ", skipinitialspace=True))
    return text.split(separator)


def _counts_up(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _could_be_a_row(cells: list[str], width: int) -> bool:
    """A row with one bad cell must not be skipped as a title, since that would lose data silently."""
    fractions = sum(bool(re.search(r"\d[.,]\d", cell)) for cell in cells)
    return fractions >= width or (len(cells) == width and (fractions > 0 or any(map(_LIKE_A_VALUE.match, cells))))


def _number(cell: str, line: int, column: int) -> complex:
    try:
        return complex(re.sub(r"\s*([+-])\s*", r"\1", cell))
    except ValueError:
        cause = "is not a number" if cell.strip() else "is empty"
        raise ValueError(f"line {line}, column {column} {cause}; put a number there") from None


class _Rows:
    """Gathers the numbers, and the evidence on whether the file could mean something else."""

    def __init__(self, first: Line, separator: str | None, has_index: bool, decimal_comma: bool) -> None:
        self.first, self.separator, self.skipped = first, separator, int(has_index)
        self.first_cells = self._split(first[1])[self.skipped :]
        self.width = len(self.first_cells)
        self.real, self.imaginary = bytearray(), bytearray()
        self.first_column: list[str] = []
        self.marks: dict[str, int] = {}
        """The first line with each decimal mark."""
        self.decimal_comma, self.may_be_thousands = decimal_comma, True
        self.may_be_one_column = separator == ","

    def _split(self, text: str) -> list[str]:
        return _cells(_pythonic(text), self.separator)

    def add(self, number: int, text: str) -> None:
        cells = self._split(text)
        self.first_column.append(cells[0].strip())
        del cells[: self.skipped]
        self.may_be_one_column = self.may_be_one_column and bool(_ONE_DECIMAL_COMMA.fullmatch(text))
        if len(cells) != self.width:
            self.refuse_one_column()
            raise ValueError(
                f"line {number} has {len(cells)} values, but line {self.first[0]} has {self.width}; "
                "make the rows equally long, and give A and y a file each"
            )
        if self.separator is None and _DETACHED_IMAGINARY.search(" ".join(cells)):
            raise ValueError(f"line {number}: 1 +2i could be one number or two; write 1+2i, or separate with commas")
        if bracketed := _BRACKETED_REAL.search(text):
            raise ValueError(f"line {number}: {quote(bracketed[0])} could be negative; write it without brackets")
        row = self._numbers(self._with_decimal_points(cells, number), number)
        if self.imaginary or cells[0].rstrip(") ").endswith("j") or row.imag.any():
            self.imaginary += bytes(len(self.real) - len(self.imaginary)) + row.imag.tobytes()
        self.real += row.real.tobytes()
        Budget().charge(f"line {number}", (len(self.first_column), self.width), bool(self.imaginary))

    def _with_decimal_points(self, cells: list[str], number: int) -> list[str]:
        joined = "".join(cells)
        self.marks = {mark: number for mark in ".," if mark in joined} | self.marks
        if len(self.marks) == 2:
            raise ValueError(
                f"line {self.marks[',']} has a comma within a number and line {self.marks['.']} a point; "
                "use one separator, one decimal mark and no thousands separators"
            )
        self.may_be_thousands = self.may_be_thousands and all(
            _THOUSANDS.fullmatch(cell.strip()) for cell in cells if "," in cell or "." in cell
        )
        return [cell.replace(",", ".") for cell in cells] if "," in joined else cells

    def _numbers(self, cells: list[str], number: int) -> np.ndarray:
        try:
            return np.fromiter(map(complex, cells), complex, len(cells))
        except ValueError:
            return np.array([_number(cell, number, column) for column, cell in enumerate(cells, 1 + self.skipped)])

    def refuse_one_column(self) -> None:
        if self.may_be_one_column:
            raise DoubtfulComma(
                f"line {self.first[0]}: {quote(self.first[1])} could be two whole numbers or one with a decimal comma; "
                "write decimal points, or separate the columns with semicolons"
            )

    def matrix(self) -> np.ndarray:
        self.refuse_one_column()
        for mark, number in self.marks.items():
            if self.may_be_thousands and (not self.decimal_comma if mark == "," else self.separator == ";"):
                raise (DoubtfulComma if mark == "," else ValueError)(
                    f"line {number}: {mark!r} could mark decimals or thousands; "
                    "write no thousands separators, and a fourth decimal"
                )
        matrix = np.frombuffer(self.real).reshape(-1, self.width)
        if self.imaginary:
            matrix = matrix.astype(complex)
            matrix.imag = np.frombuffer(self.imaginary).reshape(matrix.shape)
        edges = {"row": ([cell.strip() for cell in self.first_cells], matrix[1:])}
        if not self.skipped:
            edges["column"] = self.first_column, matrix[:, 1:]
        for edge, (cells, rest) in edges.items():
            if len(cells) > 1 and rest.size and _counts_up(cells):
                # Among other whole numbers, 1, 2, 3 or 0, 1 is likely enough to be data.
                is_plausible = cells in (["0", "1"], ["1", "2"], ["1", "2", "3"]) and (rest == rest.round()).all()
                if not is_plausible:
                    raise ValueError(
                        f"line {self.first[0]}: the first {edge} counts {cells[0]}, {cells[1]}, … and could be labels; "
                        f"delete it, or write {cells[0]}.0 if it is data"
                    )
        return matrix


def _refuse_blank_cells(gaps: dict[int, int], rows: int) -> None:
    """In one column a blank line is a missing value, unless the whole file is double-spaced."""
    if max(gaps, default=0) and (len(gaps) > 1 or rows < 3):
        number = min(line for blanks, line in gaps.items() if blanks > (min(gaps) if len(gaps) > 1 else 0))
        raise ValueError(f"line {number - 1} is empty; put a number there, or delete that row here and in A")


def read_table(text: Iterable[str], separator: str | None = None, decimal_comma: bool = False) -> Table:
    """The separator is found if it is not given. With `decimal_comma`, a comma is never one."""
    source, headers = _Lines(text), list[Line]()
    for first in (lines := iter(source)):
        is_pandas_header = first[1].startswith((",", ";", "\t", '""'))
        labels = re.split(r"[,;\t]", first[1].replace('"', ""))[1:]
        if _LIKE_A_VALUE.match(first[1]) and not (is_pandas_header and _counts_up(labels)):
            break
        headers.append(first)
    else:
        raise ValueError("no line starts with a number; if the rows have labels, delete those")
    separator = separator or _separator(first[1])
    if decimal_comma and separator == ",":
        separator = None
    names = _cells(headers[-1][1], separator) if headers else []
    width = len(_cells(_pythonic(first[1]), separator))
    # pandas and R leave the heading of their index column empty.
    has_index = len(names) == width > 1 and not names[0]
    for number, header in headers[: -1 if has_index else None]:
        if _could_be_a_row(_cells(header, separator), width):
            raise ValueError(f"line {number} mixes text and numbers; start it with # if it is a header")
    # NumPy writes its header as a comment.
    titles = [source.comment.replace('"', ""), *(header for _, header in headers)]
    headings = [
        (name.strip(), place)
        for title in titles
        if len(cells := _cells(title, separator)) == width
        for place, name in enumerate(cells[has_index:])
    ]
    rows, gaps = _Rows(first, separator, has_index, decimal_comma), dict[int, int]()
    rows.may_be_one_column &= len(names) != 2
    rows.add(*first)
    for number, line in lines:
        gaps.setdefault(source.blanks, number)
        rows.add(number, line)
    if has_index and not _counts_up(rows.first_column):
        raise ValueError(f"line {headers[-1][0]}: the first column has no heading; name it if it is data, or delete it")
    matrix = rows.matrix()
    if width == 1:
        _refuse_blank_cells(gaps, len(matrix))
    return Table(matrix, headings, "," in rows.marks or (separator == ";" and not rows.marks))


def read_delimited(path: Path, decimal_comma: bool = False) -> Table:
    # Not loaded with the module, since it would delay the start of the server.
    from charset_normalizer import from_bytes

    with path.open("rb") as raw:
        match = from_bytes(raw.read(4096), cp_isolation=_ENCODINGS, threshold=math.inf).best()
    with path.open(encoding=match.encoding if match else "utf_8", errors="replace") as file:
        lines = iter(lambda: file.readline(LONGEST_LINE).removeprefix("\ufeff"), "")
        return read_table(lines, decimal_comma=decimal_comma)
