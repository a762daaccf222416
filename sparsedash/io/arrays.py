"""The numeric variables of a user's file, whatever its type. Visitors upload these, so nothing in one is trusted."""

import codecs
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import IO

import numpy as np
import scipy

from sparsedash.io.contents import Contents, Skipped, Variables
from sparsedash.io.delimited import DoubtfulComma, read_delimited
from sparsedash.io.matlab import v4_variables, v5_variables
from sparsedash.io.octave_text import octave_variables
from sparsedash.io.size_limit import LIMIT, MOST_BYTES, PAST_THE_LIMIT, Budget
from sparsedash.io.unused import sentences
from sparsedash.params import quote

_TEXT = (".csv", ".tsv", ".txt", ".dat", ".data")
_OCTAVE_VARIABLE = re.compile(rb"^[#%] name: .*\n[#%] type: ", re.MULTILINE)
_OBJECTS = Skipped("not plain numbers, and objects are never unpickled")


def _charge_npy(budget: Budget, name: str, file: IO[bytes]) -> bool:
    """Charges the array's size to the budget from its header alone, and returns whether it holds numbers."""
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    is_numeric = dtype.kind in "biufc"
    if is_numeric:
        budget.charge(name, shape, dtype.kind == "c")
    elif name == "format":
        # SciPy loads the `format` string along with a sparse matrix, so its size counts too.
        budget.charge(name, (*shape, dtype.itemsize), False)
    return is_numeric


def _npy(path: Path, stem: str) -> Variables:
    with path.open("rb") as file:
        yield stem, np.load(path, allow_pickle=False) if _charge_npy(Budget(), stem, file) else _OBJECTS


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
    yield from ((name, _OBJECTS) for name in sorted(names.difference(numeric)))


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _hdf5(path: Path, stem: str) -> Variables:
    # Not loaded with the module, since it would delay the start of the server.
    from sparsedash.io.matlab_hdf5 import hdf5_variables

    return hdf5_variables(path)


def _mat(path: Path, stem: str) -> Variables:
    from h5py import is_hdf5

    if is_hdf5(path):
        return _hdf5(path, stem)
    if _OCTAVE_VARIABLE.search(opening := _opening(path)) and opening.startswith((b"#", b"%")):
        return octave_variables(path)
    if opening.startswith((b"Octave-1-", b"\x1f\x8b")):
        raise ValueError("Octave's -binary and -zip files are not read; use save -v7")
    with path.open("rb") as file:
        try:
            version, _ = scipy.io.matlab.matfile_version(file)
        except ValueError, IndexError, scipy.io.matlab.MatReadError:
            raise ValueError("it is not a MATLAB file; if it is text, give it the ending .txt") from None
    return _hdf5(path, stem) if version == 2 else (v4_variables, v5_variables)[version](path)


def _workbook(path: Path, stem: str) -> Variables:
    from sparsedash.io.spreadsheet import workbook_variables

    return workbook_variables(path, stem)


def _matrix_market(path: Path, stem: str) -> Variables:
    # SciPy reads 1,5 as 1, and crashes on a NUL or an unfinished last line.
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8) + b"\n"
    rows, columns, entries, _, field, symmetry = scipy.io.mminfo(io.BytesIO(content))
    if stray := re.sub(rb"(?m)^[ \t]*%.*", b"", content).translate(None, b"0123456789+-.eEnNaAiIfF \t\r\n"):
        raise ValueError(f"it has {quote(chr(stray[0]))} among its numbers; write them as 1.5e-3")
    Budget().charge(stem, (rows, columns), field == "complex")
    Budget().charge(stem, (entries,), field == "complex")
    if symmetry != "general" and rows != columns:
        raise ValueError(f"it is {symmetry} but not square; save it again")
    yield stem, scipy.io.mmread(io.BytesIO(content), spmatrix=False) if entries else np.zeros((rows, columns))


def _text(path: Path, stem: str, decimal_comma: bool = False) -> Variables:
    if (opening := _opening(path)).startswith(b"# Created by Octave") and _OCTAVE_VARIABLE.search(opening):
        variables = list(octave_variables(path))
        # As in any text file, a lone array goes by the file's name.
        yield from variables if len(variables) != 1 else [(stem, variables[0][1])]
    else:
        yield stem, read_delimited(path, decimal_comma)


_READERS: dict[str, Callable[[Path, str], Variables]] = {
    ".mat": _mat,
    **dict.fromkeys((".h5", ".hdf5"), _hdf5),
    ".npz": _npz,
    ".npy": _npy,
    ".xlsx": _workbook,
    ".mtx": _matrix_market,
    **dict.fromkeys(_TEXT, _text),
}


def _read(path: Path, name: str | None, decimal_comma: bool = False) -> Contents:
    known_as, contents = PurePath(name or path.name), Contents()
    suffix, stem = known_as.suffix.lower(), known_as.stem
    try:
        if suffix not in _READERS:
            raise ValueError(f"its name must end in one of {', '.join(_READERS)}")
        if not path.is_file():
            raise ValueError("it is not a file" if path.exists() else "there is no such file")
        if not 0 < (size := path.stat().st_size) <= MOST_BYTES:
            raise ValueError(f"it is larger than {LIMIT}; {PAST_THE_LIMIT}" if size else "it is empty; save it again")
        for key, value in _text(path, stem, True) if decimal_comma else _READERS[suffix](path, stem):
            contents.add(key, value)
        if not contents.arrays:
            raise ValueError("; ".join(["it holds no numeric variable", *sentences(contents.skipped)[:3]]))
    except Exception as error:
        # The readers raise a dozen kinds of error on damaged bytes, some with the path of a private upload.
        cause = " ".join(str(error).replace(str(path), str(known_as)).split())
        if not isinstance(error, ValueError | PermissionError):
            cause = f"it is damaged, cut short or not a {suffix} file ({cause}); save it again"
        kind = DoubtfulComma if isinstance(error, DoubtfulComma) and suffix in _TEXT else ValueError
        raise kind(f"cannot read {known_as}: {cause}") from error
    return contents


def read_files(files: Sequence[tuple[Path, str | None]]) -> Iterator[tuple[int, Contents]]:
    """Each file's place in `files`, and its variables as dense float64 or complex128. Any fault is a ValueError.

    With each path comes the file's name as the user knows it. That gives the type, and names a lone array.
    Files whose commas are in doubt come last, since another of the files may settle what they mean.
    """
    doubts, decimal_comma = {}, False
    for place, (path, name) in enumerate(files):
        try:
            contents = _read(path, name)
        except DoubtfulComma as error:
            doubts[place] = error
        else:
            decimal_comma |= contents.has_decimal_commas
            yield place, contents
    for place, doubt in doubts.items():
        if not decimal_comma:
            raise doubt
        yield place, _read(*files[place], decimal_comma=True)


def read_arrays(path: Path, name: str | None = None) -> dict[str, np.ndarray]:
    """Every non-empty numeric variable of one file."""
    return _read(path, name).arrays
