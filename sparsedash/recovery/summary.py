"""An estimate in plain words. Rows and columns count from 0, and names are plain text that a page must not parse."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sparsedash.solvers.base import Group, Status

if TYPE_CHECKING:
    from sparsedash.recovery.result import Estimate

_MOST_LISTED = 8
_ADVICE = {
    Status.DIVERGED: ("diverged, so do not trust x", "try another solver"),
    Status.POOR_FIT: (
        "left a residual that is larger than the noise variance can explain, so do not trust x",
        "check noise_var and L if you gave them, or try another solver",
    ),
    Status.UNDETERMINED: (
        "cannot tell noise from signal in these data, so x may be far too small",
        "give noise_var, or more measurements",
    ),
    Status.ITERATION_LIMIT: (
        "stopped at its iteration limit before x settled",
        "raise max_iter, or try another solver",
    ),
}


def printable(name: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def _listed(items: Sequence[str], separator: str = ", ") -> str:
    more = [f"and {len(items) - _MOST_LISTED} more"] if len(items) > _MOST_LISTED else []
    return separator.join([*items[:_MOST_LISTED], *more])


def _runs(numbers: Sequence[int]) -> list[str]:
    runs = np.split(np.array(numbers), np.flatnonzero(np.diff(numbers) != 1) + 1)
    return [text for run in runs for text in ([f"{run[0]}–{run[-1]}"] if len(run) > 2 else map(str, run))]


def _which(columns: Sequence[int], names: Sequence[str] | None) -> str:
    listed = _listed([printable(names[k]) for k in columns] if names else _runs(columns))
    return listed if len(columns) == 1 else f"one of {listed}"


def group_text(group: Group, names: Sequence[str] | None = None) -> str:
    """Such as "one of 41–43, with probability 0.99"."""
    chance = "over 0.99" if group.probability >= 0.995 else f"{group.probability:.2f}"
    return f"{_which(group.columns, names)}, with probability {chance}"


def significant(estimate: Estimate) -> tuple[np.ndarray, str]:
    """The entries worth listing, by the best evidence that the solver gives, and the rule in words."""
    size = np.abs(estimate.x)
    if estimate.support_probability is not None:
        return estimate.support_probability > 0.5, "more likely nonzero than not"
    if estimate.variance is not None:
        return size > 3 * np.sqrt(estimate.variance), "over three standard deviations from zero"
    return size > 0.01 * size.max(axis=0), "over 1% of the largest"


def _span(values: Any) -> str:
    """The one value, or the least and the greatest."""
    values = np.ravel(values)
    order = np.argsort(np.abs(values) if values.dtype.kind == "c" else values)
    return " to ".join(dict.fromkeys(f"{value:.4g}" for value in values[order[[0, -1]]]))


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _found(estimate: Estimate) -> str:
    N, names = len(estimate.x), estimate.names
    if estimate.support_probability is None:
        marks, rule = significant(estimate)
        marks = marks.reshape(N, -1)
        if estimate.is_batch:
            return f"In each problem, {_span(marks.sum(axis=0))} of {N} entries are {rule}."
        found = [_which([k], names) for k in np.flatnonzero(marks.any(axis=1)).tolist()]
        return f"{len(found)} of {N} entries are {rule}{': ' * bool(found)}{_listed(found)}."
    if estimate.is_batch:
        return f"In each problem it found {_span([len(groups) for groups in estimate.groups])} of {N} columns in use."
    if not estimate.groups:
        return f"None of the {N} columns is likely to be in use."
    sure = [group for group in estimate.groups if group.probability >= 0.995 and len(group.columns) == 1]
    parts = [group_text(group, names) for group in estimate.groups if group not in sure]
    if sure:
        listed = _listed([_which(group.columns, names) for group in sure])
        parts.insert(0, f"{listed}, {'each ' * (len(sure) > 1)}with probability over 0.99")
    return f"It found {len(estimate.groups)} of {N} columns in use: {_listed(parts, '; ')}."


def taken_out(estimate: Estimate) -> list[str]:
    """A sentence each for an offset and for outliers, if there are any."""
    said = []
    if np.any(estimate.offset):
        said.append(f"An offset of {_span(estimate.offset)} was taken out of y.")
    if estimate.is_batch:
        if counts := [len(rows) for rows in estimate.outliers if rows]:
            said.append(f"Outliers were set aside in {_counted(len(counts), 'problem')}, {sum(counts)} in all.")
    elif rows := estimate.outliers:
        what = "an outlier: row" if len(rows) == 1 else "outliers: rows"
        said.append(f"It set aside {_counted(len(rows), 'measurement')} as {what} {_listed(_runs(rows))}.")
    return said


def findings(estimate: Estimate) -> list[str]:
    """Sentences on what was found, the noise, and any offset and outliers."""
    if np.all(np.asarray(estimate.status) == Status.DIVERGED):
        return []
    return [_found(estimate), f"The noise variance is {_span(estimate.noise_var)}.", *taken_out(estimate)]


def status_text(estimate: Estimate) -> str:
    """For a batch, how many problems ended each way."""
    statuses = Counter(np.ravel(estimate.status).tolist())
    return ", ".join(f"{count} {status}" if estimate.is_batch else str(status) for status, count in statuses.items())


def sentences(estimate: Estimate) -> list[str]:
    """The whole summary: the solver, its route and its status, and then the findings."""
    route = f" ({estimate.route})" if estimate.route else ""
    return [f"Estimate by {estimate.solver}{route}: {status_text(estimate)}.", *findings(estimate)]


def trouble(estimate: Estimate, limit_was_set: bool = False) -> str:
    """What went wrong and what to try, or nothing. An iteration limit that the user set is no failure."""
    if isinstance(estimate.status, str) and estimate.status == Status.CONVERGED:
        return ""
    statuses, said = np.ravel(estimate.status).tolist(), []
    for status, (cause, way_out) in _ADVICE.items():
        if status in statuses and not (limit_was_set and status == Status.ITERATION_LIMIT):
            failed = [column for column, ended in enumerate(statuses) if ended == status]
            where = f"in {len(failed)} of {len(statuses)} columns of y ({_listed(_runs(failed))}), "
            said.append(f"{where * estimate.is_batch}{estimate.solver} {cause}; {way_out}")
    return "; and ".join(said)
