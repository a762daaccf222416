"""The prior that the thesis's SBL puts on its precisions (4.19–4.21)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.model.problem import Problem


@dataclass(frozen=True)
class PrecisionPrior:
    """α_i is Gamma(a, b_i). Where `learns_b`, b_i is itself Gamma(c, d). Both arrays are (trials, 1, N)."""

    a: float
    b: Array
    learns_b: Array
    c: float = 1e-6
    d: float = 1e-6

    @classmethod
    def of(cls, problem: Problem, a: float, b: float, b_support: float, learn_b: bool = False) -> Self:
        """`b_support` replaces b on the assumed support, and only there can b be learned."""
        assumed = np.zeros((len(problem.Y), 1, problem.matrix.N), bool) if problem.support is None else problem.support
        return cls(a, np.where(assumed, b_support, b), assumed & learn_b)
