"""Whether the data can tell noise from signal. With no more rows than columns, some x always fits y exactly."""

import numpy as np

from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import DEPENDENT
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Group

_DENSE_MARGIN = 9.0
"""Log odds, for a square A. On a wide one a dense x could not be recovered anyway, so it gets less benefit of doubt."""
_MOSTLY_NOISE, _SURE = 0.4, 0.95
"""A share of the power of y, and a probability."""
_NOISY, _DECADES_OF_DOUBT = 1e-4, 2.5
"""A share of the power of y under which a fit counts as exact, and a span of the noise's posterior."""


def is_undetermined(problem: Problem, noises: Array, log_evidence: float, found: tuple[Group, ...]) -> bool:
    """Whether a dense x without noise would explain y about as well as an answer that has some."""
    matrix, (low, high) = problem.matrix, np.quantile(noises, [0.05, 0.95])
    if problem.noise_known or matrix.M > matrix.N or high < _NOISY * problem.mean_power().item():
        return False
    if high > _MOSTLY_NOISE * problem.mean_power().item() and all(group.probability < _SURE for group in found):
        return True
    s2, U, _ = matrix.spectrum
    s2 = np.maximum(s2, DEPENDENT * s2.max())
    variance = (abs2(problem.Y[0] @ U.conj()) / s2).mean()
    dense = -(1 if matrix.is_complex else 0.5) * problem.T * (np.log(variance * s2) + 1).sum()
    return bool(dense > log_evidence - _DENSE_MARGIN * (matrix.M / matrix.N) ** 2 or high > 10**_DECADES_OF_DOUBT * low)
