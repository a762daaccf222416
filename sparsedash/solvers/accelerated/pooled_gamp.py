"""GAMP on a large A: in single precision, and with one τp for all measurements if |A|² is even.

Pooling saves the two products with |A|², and single precision halves the time of the other two.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sparsedash.linalg.matrix import Pooled
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.single_precision import as_float32
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.spike_and_slab import KnownPrior

_RESOLUTION = 1e-5
"""The smallest relative step that stands clear of rounding. The plain loop takes over a run that goes on past it."""


def pooled_in_float32(
    gamp: Callable[..., Solution], problem: Problem, prior: KnownPrior, tol: float | None, max_iter: int
) -> Solution:
    single = as_float32(problem)
    single = replace(single, matrix=single.matrix.pooled)
    first = gamp(single, prior.denoise, prior.variance, tol and max(tol, _RESOLUTION), max_iter)
    first.route = "single precision, pooled variances" if isinstance(single.matrix, Pooled) else "single precision"
    assert first.variance is not None and first.extrinsic_mean is not None and first.extrinsic_var is not None
    first.extrinsic_mean = first.extrinsic_mean.astype(first.x.dtype)
    first.extrinsic_var = np.full(first.x.shape, first.extrinsic_var, float)
    if tol is None or tol >= _RESOLUTION:
        return first
    first.status[(first.status == Status.CONVERGED) & (first.iterations == max_iter)] = Status.ITERATION_LIMIT
    going_on = first.status == Status.CONVERGED
    x, variance, left = first.x[going_on], first.variance[going_on], max_iter - first.iterations[going_on]
    return first.retry(problem, going_on, lambda rest: gamp(rest, prior.denoise, variance, tol, left, x=x))
