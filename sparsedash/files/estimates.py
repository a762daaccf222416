"""An estimate, or any arrays, as the bytes of a file."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.io

from sparsedash.estimate import Estimate
from sparsedash.files.tables import as_csv
from sparsedash.version import __version__

SUFFIXES = ("mat", "npz", "csv")


def checked_suffix(suffix: str, allowed: tuple[str, ...] = SUFFIXES) -> str:
    if (kind := suffix.lower().removeprefix(".")) not in allowed:
        raise ValueError(f"the output file must end in one of .{', .'.join(allowed)}")
    return kind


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


def per_problem(estimate: Estimate) -> dict[str, Any]:
    """Plain Python values; for a batch, the first three are lists."""
    return {
        "noise_var": np.asarray(estimate.noise_var, float).tolist(),
        "iterations": np.asarray(estimate.iterations).tolist(),
        "status": np.vectorize(str)(np.asarray(estimate.status, object)).tolist(),
        "solver": estimate.solver,
        "version": __version__,
    }


def entry_rows(estimate: Estimate) -> list[dict[str, Any]]:
    """One row per entry of x, column after column, counted from 0."""
    fields: dict[str, Any] = dict(zip(("index", "column"), np.indices(estimate.x.shape), strict=False))
    fields |= {"x_re": estimate.x.real, "x_im": estimate.x.imag} | per_entry(estimate)
    # Joint snapshots may share one value per entry.
    full = (np.broadcast_to(values.T, estimate.x.T.shape).ravel().tolist() for values in fields.values())
    return [dict(zip(fields, row, strict=True)) for row in zip(*full, strict=True)]


def estimate_bytes(estimate: Estimate, suffix: str, further_facts: Mapping[str, Any] | None = None) -> bytes:
    facts = per_problem(estimate) | {name: fact for name, fact in (further_facts or {}).items() if fact is not None}
    if checked_suffix(suffix) != "csv":
        return arrays_bytes({"x": estimate.x} | per_entry(estimate) | facts, suffix)
    rows = entry_rows(estimate)
    for row in rows:
        row |= {name: fact[row.get("column", 0)] if isinstance(fact, list) else fact for name, fact in facts.items()}
    return as_csv(rows).encode()
