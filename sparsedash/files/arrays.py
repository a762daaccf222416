"""The numeric variables of a user's file, whatever its type. Visitors upload these, so nothing in one is trusted."""

import zipfile
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import IO, Any

import numpy as np
import scipy

from sparsedash.files.delimited import read_delimited
from sparsedash.files.matlab import Variables, read_matlab
from sparsedash.files.size_limit import LIMIT, MOST_BYTES, PAST_THE_LIMIT, Budget


def _charge_npy(budget: Budget, name: str, file: IO[bytes]) -> bool:
    """Whether the array holds numbers, by its header alone."""
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    is_numeric = dtype.kind in "biufc"
    if is_numeric:
        budget.charge(name, shape, dtype.kind == "c")
    elif name == "format":
        # SciPy loads this word along with a sparse matrix.
        budget.charge(name, (*shape, dtype.itemsize), False)
    return is_numeric


def _npy(path: Path, stem: str) -> Variables:
    with path.open("rb") as file:
        if _charge_npy(Budget(), stem, file):
            yield stem, np.load(path, allow_pickle=False)


def _npz(path: Path, stem: str) -> Variables:
    budget, names, numeric = Budget(), set(), []
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            names.add(name := member.removesuffix(".npy"))
            with archive.open(member) as file:
                if _charge_npy(budget, name, file):
                    numeric.append(name)
    if {"format", "shape", "data"} <= names:
        if names - {"format", *numeric}:
            raise ValueError("its sparse matrix is not stored as numbers; write it with scipy.sparse.save_npz")
        matrix = scipy.sparse.load_npz(path)
        Budget().charge(stem, matrix.shape, matrix.dtype.kind == "c")
        yield stem, matrix
        return
    with np.load(path, allow_pickle=False) as arrays:
        for name in numeric:
            yield name, arrays[name]


_READERS: dict[str, Callable[[Path, str], Variables]] = {
    ".mat": lambda path, stem: read_matlab(path),
    ".npz": _npz,
    ".npy": _npy,
    **dict.fromkeys((".csv", ".tsv", ".txt", ".dat"), lambda path, stem: iter([(stem, read_delimited(path))])),
}
_NO_NUMBERS = {
    ".mat": "; for the fields of a struct s, use save(file, '-struct', 's')",
    **dict.fromkeys((".npy", ".npz"), "; objects are never unpickled, so save plain arrays of numbers"),
}


def _dense(value: Any) -> np.ndarray:
    if scipy.sparse.issparse(value):
        # SciPy would follow a damaged index out of the array.
        if hasattr(value, "check_format"):
            value.check_format(full_check=True)
        value = value.toarray()
    return np.asarray(value, complex if value.dtype.kind == "c" else float, order="C")


def read_arrays(path: Path, name: str | None = None) -> dict[str, np.ndarray]:
    """Every non-empty numeric variable, as dense float64 or complex128. Any fault is a ValueError.

    `name` is the file's name as the user knows it. It gives the type, and the variable's name in a file of one array.
    """
    known_as = PurePath(name or path.name)
    suffix = known_as.suffix.lower()
    try:
        if suffix not in _READERS:
            raise ValueError(f"its name must end in one of {', '.join(_READERS)}")
        if not path.is_file():
            raise ValueError("it is not a file" if path.exists() else "there is no such file")
        if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
            raise ValueError(f"it is larger than {LIMIT}; {PAST_THE_LIMIT}" if size else "it is empty; save it again")
        arrays = {key: array for key, value in _READERS[suffix](path, known_as.stem) if (array := _dense(value)).size}
        if not arrays:
            raise ValueError(f"it holds no numeric variable{_NO_NUMBERS.get(suffix, '')}")
    except Exception as error:
        # The readers raise a dozen kinds of error on damaged bytes, some with the path of a private upload.
        cause = " ".join(str(error).replace(str(path), str(known_as)).split())
        if not isinstance(error, ValueError | PermissionError):
            cause = f"it is damaged, cut short or not a {suffix} file ({cause}); save it again"
        raise ValueError(f"cannot read {known_as}: {cause}") from error
    return arrays
