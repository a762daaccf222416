"""Which of a file's variables are A, y and the true x, and whether they fit together."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparsedash.estimate import numeric
from sparsedash.params import quote

Shape = tuple[int, ...]
USUAL_NAMES = {
    "A": ("a", "phi", "h", "d", "dictionary", "dict", "matrix", "sensing_matrix", "measurement_matrix"),
    "y": ("y", "b", "measurements", "measurement", "observations", "obs"),
    "x": ("x", "x0", "x_0", "x_true", "xtrue", "true_x", "truth", "signal"),
}
ROLES = tuple(USUAL_NAMES)


class Ambiguous(ValueError):
    def __init__(self, role: str, candidates: Sequence[str]) -> None:
        super().__init__(role, candidates)
        self.role, self.candidates = role, list(candidates)

    def __str__(self) -> str:
        return f"{self.role} could be {' or '.join(self.candidates)}"


def size_text(shape: Shape) -> str:
    return "×".join(map(str, shape)) if len(shape) > 1 else f"of length {shape[0] if shape else 1}"


def listing(shapes: Mapping[str, Shape]) -> str:
    return ", ".join(f"{name} ({size_text(shape)})" for name, shape in shapes.items())


def is_vector(shape: Shape) -> bool:
    return len(shape) < 2 or (len(shape) == 2 and 1 in shape)


def _snapshots(shape: Shape, length: int) -> int | None:
    """How many columns of that length the shape holds; a vector may lie either way."""
    if is_vector(shape):
        return 1 if max(shape, default=1) == length else None
    return shape[1] if len(shape) == 2 and shape[0] == length else None


def _by_shape(role: str, free: Mapping[str, Shape], taken: Mapping[str, Shape]) -> list[str]:
    if role == "A":
        matrices = [name for name, shape in free.items() if len(shape) == 2 and not is_vector(shape)]
        fitting = [name for name in matrices if "y" in taken and _snapshots(taken["y"], free[name][0])]
        return fitting or matrices
    if len(taken["A"]) != 2:
        return []
    M, N = taken["A"]
    if role == "y":
        # One that fits the transpose is still offered, so that `problem` can say so.
        fitting = [name for name, shape in free.items() if _snapshots(shape, M)]
        return fitting or [name for name, shape in free.items() if _snapshots(shape, N)]
    if "y" not in taken:
        return []
    if not _snapshots(taken["y"], M):
        M, N = N, M
    return [name for name, shape in free.items() if (_snapshots(shape, N) or 0) == _snapshots(taken["y"], M)]


def _check_present(role: str, name: str | None, shapes: Mapping[str, Shape]) -> None:
    if name is not None and name not in shapes:
        raise ValueError(f"there is no variable {quote(name)} for {role} among {listing(shapes)}")


def assign(shapes: Mapping[str, Shape], chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    """The variable of each role: as `chosen` (where None leaves it empty), else by its name, else by its shape."""
    roles = {role: chosen[role] for role in ROLES if role in chosen}
    for role, name in roles.items():
        _check_present(role, name, shapes)
        if name is not None and list(roles.values()).count(name) > 1:
            raise ValueError(f"{name} cannot have two roles; choose another variable for one of them")

    def free() -> dict[str, Shape]:
        # A scalar called b or d is a setting that was saved along with the data.
        return {name: shape for name, shape in shapes.items() if name not in roles.values() and np.prod(shape) > 1}

    def settle(role: str, candidates: list[str]) -> None:
        if len(candidates) > 1:
            raise Ambiguous(role, candidates)
        roles[role] = candidates[0] if candidates else None

    for role, usual in USUAL_NAMES.items():
        named = [n for n, shape in free().items() if n.lower() in usual and not (role == "A" and is_vector(shape))]
        if role not in roles and named:
            settle(role, named)
    for role in ROLES:
        if role not in roles:
            settle(role, _by_shape(role, free(), {r: shapes[name] for r, name in roles.items() if name is not None}))
        if roles["A"] is None:
            raise ValueError(f"there is no matrix for A among {listing(shapes)}; A and y go in together")
    return {role: roles[role] for role in ROLES}


def sole_variable(role: str, shapes: Mapping[str, Shape], chosen: str | None) -> str:
    """The variable meant in a file that was given for one role alone."""
    if chosen is not None:
        _check_present(role, chosen, shapes)
        return chosen
    candidates = [name for name in shapes if name.lower() in USUAL_NAMES[role]] or list(shapes)
    if len(candidates) > 1:
        raise Ambiguous(role, candidates)
    return candidates[0]


def _columns(name: str, array: np.ndarray, length: int, against: str, other_length: int) -> np.ndarray:
    count = _snapshots(array.shape, length)
    if count is None:
        hint = f"; choose another variable, or save it with {length} rows"
        if _snapshots(array.shape, other_length):
            hint = "; the transpose of the matrix would fit"
        elif _snapshots(array.shape[::-1], length):
            hint = f"; the transpose of {name} would fit"
        elif _snapshots(array.shape, length + 1):
            hint = "; is its first row a header?"
        raise ValueError(f"{against}, but {name} is {size_text(array.shape)}{hint}")
    return array.reshape(length) if count == 1 else array


def problem(
    arrays: Mapping[str, np.ndarray], roles: Mapping[str, str | None], transpose: bool = False
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray | None]:
    """A as (M, N), y as (M,) or (M, T), and x as (N,) or (N, T). `transpose` turns A without conjugating it."""
    A_name, y_name, x_name = (roles.get(role) for role in ROLES)
    if A_name is None:
        raise ValueError("choose a variable for A")
    A = numeric(A_name, arrays[A_name].T if transpose else arrays[A_name])
    if A.ndim != 2:
        raise ValueError(f"{A_name} must be a matrix, but is {size_text(A.shape)}; choose another variable")
    M, N = A.shape
    subject = f"{A_name}, transposed," if transpose else A_name
    y = x = None
    if y_name is not None:
        y = _columns(y_name, numeric(y_name, arrays[y_name]), M, f"{subject} has {M} rows", N)
    if x_name is not None:
        x = _columns(x_name, numeric(x_name, arrays[x_name]), N, f"{subject} has {N} columns", M if y is None else N)
    if y is not None and x is not None and y.shape[1:] != x.shape[1:]:
        raise ValueError(
            f"{y_name} is {size_text(y.shape)} and {x_name} is {size_text(x.shape)}; they need equally many columns"
        )
    return A, y, x
