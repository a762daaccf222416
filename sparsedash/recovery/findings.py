"""What a solver found besides x, as one entry for each problem, and in the user's own row and column numbers."""

from collections.abc import Iterable

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.solvers.base import Group, Solution

LIKELY = 0.5
"""The probability from which a column counts as found."""


def groups_of(solution: Solution) -> list[tuple[Group, ...]]:
    """Each trial's groups. Where the solver names none, each likely column is a group of one."""
    if solution.groups is None and solution.support_probability is None:
        return [()] * len(solution.x)
    groups = [None] * len(solution.x) if solution.groups is None else list(solution.groups)
    if solution.support_probability is None:
        return [found or () for found in groups]
    chances, likely = solution.support_probability[:, 0], [list[Group]() for _ in groups]
    trials, columns = np.nonzero(chances >= LIKELY)
    for trial, column, chance in zip(trials.tolist(), columns.tolist(), chances[trials, columns].tolist(), strict=True):
        likely[trial].append(Group((column,), chance))
    return [tuple(singles if found is None else sorted(found)) for found, singles in zip(groups, likely, strict=True)]


def outliers_of(solution: Solution) -> list[tuple[int, ...]]:
    """Each trial's rows in which any snapshot has an outlier."""
    found: list[tuple[int, ...]] = [()] * len(solution.x)
    if solution.outliers is not None:
        for trial in np.flatnonzero(solution.outliers.any(axis=(1, 2))):
            found[trial] = tuple(np.flatnonzero(solution.outliers[trial].any(axis=0)).tolist())
    return found


def numbered_groups(groups: Iterable[Group], numbers: Array) -> tuple[Group, ...]:
    """In column order, with the solver's column k as `numbers[k]`."""
    return tuple(sorted(Group(tuple(sorted(numbers[list(columns)].tolist())), float(p)) for columns, p in groups))


def numbered_rows(rows: tuple[int, ...], numbers: Array) -> tuple[int, ...]:
    """The two parts of a complex measurement have one number."""
    return tuple(sorted(set(numbers[list(rows)].tolist())))
