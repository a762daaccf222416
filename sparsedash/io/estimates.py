"""An estimate, or any arrays, as the bytes of a file."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from sparsedash.io.suffixes import checked_suffix
from sparsedash.io.tables import csv_bytes
from sparsedash.recovery import Estimate
from sparsedash.version import __version__

SUFFIXES = ("mat", "npz", "csv")
_PARTS = {"re": np.real, "im": np.imag}


def arrays_bytes(arrays: Mapping[str, Any], suffix: str) -> bytes:
    file = io.BytesIO()
    if checked_suffix(suffix, ("mat", "npz")) == "mat":
        scipy.io.savemat(file, dict(arrays), oned_as="column")
    else:
        np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def per_entry(estimate: Estimate) -> dict[str, np.ndarray]:
    """What the solver says of each entry, besides its value."""
    fields = {"variance": estimate.variance, "support_probability": estimate.support_probability}
    return {name: values for name, values in fields.items() if values is not None}


def interval_ends(estimate: Estimate) -> dict[str, np.ndarray]:
    """The ends of the 95% interval, if the solver gives one. They are complex if x is."""
    if estimate.deviation is None:
        return {}
    low, high = estimate.interval()
    return {"interval_low": low, "interval_high": high}


def per_problem(estimate: Estimate) -> dict[str, Any]:
    """Plain Python values; for a batch, the first three are lists."""
    return {
        "noise_var": np.asarray(estimate.noise_var, float).tolist(),
        "iterations": np.asarray(estimate.iterations).tolist(),
        "status": np.vectorize(str)(np.asarray(estimate.status, object)).tolist(),
        "solver": estimate.solver,
        "version": __version__,
    }


def per_problem_list(estimate: Estimate, name: str) -> list[Any]:
    """The `groups` or the `outliers` of each problem, even if there is only one."""
    return getattr(estimate, name) if estimate.is_batch else [getattr(estimate, name)]


def _membership(estimate: Estimate) -> dict[str, np.ndarray]:
    """For each entry, the number of its group, or −1 for none, and that group's probability."""
    if estimate.support_probability is None:
        return {}
    shape = len(estimate.x), estimate.x.size // len(estimate.x)
    number, chance = np.full(shape, -1), np.zeros(shape)
    for problem, groups in enumerate(per_problem_list(estimate, "groups")):
        for rank, group in enumerate(groups):
            places = list(group.columns), problem if estimate.is_batch else slice(None)
            number[places], chance[places] = rank, group.probability
    return {"group": number.reshape(estimate.x.shape), "group_probability": chance.reshape(estimate.x.shape)}


def _findings_arrays(estimate: Estimate, suffix: str) -> dict[str, Any]:
    """In a batch, an outlier is a row and a column of y. MATLAB gets the names as cells."""
    pairs = [(row, problem) for problem, rows in enumerate(per_problem_list(estimate, "outliers")) for row in rows]
    outliers = np.array(pairs, int).reshape(-1, 2)
    names = {"names": np.array(estimate.names, object if suffix == "mat" else str)} if estimate.names else {}
    taken_out = {"offset": estimate.offset, "outliers": outliers if estimate.is_batch else outliers[:, 0]}
    return taken_out | _membership(estimate) | names


def _findings_columns(estimate: Estimate) -> dict[str, np.ndarray]:
    shape = estimate.x.shape
    outliers = np.array([" ".join(map(str, rows)) for rows in per_problem_list(estimate, "outliers")], object)
    columns = _parts({"offset": np.asarray(estimate.offset)}) | {"outliers": outliers} | _membership(estimate)
    if estimate.names:
        columns["name"] = np.array(estimate.names, object).reshape(-1, *[1] * (len(shape) - 1))
    return {name: np.broadcast_to(values, shape) for name, values in columns.items()}


def _parts(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {f"{name}_{part}": take(array) for name, array in arrays.items() for part, take in _PARTS.items()}


def _rows(fields: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    columns = (values.ravel(order="F").tolist() for values in fields.values())
    return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)]


def entry_rows(estimate: Estimate) -> list[dict[str, Any]]:
    """One row per entry of x, column after column, counted from 0."""
    places: dict[str, Any] = dict(zip(("index", "column"), np.indices(estimate.x.shape), strict=False))
    return _rows(places | _parts({"x": estimate.x}) | per_entry(estimate))


def estimate_bytes(estimate: Estimate, suffix: str, further_facts: Mapping[str, Any] | None = None) -> bytes:
    facts = per_problem(estimate) | {name: fact for name, fact in (further_facts or {}).items() if fact is not None}
    ends = interval_ends(estimate)
    if (kind := checked_suffix(suffix, SUFFIXES)) != "csv":
        arrays = {"x": estimate.x} | per_entry(estimate) | facts | ends | {"route": estimate.route}
        return arrays_bytes(arrays | _findings_arrays(estimate, kind), suffix)
    rows = entry_rows(estimate)
    for row in rows:
        row |= {name: fact[row.get("column", 0)] if isinstance(fact, list) else fact for name, fact in facts.items()}
    # These come last, for readers that take the other columns by position.
    if ends:
        rows = [row | more for row, more in zip(rows, _rows(_parts(ends)), strict=True)]
    found = _rows(_findings_columns(estimate))
    return csv_bytes([row | {"route": estimate.route} | more for row, more in zip(rows, found, strict=True)])
