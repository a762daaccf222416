"""How uncertain a·x is for a new row a, when the errors of x's entries are correlated."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array, column_norms
from sparsedash.recovery.result import Estimate

_FAINT = 0.03
"""The data say nothing of an entry whose column, at its prior deviation, is this far under the noise's."""


@dataclass(frozen=True)
class Spread:
    """The Gaussian posterior of a real x whose entries have, as prior variances, their learned second moments.

    In units of the prior deviations `scale`, it has deviation `kept` along each of the `directions` among the
    `coupled` entries, and 1 along any other.
    """

    scale: Array
    coupled: Array
    directions: Array
    kept: Array

    @classmethod
    def of(cls, A: Array, estimate: Estimate) -> Self:
        variance = 0 if estimate.variance is None else np.nan_to_num(estimate.variance, posinf=0)
        scale, noise = np.hypot(estimate.x, np.sqrt(variance)), np.sqrt(estimate.noise_var)
        coupled = scale * column_norms(A) > _FAINT * noise
        _, gains, directions = np.linalg.svd(A[:, coupled] * scale[coupled], full_matrices=False)
        kept = np.divide(noise, reach := np.hypot(noise, gains), out=np.ones_like(gains), where=reach > 0)
        return cls(scale, coupled, directions, kept)

    def variance(self, rows: Array) -> Array:
        """Of each row's product with x."""
        left = rows * self.scale
        along = left[:, self.coupled] @ self.directions.T
        left[:, self.coupled] -= along @ self.directions
        return np.vecdot(left, left) + np.vecdot(along * self.kept, along * self.kept)
