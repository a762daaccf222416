"""Which of a file's variables are A, y and the true x, and whether they fit together."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparsedash.params import quote
from sparsedash.recovery import numeric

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


def snapshots(shape: Shape, length: int) -> int | None:
    """How many columns of that length the shape holds; a vector may lie either way."""
    if is_vector(shape):
        return 1 if max(shape, default=1) == length else None
    return shape[1] if len(shape) == 2 and shape[0] == length else None


def _by_shape(role: str, free: Mapping[str, Shape], taken: Mapping[str, Shape]) -> list[str]:
    if role == "A":
        matrices = [name for name, shape in free.items() if len(shape) == 2 and not is_vector(shape)]
        fitting = [name for name in matrices if "y" in taken and snapshots(taken["y"], free[name][0])]
        return fitting or matrices
    if len(taken["A"]) != 2:
        return []
    M, N = taken["A"]
    # One that fits the transpose is still offered, so that `problem` can say so.
    fitting = [name for name, shape in free.items() if snapshots(shape, M)]
    return fitting or [name for name, shape in free.items() if snapshots(shape, N)]


def _struct(name: str) -> str:
    return name.rpartition(".")[0]


def _is_called(name: str, usual: Sequence[str]) -> bool:
    """Whether it has one of the usual names. For a field such as `s.A`, only the last part counts."""
    return name.rpartition(".")[2].lower() in usual


def _design_matrices(free: Mapping[str, Shape], y: Shape | None) -> list[str]:
    """The matrices called X, as in regression. X is left to be the true x if another matrix can map it to y."""
    matrices = {name: shape for name, shape in free.items() if len(shape) == 2 and not is_vector(shape)}
    return [
        name
        for name, (rows, columns) in matrices.items()
        if _is_called(name, ("x",))
        and not any(
            other != name and rows in shape and (y is None or columns in y) for other, shape in matrices.items()
        )
    ]


def _check_present(role: str, name: str | None, shapes: Mapping[str, Shape]) -> None:
    if name is not None and name not in shapes:
        raise ValueError(f"there is no variable {quote(name)} for {role} among {listing(shapes)}")


def assign(shapes: Mapping[str, Shape], chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    """The variable of each role: as `chosen` (where None leaves it empty), else by its name, else by its shape.

    The fields of structs come in only if the plain variables lack A or y.
    """
    plain = {name: shape for name, shape in shapes.items() if not _struct(name)}
    if all(name is None or name in plain for name in chosen.values()):
        roles = _assign(plain, chosen)
        if roles["A"] and (roles["y"] or "y" in chosen):
            return roles
    if (roles := _assign(shapes, chosen))["A"] is None:
        raise ValueError(f"there is no matrix for A among {listing(shapes)}; A and y go in together")
    return roles


def _assign(shapes: Mapping[str, Shape], chosen: Mapping[str, str | None]) -> dict[str, str | None]:
    roles = {role: chosen[role] for role in ROLES if role in chosen}
    for role, name in roles.items():
        _check_present(role, name, shapes)
        if name is not None and list(roles.values()).count(name) > 1:
            raise ValueError(f"{name} cannot have two roles; choose another variable for one of them")

    def free() -> dict[str, Shape]:
        # A scalar called b or d is a setting that was saved along with the data.
        return {name: shape for name, shape in shapes.items() if name not in roles.values() and np.prod(shape) > 1}

    def taken() -> dict[str, Shape]:
        return {role: shapes[name] for role, name in roles.items() if name is not None}

    def settle(role: str, candidates: list[str]) -> None:
        structs = {_struct(name) for name in roles.values() if name} or {""}
        near = [name for name in candidates if _struct(name) in structs]
        # The x of another struct is more likely a result than the truth.
        candidates = near or [name for name in candidates if role != "x" or not _struct(name)]
        if len(candidates) > 1:
            raise Ambiguous(role, candidates)
        roles[role] = candidates[0] if candidates else None

    def called(role: str) -> list[str]:
        usual = USUAL_NAMES[role]
        return [n for n, shape in free().items() if _is_called(n, usual) and not (role == "A" and is_vector(shape))]

    for role in ("A", "y"):
        if role not in roles and (named := called(role)):
            settle(role, named)
    if "A" not in roles and (named := _design_matrices(free(), taken().get("y"))):
        settle("A", named)
    for role in ROLES:
        if role not in roles:
            # What is called x is no candidate for another role.
            truths = called("x") if "x" not in roles else []
            others = {name: shape for name, shape in free().items() if name not in truths}
            # A time axis has the shape of x too, so x goes by its name alone.
            settle(role, truths if role == "x" else _by_shape(role, others, taken()))
        if roles["A"] is None:
            break
    return {role: roles.get(role) for role in ROLES}


def sole_variable(role: str, shapes: Mapping[str, Shape], chosen: str | None) -> str:
    """The variable meant in a file that was given for one role alone."""
    if chosen is not None:
        _check_present(role, chosen, shapes)
        return chosen
    plain = [name for name in shapes if not _struct(name)]
    pool = plain if any(np.prod(shapes[name]) > 1 for name in plain) else list(shapes)
    candidates = [name for name in pool if _is_called(name, USUAL_NAMES[role])] or pool
    if len(candidates) > 1:
        raise Ambiguous(role, candidates)
    return candidates[0]


def _columns(name: str, array: np.ndarray, length: int, against: str, other_length: int) -> np.ndarray:
    count = snapshots(array.shape, length)
    if count is None:
        hint = f"; choose another variable, or save it with {length} rows"
        if snapshots(array.shape, other_length):
            hint = "; the transpose of the matrix would fit"
        elif snapshots(array.shape[::-1], length):
            hint = f"; the transpose of {name} would fit"
        elif snapshots(array.shape, length + 1):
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
