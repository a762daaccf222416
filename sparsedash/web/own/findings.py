"""What one solver found in a visitor's data, as sentences and as a table."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from sparsedash.charts.text import plural, with_minus
from sparsedash.experiment.results import Row
from sparsedash.params import listed
from sparsedash.recovery import Estimate, summary
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Group, Status
from sparsedash.study.views.base import Panel
from sparsedash.study.views.job import Outcome
from sparsedash.study.views.trouble import trouble

_MOST_ROWS, _MOST_VALUES = 200, 3
_WAYS_OUT: dict[str, str] = {
    Status.DIVERGED: " Try another solver.",
    Status.POOR_FIT: " Check the noise variance and the sign of x, if you set them.",
    Status.UNDETERMINED: " Give the noise variance, if you know it.",
}


def _groups(estimate: Estimate) -> list[Group]:
    """From a solver that gives no probabilities, each entry that stands out is a group with NaN for one."""
    if estimate.support_probability is not None:
        return list(estimate.groups)
    marks = summary.significant(estimate)[0].reshape(len(estimate.x), -1).any(axis=1)
    return [Group((column,), np.nan) for column in np.flatnonzero(marks).tolist()]


def troubles(estimates: Sequence[Estimate]) -> list[str]:
    """A sentence for each way in which solvers went wrong, on any column of y."""
    solvers = defaultdict[tuple[str, str], list[str]](list)
    for estimate in estimates:
        statuses = Counter(np.ravel(estimate.status).tolist())
        for status, count in statuses.items():
            where = f"On {count} of {statuses.total()} columns of y, " * estimate.is_batch
            solvers[where, status].append(SOLVERS[estimate.solver].label)
    return [
        where + sentence + _WAYS_OUT.get(status, "")
        for (where, status), labels in solvers.items()
        for sentence in trouble(listed(labels), status)
    ]


def finding(estimate: Estimate, found: Outcome) -> str:
    """`estimate` is of one problem. Trouble comes first, since it decides what the rest is worth."""
    said = troubles([estimate])
    if estimate.status == Status.DIVERGED:
        return " ".join(said)
    fit = [f"leaves {found['unexplained']:.1%} of y unexplained"]
    fit += [f"is {found['error']:.1%} from the true x"] if "error" in found else []
    said.append(f"{SOLVERS[estimate.solver].label} {listed(fit)}.")
    return " ".join([*said, summary.findings(estimate)[0], *summary.taken_out(estimate)])


def _number(value: complex) -> str:
    return with_minus(f"{value:.4g}")


def found_panel(estimate: Estimate) -> Panel:
    """`estimate` is of one problem; of its snapshots, the first is shown."""
    N, rows = len(estimate.x), list[Row]()
    groups = _groups(estimate)
    x = estimate.x.reshape(N, -1)[:, 0]
    has_ends = estimate.deviation is not None and x.dtype.kind == "f"
    ends = [end.reshape(N, -1)[:, 0] for end in estimate.interval()] if has_ends else []
    for group in groups[:_MOST_ROWS]:
        columns, is_single = list(group.columns), len(group.columns) == 1
        which, _, chance = summary.group_text(group, estimate.names).rpartition(", with probability ")
        row: Row = {"Column": which}
        if estimate.support_probability is not None:
            row["Probability"] = chance
        if is_single or estimate.names:  # Named columns may each have a unit of their own, so they are not summed.
            row["x"] = ", ".join(map(_number, x[columns[:_MOST_VALUES]])) + ", …" * (len(columns) > _MOST_VALUES)
        else:
            row["x"] = f"{_number(x[columns].sum())} in all"
        if ends:
            row["95% interval"] = " to ".join(_number(end[columns[0]]) for end in ends) if is_single else ""
        rows.append(row)
    cut = f": the first {_MOST_ROWS} of {plural(len(groups), 'nonzero')}" if len(groups) > _MOST_ROWS else ""
    return Panel(f"What {SOLVERS[estimate.solver].label} found{cut}", None, rows or [{"Column": "none"}])
