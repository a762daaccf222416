"""The numeric variables of a MATLAB v7.3 file, which is HDF5."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy

from sparsedash.files.size_limit import Budget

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


def hdf5_variables(path: Path) -> Iterator[tuple[str, Any]]:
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
