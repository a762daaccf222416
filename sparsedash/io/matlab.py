"""The numeric variables of a MATLAB file up to v7. SciPy reads them, one at a time, once their size is known."""

import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import scipy

from sparsedash.io.contents import NOT_NUMBERS, Struct, Variables, with_fields
from sparsedash.io.size_limit import LIMIT, MOST_BYTES, PAST_THE_LIMIT, Budget

_HEADER_BYTES, _OPENING_BYTES = 128, 1024
_MATRIX, _COMPRESSED = 14, 15
_STRUCT, _NUMERIC, _OPAQUE, _COMPLEX_FLAG = 2, range(5, 16), 17, 0x800


def v4_variables(path: Path) -> Variables:
    # Never compressed, so the limit on the file bounds what is loaded.
    budget = Budget()
    with path.open("rb") as file:
        for name, value in scipy.io.loadmat(file, spmatrix=False).items():
            is_numeric = value.dtype.kind in "biufc"
            if is_numeric:
                budget.charge(name, value.shape, value.dtype.kind == "c")
            yield name, value if is_numeric else NOT_NUMBERS


class _Version5:
    """Hands SciPy one checked variable at a time, since it decompresses and allocates without any limit."""

    def __init__(self, header: bytes) -> None:
        self.header, self.budget = header, Budget()
        self.order: Literal["little", "big"] = "little" if header.endswith(b"IM") else "big"
        # A sparse matrix's indices can make it larger than its dense form.
        self.may_inflate = 2 * MOST_BYTES

    def _word(self, data: memoryview, start: int) -> int:
        return int.from_bytes(data[start : start + 4], self.order)

    def _elements(self, data: memoryview) -> Iterator[memoryview]:
        while data:
            kind, size = self._word(data, 0), self._word(data, 4)
            # A small element has its size in the upper half of its kind, and its data in place of its size.
            end = 8 if kind >> 16 else 8 + size
            if len(data) < end:
                raise ValueError("it is cut short; save or copy it again")
            yield data[:end]
            data = data[end if kind in (_MATRIX, _COMPRESSED) else end + -end % 8 :]

    def _opening(self, element: memoryview) -> memoryview:
        if self._word(element, 0) != _COMPRESSED:
            return element[:_OPENING_BYTES]
        return memoryview(zlib.decompressobj().decompress(element[8:4096], _OPENING_BYTES))

    def _whole(self, name: str, element: memoryview) -> memoryview:
        if self._word(element, 0) != _COMPRESSED:
            return element
        if (size := self._word(self._opening(element), 4)) > min(self.may_inflate, MOST_BYTES + _OPENING_BYTES):
            raise ValueError(f"{name} unpacks past {LIMIT}; {PAST_THE_LIMIT}")
        self.may_inflate -= size
        inflater = zlib.decompressobj()
        plain = inflater.decompress(element[8:], size + _OPENING_BYTES)
        if not inflater.eof:
            raise ValueError(f"{name} is damaged: it does not unpack to the size in its header; save it again")
        return memoryview(plain)

    def _file(self, element: memoryview) -> io.BytesIO:
        return io.BytesIO(self.header + element)

    def variables(self, data: memoryview) -> Iterator[tuple[str, memoryview]]:
        for element in self._elements(data):
            opening = self._opening(element)
            is_object = self._word(opening, 16) & 0xFF == _OPAQUE
            name = "a MATLAB object" if is_object else scipy.io.whosmat(self._file(opening))[0][0]
            # MATLAB keeps the innards of its objects in a nameless array, to which SciPy gives this name.
            if name != "__function_workspace__":
                yield name, element

    def _fields(self, name: str, element: memoryview) -> Iterator[tuple[str, memoryview]]:
        parts = self._elements(self._whole(name, element)[8:])
        *_, length, names = (next(parts) for _ in range(5))
        width, start = self._word(length, 4), 4 if self._word(names, 0) >> 16 else 8
        for place, part in enumerate(parts):
            yield bytes(names[start + place * width :][: min(width, 64)]).split(b"\0")[0].decode("latin-1"), part

    def measure(self, name: str, element: memoryview) -> Any:
        opening = self._opening(element)
        flags = self._word(opening, 16)
        if flags & 0xFF not in (_STRUCT, *_NUMERIC):
            return NOT_NUMBERS
        key, shape, _ = scipy.io.whosmat(self._file(opening))[0]
        if flags & 0xFF == _STRUCT:
            return Struct(self._fields(name, element)) if set(shape) == {1} else NOT_NUMBERS
        self.budget.charge(name, shape, bool(flags & _COMPLEX_FLAG))
        return lambda: scipy.io.loadmat(self._file(self._whole(name, element)), spmatrix=False)[key]


def v5_variables(path: Path) -> Variables:
    content = memoryview(path.read_bytes())
    file = _Version5(bytes(content[:_HEADER_BYTES]))
    return with_fields(file.variables(content[_HEADER_BYTES:]), file.measure)
