"""What `solve` returns."""

from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array


@dataclass(frozen=True)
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
    centre: Array | None = field(default=None, repr=False)
    """Of `interval`: each entry before its own prior shrinks it, if the solver has that, or else x."""
    deviation: Array | None = field(default=None, repr=False)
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

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """(low, high) for each entry. For complex x, the real and imaginary parts each bound their own part.

        x ± 1.96·√variance is too sure of a small nonzero that was shrunk to zero, and almost never misses a zero.
        Leaving out the entry's own prior gives an interval that covers both kinds at about `level`.
        """
        if self.centre is None or self.deviation is None:
            raise ValueError(f"{self.solver} gives no uncertainty, so it has no intervals")
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, not {level}")
        reach = np.zeros_like(self.centre)
        reach.real = NormalDist().inv_cdf((1 + level) / 2) * self.deviation
        if reach.dtype.kind == "c":
            reach.imag = reach.real
        return self.centre - reach, self.centre + reach
