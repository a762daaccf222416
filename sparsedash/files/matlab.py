"""The numeric variables of a MATLAB file. SciPy reads those up to v7."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import scipy

from sparsedash.files.size_limit import MOST_BYTES, Budget

Variables = Iterator[tuple[str, Any]]
_HEADER_BYTES, _COMPRESSED, _COMPLEX_FLAG, _NUMERIC_CLASS_CODES = 128, 15, 0x800, range(5, 16)


def read_matlab(path: Path) -> Variables:
    # Not loaded with the module, since it would delay the start of the server.
    from h5py import is_hdf5

    from sparsedash.files.matlab_hdf5 import hdf5_variables

    if is_hdf5(path):
        return hdf5_variables(path)
    with path.open("rb") as file:
        try:
            version, _ = scipy.io.matlab.matfile_version(file)
        except (ValueError, IndexError, scipy.io.matlab.MatReadError):
            raise ValueError("it is not a MATLAB file; if it is text, give it the ending .txt") from None
    return (_v4_variables, _v5_variables, hdf5_variables)[version](path)


def _v4_variables(path: Path) -> Variables:
    # Never compressed, so the limit on the file bounds what is loaded.
    budget = Budget()
    with path.open("rb") as file:
        for name, value in scipy.io.loadmat(file).items():
            if value.dtype.kind in "biufc":
                budget.charge(name, value.shape, value.dtype.kind == "c")
                yield name, value


def _v5_variables(path: Path) -> Variables:
    """SciPy's listing omits whether a variable is complex, and it inflates without limit; so it gets one at a time."""
    content = memoryview(path.read_bytes())
    header = bytes(content[:_HEADER_BYTES])
    order = "<" if header.endswith(b"IM") else ">"
    budget, start, wanted = Budget(), _HEADER_BYTES, []
    while start < len(content):
        kind, size = struct.unpack_from(f"{order}II", content, start)
        element = content[start : start + 8 + size]
        if len(element) < 8 + size:
            raise ValueError("it is cut short; save or copy it again")
        start += len(element)
        opening = zlib.decompressobj().decompress(element[8:4096], 1024) if kind == _COMPRESSED else element[:1024]
        _, inflated_size, _, _, flags = struct.unpack_from(f"{order}5I", opening)
        if flags & 0xFF in _NUMERIC_CLASS_CODES:
            name, shape, _ = scipy.io.whosmat(io.BytesIO(header + opening))[0]
            # MATLAB keeps the innards of its objects in a nameless array, to which SciPy gives this name.
            if name != "__function_workspace__":
                budget.charge(name, shape, bool(flags & _COMPLEX_FLAG))
                wanted.append((name, element, kind, inflated_size))
    for name, element, kind, inflated_size in wanted:
        plain: bytes | memoryview = element
        if kind == _COMPRESSED:
            inflater = zlib.decompressobj()
            plain = inflater.decompress(element[8:], min(inflated_size, MOST_BYTES) + 1024)
            if not inflater.eof:
                raise ValueError(f"{name} is damaged: it does not unpack to the size in its header; save it again")
        yield name, scipy.io.loadmat(io.BytesIO(header + plain))[name]
