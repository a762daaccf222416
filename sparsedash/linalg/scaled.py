"""A user's matrix in a solver's units."""

from functools import cached_property

import numpy as np

from sparsedash.linalg.arrays import SAFE_TO_SQUARE, Array, abs2, divided, smallest
from sparsedash.linalg.matrix import Matrix, times


class Scaled(Matrix):
    """`given` with each column, of this `norm`, divided by its `unit`.

    One copy of a large A takes as long as twenty products with it, so only the precisions in use are made.
    """

    def __init__(self, given: Array, norm: Array, unit: Array, is_complex: bool) -> None:
        self.given = given.astype(complex, copy=False) if is_complex else given
        self.unit, self.is_complex = unit, is_complex
        self.M, self.N = given.shape
        self.column_energy = abs2(norm / unit)

    def _copy(self, precision: type) -> Array:
        # Part by part, since complex division overflows on a subnormal divisor.
        parts, unit = self.given.view(float), self.unit.repeat(2) if self.is_complex else self.unit
        copy = np.divide(parts, unit, out=np.empty(parts.shape, precision))
        return copy.view(np.promote_types(precision, np.complex64)) if self.is_complex else copy

    @cached_property
    def A(self) -> Array:  # type: ignore[override]
        return self._copy(np.float64) if self.is_complex else self.given / self.unit

    @cached_property
    def single(self) -> Matrix:
        single = Matrix(self._copy(np.float32))
        single.column_energy = self.column_energy.astype(np.float32)
        return single

    def forward_once(self, X: Array) -> Array:
        """Scales X, if the solver had no need of `A` and X/unit cannot overflow."""
        if "A" in vars(self) or smallest(self.unit) < 1 / SAFE_TO_SQUARE:
            return self.forward(X)
        return times(X / self.unit, self.given.T)

    def columns(self, indices: Array) -> Array:
        return divided(self.given.T[indices], self.unit[indices][..., None])
