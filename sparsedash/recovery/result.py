"""What `solve` returns."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.recovery.summary import sentences


@dataclass(frozen=True, repr=False)
class Estimate:
    """For y of shape (M, T), the arrays are (N, T).

    `noise_var`, `iterations` and `status` then have T entries, or one value if the snapshots are joint.
    """

    x: Array
    variance: Array | None
    noise_var: Any
    iterations: Any
    status: Any
    solver: str
    support_probability: Array | None = None
    centre: Array | None = None
    """Of `interval`: each entry before its own prior shrinks it, if the solver has that, or else x."""
    deviation: Array | None = None
    """Of the error in `centre`; for complex data, in each of its two parts."""
    route: str = ""
    """The stages of `auto` that ran on any column of y, or a solver's acceleration. Empty for its plain loop."""
    offset: Any = 0.0
    """A constant that was taken out of y because the data demand it: one value, or one for each column of y."""
    outliers: Any = ()
    """The rows of y, counted from 0, that were set aside as outliers: a tuple, or a list of one for each problem."""
    groups: Any = ()
    """What was found: a tuple of Groups in column order, or a list of one tuple for each problem."""
    names: tuple[str, ...] | None = None
    """Of the columns of A, if it came with any."""
    nonnegative: bool = False
    """Whether x was known not to be negative."""

    @property
    def is_batch(self) -> bool:
        """Whether the columns of y were independent problems."""
        return np.ndim(self.status) > 0

    @property
    def lowest(self) -> float:
        """The least value that an entry can have."""
        return 0 if self.nonnegative else -np.inf

    def __repr__(self) -> str:
        return "\n".join(sentences(self))

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """Give an interval for each entry of x.

        Parameters
        ----------
        level : float, default 0.95
            The share of true values that the intervals should hold, between 0 and 1.

        Returns
        -------
        low, high : ndarray
            Each has the shape of x. For complex x, the real parts bound the real part, and likewise the imaginary.

        Raises
        ------
        ValueError
            If the solver gives no variance, or `level` is out of range.

        Notes
        -----
        Under a sparse prior, x ± 1.96·√variance is too sure of a small nonzero that was shrunk to zero. So, where the
        solver allows it, the interval is built without the entry's own prior, and is not centred on x. It is widened
        to hold 0 where the probability that the entry is zero exceeds 1 − `level`.

        References
        ----------
        docs/solving.md, under "Intervals".
        """
        if self.centre is None or self.deviation is None:
            raise ValueError(f"{self.solver} gives no uncertainty, so it has no intervals")
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, not {level}")
        reach = NormalDist().inv_cdf((1 + level) / 2) * self.deviation
        known = level, self.support_probability, self.lowest
        low, high = interval_around(self.centre.real, reach, *known)
        if self.centre.dtype.kind == "c":
            low, high = low.astype(complex), high.astype(complex)
            low.imag, high.imag = interval_around(self.centre.imag, reach, *known)
        return low, high


def interval_around(
    centre: Array, reach: Array, level: float, support_probability: Array | None, lowest: Array | float
) -> tuple[Array, Array]:
    """A real centre ± reach, which holds 0 if the entry may well be zero, and stops at `lowest`."""
    low, high = centre - reach, centre + reach
    if support_probability is not None:
        doubtful = support_probability < level
        low, high = np.where(doubtful, np.minimum(low, 0), low), np.where(doubtful, np.maximum(high, 0), high)
    return np.maximum(low, lowest), np.maximum(high, lowest)
