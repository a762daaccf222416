"""Single precision halves the time of a product with a large A, and strong enough noise hides its rounding error."""

from dataclasses import replace

from sparsedash.linalg.operator import Operator
from sparsedash.model.problem import Problem

_LEAST_NOISE = 1e-6
"""Relative to the power of y."""
PAYS_FROM = 2**15
"""Entries of A."""


def as_float32(problem: Problem) -> Problem:
    single = problem.matrix.single
    return replace(problem, matrix=single, Y=problem.Y.astype(single.A.dtype), noise_var=problem.noise_var.astype("f"))


def float32_pays(problem: Problem) -> bool:
    """Whether products take most of the time, the noise is far above rounding, and the units are within range."""
    matrix, noise_var = problem.matrix, problem.noise_var
    if matrix.M * matrix.N < PAYS_FROM or isinstance(matrix, Operator) or not problem.noise_known:
        return False
    power, gain = problem.mean_power(), matrix.mean_column_energy
    in_range = 1e-8 < gain < 1e8 and noise_var.min() > 1e-16 and max(power.max(), noise_var.max()) < 1e16
    return bool(in_range and (noise_var >= _LEAST_NOISE * power).all())
