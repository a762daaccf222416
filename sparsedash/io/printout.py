"""An estimate as `sparsedash solve` prints it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from sparsedash.io.estimates import entry_rows, estimate_bytes, interval_ends, per_entry, per_problem
from sparsedash.io.tables import as_table
from sparsedash.recovery import Estimate

Roles = Mapping[str, str | None]
MOST_ROWS = 50


def _relative_error(estimate: Estimate, truth: np.ndarray | None) -> float | None:
    if truth is None or not truth.any():
        return None
    return float(np.linalg.norm(estimate.x - truth) / np.linalg.norm(truth))


def _significant(estimate: Estimate) -> tuple[np.ndarray, str]:
    """The entries worth listing, by the best evidence that the solver gives, and the rule in words."""
    known, size = per_entry(estimate), np.abs(estimate.x).T
    if "support_probability" in known:
        return known["support_probability"].T > 0.5, "more likely nonzero than not"
    if "variance" in known:
        return size**2 > 9 * known["variance"].T, "over three standard deviations from zero"
    return size > 0.01 * size.max(axis=-1, keepdims=True), "over 1% of the largest"


def _table(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    facts = per_problem(estimate)
    statuses = Counter(np.ravel(facts["status"]).tolist())
    noises = dict.fromkeys(f"{extreme(estimate.noise_var):.4g}" for extreme in (np.min, np.max))
    summary = {
        "variables": ", ".join(f"{role} = {name}" for role, name in roles.items() if name),
        "solver": f"{estimate.solver} ({estimate.route})" if estimate.route else estimate.solver,
        "status": ", ".join(
            f"{count} {status}" if statuses.total() > 1 else status for status, count in statuses.items()
        ),
        "iterations": np.max(estimate.iterations),
        "noise variance": " to ".join(noises),
    }
    if (error := _relative_error(estimate, truth)) is not None:
        summary["relative error"] = f"{error:.4g}"
    is_significant, rule = _significant(estimate)
    rows = [row for row, keep in zip(entry_rows(estimate), is_significant.ravel(), strict=True) if keep]
    text = "".join(f"{label:16}{value}\n" for label, value in summary.items())
    text += f"\n{len(rows)} of {estimate.x.size} entries are {rule}. Indices count from 0.\n"
    if len(rows) > MOST_ROWS:
        text += f"These are the {MOST_ROWS} largest; --format csv prints every entry.\n"
        rows = sorted(rows, key=lambda row: -abs(complex(row["x_re"], row["x_im"])))[:MOST_ROWS]
    if not np.iscomplexobj(estimate.x):
        rows = [{name.removesuffix("_re"): value for name, value in row.items() if name != "x_im"} for row in rows]
    return text + (as_table(rows) if rows else "")


def _csv(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    return estimate_bytes(estimate, "csv", {"relative_error": _relative_error(estimate, truth)}).decode("utf-8-sig")


def _by_part(array: np.ndarray) -> dict[str, Any]:
    return {"re": array.real.tolist(), "im": array.imag.tolist()}


def _json(estimate: Estimate, truth: np.ndarray | None, roles: Roles) -> str:
    document = {
        "x": _by_part(estimate.x),
        **{name: values.tolist() for name, values in per_entry(estimate).items()},
        **{name: _by_part(end) for name, end in interval_ends(estimate).items()},
        **per_problem(estimate),
        "route": estimate.route,
        "relative_error": _relative_error(estimate, truth),
        "variables": roles,
    }
    # orjson writes null for the infinite variance of an unseen entry, which keeps the JSON strict.
    return orjson.dumps(document).decode() + "\n"


FORMATS = {"table": _table, "csv": _csv, "json": _json}
