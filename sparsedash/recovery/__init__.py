"""Solving a problem that the user brings: checks, units, what is missing, and the result."""

from sparsedash.recovery.checks import NOISE_VAR, PRIOR_OPTIONS, checked_L, checked_matrix, checked_noise_prior, numeric
from sparsedash.recovery.default import DEFAULT_SOLVER
from sparsedash.recovery.result import Estimate
from sparsedash.recovery.solving import solve, solve_as

__all__ = [
    "DEFAULT_SOLVER",
    "NOISE_VAR",
    "PRIOR_OPTIONS",
    "Estimate",
    "checked_L",
    "checked_matrix",
    "checked_noise_prior",
    "numeric",
    "solve",
    "solve_as",
]
