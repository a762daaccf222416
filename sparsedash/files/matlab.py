"""The numeric variables of a MATLAB file: SciPy reads up to v7, and h5py reads v7.3."""

import io
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.io
import scipy.sparse

from sparsedash.files.size_limit import MOST_BYTES, Budget

Variables = Iterator[tuple[str, Any]]
_NUMERIC = {"double", "single", "logical", "sparse", *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64))}
_HEADER_BYTES, _COMPRESSED, _COMPLEX_FLAG, _NUMERIC_CLASS_CODES = 128, 15, 0x800, range(5, 16)


def read_matlab(path: Path) -> Variables:
    if h5py.is_hdf5(path):
        return _hdf5_variables(path)
    with path.open("rb") as file:
        try:
            version, _ = scipy.io.matlab.matfile_version(file)
        except (ValueError, IndexError, scipy.io.matlab.MatReadError):
            raise ValueError("it is not a MATLAB file; if it is text, give it the ending .txt") from None
    return (_v4_variables, _v5_variables, _hdf5_variables)[version](path)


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
            raise ValueError("it is cut short")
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
                raise ValueError(f"{name} is damaged: it does not unpack to the size in its header")
        yield name, scipy.io.loadmat(io.BytesIO(header + plain))[name]


def _member(group: h5py.Group, name: str) -> Any:
    """HDF5 can point at other files on this machine, which an upload must never read."""
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise ValueError(f"{name} is missing or a link; only data stored in the file itself is read")
    member = group[name]
    if isinstance(member, h5py.Dataset) and (member.external or member.is_virtual):
        raise ValueError(f"{name} is stored in another file; only data stored in the file itself is read")
    return member


def _charge_stored(budget: Budget, name: str, dataset: h5py.Dataset) -> None:
    parts = [dataset.dtype[part] for part in dataset.dtype.names or ()] or [dataset.dtype]
    if dataset.dtype.names not in (None, ("real", "imag")) or any(part.kind not in "biufc" for part in parts):
        raise ValueError(f"{name} is not stored as numbers")
    # A chunk is inflated whole, however little of it the variable uses.
    Budget().charge(name, dataset.chunks or (), False)
    budget.charge(name, dataset.shape[::-1], _is_complex(dataset))


def _is_complex(dataset: h5py.Dataset) -> bool:
    return dataset.dtype.names is not None or dataset.dtype.kind == "c"


def _values(dataset: h5py.Dataset) -> np.ndarray:
    if dataset.dtype.names:
        return np.asarray(dataset.astype([("real", float), ("imag", float)])[()]).view(complex)
    return np.asarray(dataset[()])


def _sparse(budget: Budget, name: str, group: h5py.Group) -> Any:
    # A matrix of zeros has column starts only.
    parts = {part: _member(group, part) for part in ("data", "ir", "jc") if part in group}
    shape = int(group.attrs["MATLAB_sparse"]), parts["jc"].size - 1
    budget.charge(name, shape, "data" in parts and _is_complex(parts["data"]))
    for dataset in parts.values():
        _charge_stored(Budget(), name, dataset)
    if "data" not in parts:
        return np.zeros(shape)
    return scipy.sparse.csc_array(tuple(_values(dataset).ravel() for dataset in parts.values()), shape=shape)


def _hdf5_variables(path: Path) -> Variables:
    budget, dense = Budget(), {}
    with h5py.File(path, "r") as file:
        for name in file:
            member = _member(file, name)
            matlab_class = np.asarray(member.attrs.get("MATLAB_class", "")).astype(str).item()
            if matlab_class not in _NUMERIC or member.attrs.get("MATLAB_empty"):
                continue
            if isinstance(member, h5py.Group):
                yield name, _sparse(budget, name, member)
            else:
                _charge_stored(budget, name, member)
                dense[name] = member
        for name, dataset in dense.items():
            # MATLAB stores columns first, so HDF5 lists the axes in reverse.
            yield name, _values(dataset).T
