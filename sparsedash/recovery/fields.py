"""From a solver's Solution to the fields of an Estimate, in the user's units, order and numbering."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array, as_columns
from sparsedash.model.problem import Problem
from sparsedash.recovery.findings import groups_of, numbered_groups, numbered_rows, outliers_of
from sparsedash.solvers.base import Solution

Fields = dict[str, Any]
"""Each has one item for each problem. Offsets are (problems, snapshots), and routes, outliers and groups are lists."""
_LIKE_X = frozenset({"x", "variance", "support_probability", "centre", "deviation"})
"""The fields that broadcast to (problems, snapshots, N)."""
_UNSEEN = {"variance": np.inf, "deviation": np.inf}
"""A column of zeros says nothing about its entry."""


def in_given_units(
    problem: Problem, solution: Solution, x_unit: Array, y_unit: Array, noise_var: float | None
) -> Fields:
    """`noise_var` is the user's own, if there is one."""
    count = len(y_unit)
    fields = {
        "x": solution.x * x_unit,
        "noise_var": _learned_noise_var(problem, solution, y_unit) if noise_var is None else np.full(count, noise_var),
        "iterations": solution.iterations,
        "status": solution.status,
        "route": [solution.route] * count,
        "groups": groups_of(solution),
        **taken_out(solution, y_unit),
    }
    if solution.support_probability is not None:
        fields["support_probability"] = solution.support_probability
    if solution.variance is not None:
        fields |= _uncertainty(solution, solution.variance, x_unit, problem.matrix.is_complex)
    return fields


def taken_out(solution: Solution, y_unit: Array) -> Fields:
    offset = np.zeros(solution.x.shape[:2]) if solution.offset is None else (solution.offset * y_unit)[..., 0]
    return {"offset": offset, "outliers": outliers_of(solution)}


# A variance can pass the range of a float while x and its deviation are still within it.
@np.errstate(over="ignore")
def _uncertainty(solution: Solution, variance: Array, x_unit: Array, is_complex: bool) -> Fields:
    centre, spread = solution.x, variance
    if solution.extrinsic_mean is not None and solution.extrinsic_var is not None:
        centre, spread = solution.extrinsic_mean, solution.extrinsic_var
    return {
        "variance": (np.sqrt(variance) * x_unit) ** 2,
        "centre": centre * x_unit,
        "deviation": np.sqrt(spread / 2 if is_complex else spread) * x_unit,
    }


@np.errstate(over="ignore")
def _learned_noise_var(problem: Problem, solution: Solution, y_unit: Array) -> Array:
    learned = problem.noise_var if solution.noise_var is None else solution.noise_var
    return problem.Y.any(axis=(1, 2)) * (np.sqrt(learned) * y_unit).ravel() ** 2


def in_groups(labels: Array, solved: Callable[[Any, Array], Fields]) -> Fields:
    """Solve the problems of each label together, and put the results back in order."""
    groups = {label: np.flatnonzero(labels == label) for label in np.unique(labels).tolist()}
    parts = [solved(*group) for group in groups.items()]
    if len(parts) == 1:
        return parts[0]
    order = np.argsort(np.concatenate(list(groups.values())))
    return {name: _joined([part[name] for part in parts], order) for name in parts[0]}


def _joined(pieces: list[Any], order: Array) -> Any:
    if isinstance(pieces[0], np.ndarray):
        return np.concatenate(pieces)[order]
    items = [item for piece in pieces for item in piece]
    return [items[place] for place in order]


def renumbered(fields: Fields, rows: Array, columns: Array) -> Fields:
    """`rows` and `columns` are the user's numbers for the solver's."""
    return fields | {
        "outliers": [numbered_rows(found, rows) for found in fields["outliers"]],
        "groups": [numbered_groups(found, columns) for found in fields["groups"]],
    }


def with_unseen(fields: Fields, seen: Array) -> Fields:
    """Put the columns of zeros back in place."""
    whole = dict(fields)
    for name in fields.keys() & _LIKE_X:
        array = fields[name]
        whole[name] = np.full((*array.shape[:2], len(seen)), _UNSEEN.get(name, 0), array.dtype)
        whole[name][..., seen] = array
    return whole


def first_columns(fields: Fields, N: int) -> Fields:
    """Without what was found in any further ones."""
    groups = [tuple(group for group in found if max(group.columns) < N) for found in fields["groups"]]
    return fields | {name: fields[name][..., :N] for name in fields.keys() & _LIKE_X} | {"groups": groups}


def assembled(fields: Fields) -> dict[str, Any]:
    """With one problem, or one snapshot, to a column, and with plain values for a single problem."""
    shape, offset = fields["x"].shape, fields["offset"]
    whole = {"variance": None, **fields}
    whole["route"] = "; ".join(filter(None, dict.fromkeys(fields["route"])))
    whole["offset"] = offset.item() if offset.size == 1 else offset.ravel()
    for name in _LIKE_X.intersection(fields):
        array = fields[name] if fields[name].shape == shape else np.broadcast_to(fields[name], shape)
        whole[name] = as_columns(array.reshape(-1, shape[2]))
    if shape[0] == 1:
        for name in ("noise_var", "iterations", "status"):
            whole[name] = fields[name].item()
        whole["outliers"], whole["groups"] = fields["outliers"][0], fields["groups"][0]
    return whole
