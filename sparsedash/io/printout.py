"""An estimate as `sparsedash solve` prints it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from sparsedash.io.estimates import entry_rows, estimate_bytes, interval_ends, per_entry, per_problem, per_problem_list
from sparsedash.io.tables import as_table
from sparsedash.recovery import Estimate
from sparsedash.recovery.summary import group_text, printable, significant, status_text, taken_out

Roles = Mapping[str, str | None]
MOST_ROWS = 50


def _relative_error(estimate: Estimate, truth: np.ndarray | None) -> float | None:
    if truth is None or not truth.any():
        return None
    return float(np.linalg.norm(estimate.x - truth) / np.linalg.norm(truth))


def _groups(estimate: Estimate) -> str:
    """Lists the groups of several columns, since none of their entries may be likely enough for the table."""
    lines = [
        f"{f'in column {problem} of y, ' * estimate.is_batch}{group_text(group, estimate.names)}"
        for problem, groups in enumerate(per_problem_list(estimate, "groups"))
        for group in groups
        if len(group.columns) > 1
    ]
    more = [f"and {len(lines) - MOST_ROWS} more; --format json prints them all"] * (len(lines) > MOST_ROWS)
    listed = "".join(f"  {line}\n" for line in [*lines[:MOST_ROWS], *more])
    return listed and f"\nAmong nearly parallel columns, it found:\n{listed}"


def _table(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    noises = dict.fromkeys(f"{extreme(estimate.noise_var):.4g}" for extreme in (np.min, np.max))
    summary = {
        "variables": ", ".join(f"{role} = {name}" for role, name in roles.items() if name),
        "solver": f"{estimate.solver} ({estimate.route})" if estimate.route else estimate.solver,
        "status": status_text(estimate),
        "iterations": np.max(estimate.iterations),
        "noise variance": " to ".join(noises),
    }
    if (error := _relative_error(estimate, truth)) is not None:
        summary["relative error"] = f"{error:.4g}"
    is_significant, rule = significant(estimate)
    rows = [row for row, keep in zip(entry_rows(estimate), is_significant.ravel(order="F"), strict=True) if keep]
    text = "".join(f"{label:16}{value}\n" for label, value in summary.items())
    text += "".join(f"{sentence}\n" for sentence in taken_out(estimate)) + _groups(estimate)
    text += f"\n{len(rows)} of {estimate.x.size} entries are {rule}. Indices count from 0.\n"
    if len(rows) > MOST_ROWS:
        text += f"These are the {MOST_ROWS} largest; --format csv prints every entry.\n"
        rows = sorted(rows, key=lambda row: -abs(complex(row["x_re"], row["x_im"])))[:MOST_ROWS]
    if not np.iscomplexobj(estimate.x):
        rows = [{name.removesuffix("_re"): value for name, value in row.items() if name != "x_im"} for row in rows]
    if names := estimate.names:
        rows = [{"index": row["index"], "name": printable(names[row["index"]])} | row for row in rows]
    return text + (as_table(rows) if rows else "")


def _csv(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    return estimate_bytes(estimate, "csv", {"relative_error": _relative_error(estimate, truth)}).decode("utf-8-sig")


def _by_part(array: np.ndarray) -> dict[str, Any]:
    return {"re": array.real.tolist(), "im": array.imag.tolist()}


def _json(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    groups = [[group._asdict() for group in found] for found in per_problem_list(estimate, "groups")]
    document = {
        "x": _by_part(estimate.x),
        **{name: values.tolist() for name, values in per_entry(estimate).items()},
        **{name: _by_part(end) for name, end in interval_ends(estimate).items()},
        **per_problem(estimate),
        "route": estimate.route,
        "offset": _by_part(np.asarray(estimate.offset)),
        "outliers": estimate.outliers,
        "groups": groups if estimate.is_batch else groups[0],
        "names": estimate.names,
        "relative_error": _relative_error(estimate, truth),
        "variables": roles,
    }
    # orjson writes null for the infinite variance of an unseen entry, which keeps the JSON strict.
    return orjson.dumps(document).decode() + "\n"


FORMATS = {"table": _table, "csv": _csv, "json": _json}
