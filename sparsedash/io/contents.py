"""What a reader finds in a file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import scipy

Variables = Iterator[tuple[str, Any]]
"""Each is a dense or sparse array, a `Table` or `Skipped`."""
Headings = list[tuple[str, int]]
"""Each heading with its column number. A table may have several lines of headings."""
MOST_FIELDS = 10_000


class Table(NamedTuple):
    values: np.ndarray
    headings: Headings
    has_decimal_commas: bool
    """True also if it has semicolons and no decimal point, which implies decimal commas."""


class Skipped(NamedTuple):
    reason: str


NOT_NUMBERS = Skipped("not an array of numbers")


class Struct(NamedTuple):
    fields: Iterable[tuple[str, Any]]


@dataclass
class Contents:
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    headings: dict[str, Headings] = field(default_factory=dict)
    """The headings of those arrays that are tables."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each other variable was not read."""
    has_decimal_commas: bool = False

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: array.shape for name, array in self.arrays.items()}

    def names(self, table: str) -> list[str] | None:
        """The column names from the last line of headings, if any. A column without one gets its number."""
        found = {place: name for name, place in self.headings.get(table, ()) if name}
        return [found.get(place, str(place)) for place in range(self.arrays[table].shape[1])] if found else None

    def add(self, name: str, value: Any) -> None:
        if isinstance(value, Table):
            self.headings[name] = value.headings
            self.has_decimal_commas |= value.has_decimal_commas
            value = value.values
        if isinstance(value, Skipped):
            self.skipped[name] = value.reason
        elif (array := dense(value)).size:
            self.arrays[name] = array
        else:
            self.skipped[name] = "empty"


def dense(value: Any) -> np.ndarray:
    if scipy.sparse.issparse(value):
        # SciPy would follow a damaged index out of the array.
        if hasattr(value, "check_format"):
            value.check_format(full_check=True)
        value = value.toarray()
    return np.asarray(value, complex if value.dtype.kind == "c" else float, order="C")


def with_fields(members: Iterable[tuple[str, Any]], measure: Callable[[str, Any], Any]) -> Variables:
    """The variables, then the fields of their structs as `s.A`. A struct that cannot be read is skipped.

    `measure` charges a member from its header, and gives a function that loads it, a `Struct` or `Skipped`.
    """
    structs: list[tuple[str, Struct]] = []

    def loaded(level: Iterable[tuple[str, Any]], attempt: Callable[..., Any]) -> Variables:
        for name, found in [(name, attempt(measure, name, member)) for name, member in level]:
            if isinstance(found, Struct):
                structs.append((name, found))
            else:
                yield name, found if isinstance(found, Skipped) else attempt(lambda load: dense(load()), found)

    yield from loaded(members, lambda function, *arguments: function(*arguments))
    room = MOST_FIELDS

    def listed(name: str, struct: Struct) -> list[tuple[str, Any]]:
        nonlocal room
        fields = []
        for key, member in struct.fields:
            # An HDF5 group can contain itself.
            if (room := room - 1) < 0 or name.count(".") > 16:
                raise ValueError("the file's structs have too many fields")
            fields.append((f"{name}.{key}", member))
        return fields

    for name, struct in structs:
        fields = or_skipped(listed, name, struct)
        yield from [(name, fields)] if isinstance(fields, Skipped) else loaded(fields, or_skipped)


def or_skipped(read: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return read(*arguments)
    except Exception as error:
        # Only our own messages are fit to show: a library's may hold the path of a private upload.
        return Skipped(str(error) if type(error) is ValueError else "damaged")
