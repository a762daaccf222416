"""The same measurements in the basis of A's left singular vectors, where the rows are orthogonal."""

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix, Spectrum

_PRODUCTS_PER_TRIAL = 300
"""Of a usual run, weighted for how much slower a product with one vector is than with many."""


class _TwoStage(Matrix):
    """UᴴA, applied as one product after the other."""

    def __init__(self, matrix: Matrix, U: Array) -> None:
        self.first, self.then = matrix, Matrix(U)
        self.M, self.N, self.is_complex = matrix.M, matrix.N, matrix.is_complex

    def forward(self, X: Array) -> Array:
        return self.then.adjoint(self.first.forward(X))

    def adjoint(self, Y: Array) -> Array:
        return self.first.adjoint(self.then.forward(Y))


def spectrum_for_products(matrix: Matrix, trials: int) -> Spectrum:
    """D is written out only if these trials repay it: that is a third of the time for one large problem."""
    if matrix.M > matrix.N or trials * _PRODUCTS_PER_TRIAL > matrix.N:
        return matrix.spectrum
    s2, U = matrix.row_eigensystem
    return Spectrum(np.maximum(s2, 0), U, _TwoStage(matrix, U))
