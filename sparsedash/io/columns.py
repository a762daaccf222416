"""A table that holds y as one of its columns."""

from dataclasses import replace

import numpy as np

from sparsedash.io.contents import Contents, Headings
from sparsedash.io.variables import USUAL_NAMES, Ambiguous, is_vector, snapshots


def y_column(contents: Contents, table: str, chosen: str | None) -> tuple[str, int] | None:
    """The name and place of the column with the `chosen` heading or number, or else with a usual name of y."""
    if table not in contents.headings or (width := contents.arrays[table].shape[1]) < 2:
        return None
    headings = contents.headings[table]
    if chosen is None:
        # In a table with a column "a", "b" is just the next letter, and does not mean y.
        usual = set(USUAL_NAMES["y"]) - ({"b"} if any(name.lower() == "a" for name, _ in headings) else set())
        found = {place: name for name, place in headings if name.lower() in usual}
    else:
        found = {place: name for name, place in headings if name == chosen}
        if not found and chosen.isdecimal() and 1 <= int(chosen) <= width:
            found = {int(chosen) - 1: f"column {chosen}"}
    if len(found) > 1:
        raise Ambiguous("y", [f"column {place + 1} ({name})" for place, name in found.items()])
    return next(((name, place) for place, name in found.items()), None)


def _without(headings: Headings, column: int) -> Headings:
    return [(name, place - (place > column)) for name, place in headings if place != column]


def without_repeated_y(contents: Contents, table: str, y: np.ndarray) -> Contents:
    """A table that comes with a copy of its own y column must lose it, or that column alone would explain y."""
    try:
        column = y_column(contents, table, None)
    except Ambiguous:
        return contents
    values = contents.arrays[table]
    if column is None or y.size != len(values) or not is_copy(values[:, column[1]], y.ravel()):
        return contents
    return replace(
        contents,
        arrays=contents.arrays | {table: np.delete(values, column[1], axis=1)},
        headings=contents.headings | {table: _without(contents.headings[table], column[1])},
        skipped=contents.skipped | {f"column {column[1] + 1} of {table}": "it repeats y, so it is no part of A"},
    )


def is_copy(column: np.ndarray, y: np.ndarray) -> bool:
    """Whether the column equals y, allowing for a copy that was saved with fewer digits."""
    return np.allclose(column, y, rtol=0, atol=1e-3 * np.abs(y[np.isfinite(y)]).max(initial=0))


def with_y_apart(contents: Contents, chosen: str | None = None) -> tuple[Contents, str | None]:
    """The y column as a variable of its own, unless another variable is y; and the name that `chosen` now has."""
    for table in contents.headings:
        others = {name: array for name, array in contents.arrays.items() if name != table}
        M = len(contents.arrays[table])
        rivals = [
            array for name, array in others.items() if name.lower() in USUAL_NAMES["y"] or snapshots(array.shape, M)
        ]
        if chosen in others or (chosen is None and rivals):
            for array in rivals:
                contents = without_repeated_y(contents, table, array) if is_vector(array.shape) else contents
        elif (column := y_column(contents, table, chosen)) and column[0] not in others:
            name, place = column
            is_misleading = table == name or table.lower() in USUAL_NAMES["y"] + USUAL_NAMES["x"]
            rest = f"the rest of {table}" if is_misleading else table
            values = contents.arrays[table]
            arrays = {rest: np.delete(values, place, axis=1), name: values[:, place].copy()} | others
            return replace(contents, arrays=arrays, headings={rest: _without(contents.headings[table], place)}), name
    return contents, chosen
