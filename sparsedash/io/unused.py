"""Which of a file's variables play no part, and why."""

import math
from collections.abc import Mapping

from sparsedash.io.variables import Shape, size_text, snapshots
from sparsedash.params import listed

_MOST_NAMES = 8


def _why(shape: Shape, roles: Mapping[str, str | None], M: int, N: int) -> str:
    if math.prod(shape) == 1:
        return "a single number is not read as a setting"
    if shape in ((M, N), (N, M)):
        return f"{roles['A']} is taken as A"
    if snapshots(shape, M):
        return f"{roles['y']} is taken as y" if roles["y"] else "y is set to none"
    if not snapshots(shape, N):
        return f"it is {size_text(shape)}, where y needs {M} rows and the true x {N}"
    if not roles["y"]:
        return "a true x needs a y"
    return f"{roles['x']} is taken as the true x" if roles["x"] else "the true x must be called x, or be chosen"


def unused(shapes: Mapping[str, Shape], roles: Mapping[str, str | None], transpose: bool = False) -> dict[str, str]:
    """Why each unused variable is not used. A must be a matrix."""
    M, N = shapes[str(roles["A"])][:: -1 if transpose else 1]
    in_use = roles["A"], roles["y"], roles["y"] and roles["x"]
    return {name: _why(shape, roles, M, N) for name, shape in shapes.items() if name not in in_use}


def sentences(reasons: Mapping[str, str]) -> list[str]:
    """One sentence for each reason, with no full stop."""
    groups: dict[str, list[str]] = {}
    for name, reason in reasons.items():
        groups.setdefault(reason, []).append(name)
    said = []
    for reason, names in groups.items():
        more = [f"{len(names) - _MOST_NAMES} more"] * (len(names) > _MOST_NAMES)
        said.append(f"{listed(names[:_MOST_NAMES] + more)} {'is' if len(names) == 1 else 'are'} not used: {reason}")
    return said
