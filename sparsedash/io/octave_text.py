"""The numeric variables of the text that Octave's `save` writes by default. No Python library reads it."""

import math
import re
from pathlib import Path
from typing import IO, Any

import numpy as np

from sparsedash.io.contents import NOT_NUMBERS, Variables
from sparsedash.io.size_limit import Budget

NUMERIC_TYPE = re.compile(r"(sparse |float |u?int\d+ )?(complex |bool )?(diagonal |permutation )?matrix|.*scalar|bool")
RANGE_TYPES = ("range", "double_range")
_KEYWORD = re.compile(rb"[#%] *(\w+): *(.*?)\s*")
_AS_REALS = bytes.maketrans(b"(,)", b"   ")


def octave_range(budget: Budget, name: str, base: float, limit: float, step: float) -> np.ndarray:
    """base:step:limit, as a row."""
    if not all(map(math.isfinite, (base, limit, step))):
        raise ValueError(f"{name} is a range with no end; leave it out")
    # 0:0.1:0.3 has four values, though 0.3/0.1 falls just short of 3.
    slack = 3 * np.finfo(float).eps * max(abs(base), abs(limit))
    count = max(0, math.floor((limit - base + math.copysign(slack, step)) / step) + 1) if step else 0
    budget.charge(name, (1, count), False)
    return np.clip(base + step * np.arange(count), min(base, limit), max(base, limit))[None]


class _Reader:
    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.budget = file, Budget()
        self.next_name = ""
        self._record()

    def _record(self) -> tuple[dict[str, str], bytes]:
        """The keywords and the data up to the next variable's name."""
        keywords, data, self.next_name = dict[str, str](), bytearray(), ""
        while line := self.file.readline():
            if not line.startswith((b"#", b"%")):
                data += line
            elif found := _KEYWORD.fullmatch(line[:256]):
                key, value = found[1].decode(), found[2].decode(errors="replace")
                if key == "name":
                    self.next_name = value
                    break
                if key in ("type", "rows", "columns", "ndims", "length", "size", "orient", "nnz"):
                    keywords[key] = value
                if key == "length" and keywords.get("type", "").endswith("string"):
                    # A string may hold lines that look like keywords.
                    self.file.seek(max(0, int(value)), 1)
        return keywords, bytes(data)

    def variable(self, prefix: str = "") -> Variables:
        name = prefix + self.next_name
        if not self.next_name:
            raise ValueError("it is cut short; save or copy it again")
        keywords, data = self._record()
        kind = keywords["type"].removeprefix("global ")
        if kind == "scalar struct":
            for _ in range(int(keywords["length"])):
                yield from self.variable(f"{name}.")
        elif kind == "lazy_index":
            yield from ((name, value) for _, value in self.variable())
        elif kind in RANGE_TYPES:
            yield name, octave_range(self.budget, name, *map(float, data.split(maxsplit=3)[:3]))
        elif NUMERIC_TYPE.fullmatch(kind):
            yield name, self._array(name, kind, keywords, data)
        else:
            inner = 0 if kind.endswith("string") else int(keywords.get("length", 0))
            for _ in range(math.prod(_shape(keywords, data)[0]) if kind == "cell" else inner):
                for _ in self.variable():
                    pass
            yield name, NOT_NUMBERS

    def _array(self, name: str, kind: str, keywords: dict[str, str], data: bytes) -> np.ndarray:
        (shape, data), is_complex = _shape(keywords, data), "complex" in kind
        self.budget.charge(name, shape, is_complex)
        is_sparse = "sparse" in kind
        count = int(keywords["nnz"]) if is_sparse else math.prod(shape)
        if "diagonal" in kind or "permutation" in kind:
            count = min(shape)
        columns = 2 * is_sparse + 1 + is_complex
        numbers = np.fromstring(data.translate(_AS_REALS).replace(b"NA", b"NaN").strip(), sep=" ")
        if numbers.size != count * columns:
            raise ValueError(f"{name} does not have as many values as its header says; save or copy it again")
        table = numbers.reshape(count, columns)
        values = np.ascontiguousarray(table[:, -2:]).view(complex)[:, 0] if is_complex else table[:, -1]
        steps = np.arange(1, count + 1) if "diagonal" in kind or "permutation" in kind else None
        if is_sparse:
            return _scattered(name, shape, table[:, :2].T, values)
        if "diagonal" in kind:
            return _scattered(name, shape, np.array([steps, steps]), values)
        if "permutation" in kind:
            return _scattered(name, shape, np.array([values, steps][:: 1 if keywords["orient"] == "c" else -1]), 1.0)
        return values.reshape(shape, order="F" if "ndims" in keywords else "C")


def _shape(keywords: dict[str, str], data: bytes) -> tuple[tuple[int, ...], bytes]:
    """The variable's shape, and the data that follow it."""
    if "ndims" in keywords:
        sizes, _, data = data.partition(b"\n")
        return tuple(map(int, sizes[:1024].split())), data
    side = keywords.get("size", 1)
    return (int(keywords.get("rows", side)), int(keywords.get("columns", side))), data


def _scattered(name: str, shape: tuple[int, ...], places: np.ndarray, values: Any) -> np.ndarray:
    """`places` has the rows and the columns, counted from 1."""
    if not ((places >= 1) & (places <= np.array(shape)[:, None])).all():
        raise ValueError(f"{name} has an entry outside its size, so the file is damaged; save it again")
    matrix = np.zeros(shape, np.result_type(values))
    matrix[tuple(places.astype(int) - 1)] = values
    return matrix


def octave_variables(path: Path) -> Variables:
    with path.open("rb") as file:
        reader = _Reader(file)
        while reader.next_name:
            yield from reader.variable()
