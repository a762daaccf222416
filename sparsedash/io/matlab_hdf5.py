"""The numeric variables of an HDF5 file from MATLAB's `save -v7.3` or Octave's `save -hdf5`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy

from sparsedash.io.contents import NOT_NUMBERS, Skipped, Struct, Variables, with_fields
from sparsedash.io.octave_text import NUMERIC_TYPE, RANGE_TYPES, octave_range
from sparsedash.io.size_limit import Budget

_NUMERIC = {"double", "single", "logical", "sparse", *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64))}
_ONLY_ITS_OWN = "only data stored in the file itself is read, so load it and save it again"


def _member(group: h5py.Group, name: str) -> Any:
    """HDF5 can point at other files on this machine, which an upload must never read."""
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise ValueError(f"{name} is missing or a link; {_ONLY_ITS_OWN}")
    member = group[name]
    if isinstance(member, h5py.Dataset) and (member.external or member.is_virtual):
        raise ValueError(f"{name} is stored in another file; {_ONLY_ITS_OWN}")
    return member


def _charge_stored(budget: Budget, name: str, dataset: h5py.Dataset) -> None:
    parts = [dataset.dtype[part] for part in dataset.dtype.names or ()] or [dataset.dtype]
    if dataset.dtype.names not in (None, ("real", "imag")) or any(part.kind not in "biufc" for part in parts):
        raise ValueError(f"{name} is not stored as numbers; save it as double, or leave it out")
    # A chunk is inflated whole, however little of it the variable uses.
    Budget().charge(name, dataset.chunks or (), False)
    budget.charge(name, dataset.shape[::-1], _is_complex(dataset))


def _is_complex(dataset: h5py.Dataset) -> bool:
    return dataset.dtype.names is not None or dataset.dtype.kind == "c"


def _values(dataset: h5py.Dataset) -> np.ndarray:
    if dataset.dtype.names:
        return np.asarray(dataset.astype([("real", float), ("imag", float)])[()]).view(complex)
    return np.asarray(dataset[()])


def _small(group: h5py.Group, name: str) -> Any:
    """A size, a type's name or a range, which Octave stores as datasets."""
    dataset = _member(group, name)
    if dataset.shape != () or dataset.dtype.hasobject or dataset.dtype.itemsize > 256:
        raise ValueError(f"{dataset.name} is damaged; save it again")
    return dataset[()].item()


def _dense(budget: Budget, name: str, dataset: h5py.Dataset) -> Callable[[], Any]:
    _charge_stored(budget, name, dataset)
    # Both programs store columns first, so HDF5 lists the axes in reverse.
    return lambda: _values(dataset).T


def _sparse(budget: Budget, name: str, group: h5py.Group, rows: int, keys: tuple[str, ...]) -> Callable[[], Any]:
    """`keys` name the values, their rows and the columns' starts. A matrix of zeros may have only the last."""
    parts = [_member(group, key) for key in keys if key in group]
    shape, has_values = (rows, _member(group, keys[-1]).size - 1), keys[0] in group
    budget.charge(name, shape, has_values and _is_complex(parts[0]))
    for dataset in parts:
        _charge_stored(Budget(), name, dataset)
    if not has_values:
        return lambda: np.zeros(shape)
    return lambda: scipy.sparse.csc_array(tuple(_values(dataset).ravel() for dataset in parts), shape=shape)


def _members(group: h5py.Group) -> Variables:
    """Each with its group, so that a link is met only when it is measured. MATLAB's own start with #."""
    return ((name, (group, name)) for name in group if not name.startswith("#"))


def _measure_octave(budget: Budget, name: str, group: h5py.Group) -> Any:
    kind = _small(group, "type").decode()
    if kind == "scalar struct":
        return Struct(_members(_member(group, "value")))
    if kind in RANGE_TYPES:
        values = octave_range(budget, name, *_small(group, "value")[:3])
        return lambda: values
    if not NUMERIC_TYPE.fullmatch(kind):
        return NOT_NUMBERS
    value = _member(group, "value")
    if "OCTAVE_EMPTY_MATRIX" in group.attrs:
        return Skipped("empty")
    if "sparse" in kind:
        return _sparse(budget, name, value, int(_small(value, "nr")), ("data", "ridx", "cidx"))
    return _dense(budget, name, value)


def _measure(budget: Budget, name: str, place: tuple[h5py.Group, str]) -> Any:
    member = _member(*place)
    if "OCTAVE_NEW_FORMAT" in member.attrs:
        return _measure_octave(budget, name, member)
    matlab_class = np.asarray(member.attrs.get("MATLAB_class", "")).astype(str).item()
    if not matlab_class:
        return Skipped("not a variable of MATLAB or Octave")
    if member.attrs.get("MATLAB_empty"):
        return Skipped("empty")
    if matlab_class == "struct":
        return Struct(_members(member))
    if matlab_class not in _NUMERIC:
        return NOT_NUMBERS
    if isinstance(member, h5py.Group):
        return _sparse(budget, name, member, int(member.attrs["MATLAB_sparse"]), ("data", "ir", "jc"))
    return _dense(budget, name, member)


def hdf5_variables(path: Path) -> Variables:
    with h5py.File(path, "r") as file:
        yield from with_fields(_members(file), partial(_measure, Budget()))
