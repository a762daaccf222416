"""How well the support is found. An estimate's support is its L largest entries, leaving out any that are zero."""

import numpy as np

from sparsedash.experiment import statistics
from sparsedash.experiment.metrics.base import Attempt, Metric
from sparsedash.linalg.arrays import Array, abs2


def _counts(attempt: Attempt) -> tuple[Array, Array, int] | None:
    """In each trial, the size of the estimated support and how many of its entries are right; and L."""
    if (support := attempt.truth.signal.support) is None:
        return None
    L, power = support.shape[1], abs2(attempt.solution.x).sum(axis=1)
    largest = np.argpartition(power, -L, axis=1)[:, -L:]
    named, in_use = np.take_along_axis(power, largest, axis=1) > 0, np.zeros(power.shape, bool)
    np.put_along_axis(in_use, support, True, axis=1)
    return named.sum(axis=1), (named & np.take_along_axis(in_use, largest, axis=1)).sum(axis=1), L


def _exact(attempt: Attempt) -> Array | None:
    if (counts := _counts(attempt)) is None:
        return None
    _, right, L = counts
    return np.asarray(right == L, float)


def _f1(attempt: Attempt) -> Array | None:
    if (counts := _counts(attempt)) is None:
        return None
    named, right, L = counts
    return 2 * right / (named + L)


SUPPORT = Metric(
    key="support",
    label="Support recovery",
    score=_exact,
    pool=statistics.share,
    unit="share",
    needs_support=True,
    named=("p_support", "p_support_low", "p_support_high"),
)
F1 = Metric(
    key="f1", label="F1 score of the support", score=_f1, pool=statistics.share, unit="share", needs_support=True
)
