"""A, y and the true x from the files of a command: all in one, or one each in that order."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sparsedash.io.arrays import read_files
from sparsedash.io.columns import is_copy, with_y_apart, without_repeated_y
from sparsedash.io.contents import Contents
from sparsedash.io.unused import sentences, unused
from sparsedash.io.variables import ROLES, assign, is_vector, listing, sole_variable


class Given(NamedTuple):
    arrays: dict[str, np.ndarray]
    roles: dict[str, str | None]
    notes: list[str]
    """What goes unused, and why."""
    names: list[str] | None
    """The names of the columns of A, if it came from a table."""


def _from_one(contents: Contents, chosen: Mapping[str, str], transpose: bool) -> Given:
    contents, y = with_y_apart(contents, chosen.get("y"))
    names: dict[str, str | None] = {role: name or None for role, name in chosen.items()}
    roles = assign(shapes := contents.shapes, names | ({"y": y} if y else {}))
    is_matrix = len(shapes[str(roles["A"])]) == 2
    notes = sentences((unused(shapes, roles, transpose) if is_matrix else {}) | contents.skipped)
    if roles["y"] is None:
        way_out = "name it with --y, or give its file too"
        if roles["A"] in contents.headings:
            way_out = "if it is a column, give --y its heading or its number from 1; if not, give its file too"
        raise ValueError("; ".join([f"there is no y among {listing(shapes)}", *notes, way_out]))
    return Given(contents.arrays, roles, notes, contents.names(str(roles["A"])))


def _from_each(files: Sequence[tuple[Path, Contents]], chosen: Mapping[str, str]) -> Given:
    if len(files) == 2 and chosen.get("x"):
        raise ValueError("with separate files, --x needs a third")
    arrays, roles, reasons = dict[str, np.ndarray](), dict[str, str | None](), dict[str, str]()
    # y comes first, since A's table may repeat it.
    for role, (path, contents) in sorted(zip(ROLES, files, strict=False), key=lambda each: each[0] != "y"):
        name = chosen.get(role) or None
        if role == "y" and name:
            contents, name = with_y_apart(contents, name)
        name = sole_variable(role, contents.shapes, name)
        if role == "A":
            contents = without_repeated_y(contents, name, arrays[str(roles["y"])])
            names = contents.names(name)
        roles[role] = label = str(path) if len(contents.arrays) == 1 else f"{name} in {path}"
        arrays[label] = contents.arrays[name]
        others = {other: f"{name} is taken as {role}" for other in contents.arrays if other != name}
        reasons |= {f"{other} in {path}": reason for other, reason in (others | contents.skipped).items()}
    A, y = arrays[str(roles["A"])], arrays[str(roles["y"])]
    if is_vector(A.shape) and not is_vector(y.shape):
        raise ValueError(f"{roles['A']} is a vector and {roles['y']} a matrix; give the file of A first")
    notes = sentences(reasons)
    if files[0][1].headings and A.ndim == 2 and y.size == len(A) and y.any():
        notes += [
            f"column {place + 1} of {roles['A']} equals y; if it is no part of A, give that file alone"
            f" with --y {place + 1}"
            for place in sorted({0, A.shape[1] - 1})
            if is_copy(A[:, place], y.ravel())
        ]
    return Given(arrays, {role: roles[role] for role in ROLES if role in roles}, notes, names)


def given_variables(paths: Sequence[Path], chosen: Mapping[str, str], transpose: bool) -> Given:
    if len(paths) > len(ROLES):
        raise ValueError("give one file, or one each for A, y and the true x")
    contents = dict(read_files([(path, None) for path in paths]))
    if len(paths) == 1:
        return _from_one(contents[0], chosen, transpose)
    return _from_each([(path, contents[place]) for place, path in enumerate(paths)], chosen)
