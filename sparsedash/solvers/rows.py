"""The form with one vector to a row, which some kernels still take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sparsedash.linalg.arrays import Array, energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.operator import Operator
from sparsedash.model import problem as model
from sparsedash.model.problem import Hyperprior as Prior

_SINGLE_RESOLVES = 1e-6
"""The same for a result in single precision."""
_SINGLE_PAYS_FROM = 2**15
"""Entries of A."""


@dataclass(frozen=True)
class Problem:
    """A batch of problems that share A: Y is (trials, M) and noise_var is (trials, 1).

    The compressible model's solvers also take a Y of (trials, T, M): snapshots that share their variances.
    `L`, `support` (a mask shaped like x) and `prior` are side information, set only for solvers that declare them.
    """

    matrix: Matrix
    Y: Array
    noise_var: Array
    L: int | None = None
    support: Array | None = None
    keep_history: bool = False
    prior: Prior | None = None
    noise_known: bool = True
    """If not, `noise_var` is only where learning it starts."""
    joint: bool = False
    """Whether the rows of Y are snapshots with one support. They then stop together."""

    @property
    def fully_told(self) -> bool:
        """Whether message passing has its whole prior, with nonzeros of unit variance, and so nothing to learn."""
        return self.L is not None and self.noise_known and not self.joint

    @property
    def suits_single_precision(self) -> bool:
        """Whether the noise is far above the rounding error of single precision, and the units within its range."""
        power, gain = self.mean_power(), self.matrix.mean_column_energy
        in_range = 1e-8 < gain < 1e8 and self.noise_var.min() > 1e-16 and max(power.max(), self.noise_var.max()) < 1e16
        return bool(self.noise_known and in_range and (self.noise_var >= _SINGLE_RESOLVES * power).all())

    def in_single_precision(self) -> Self:
        single = self.matrix.single
        return replace(self, matrix=single, Y=self.Y.astype(single.A.dtype), noise_var=self.noise_var.astype("f"))

    def quickened(self) -> Self:
        """In single precision if A is so large that products take most of the time, and the noise hides the change."""
        large = self.matrix.M * self.matrix.N >= _SINGLE_PAYS_FROM and not isinstance(self.matrix, Operator)
        return self.in_single_precision() if large and self.suits_single_precision else self

    def only(self, rows: Array) -> Self:
        """Some of the trials, for a problem without a support or a prior."""
        return replace(self, Y=self.Y[rows], noise_var=self.noise_var[rows])

    def mean_power(self) -> Array:
        """Of one measurement, as (trials, 1)."""
        return energy(self.Y.reshape(len(self.Y), -1)) / self.Y[0].size

    def without_noise_var(self) -> Self:
        """The same data, with the noise variance replaced by a guess from y alone."""
        power = self.mean_power()
        if self.joint:
            power[:] = power.mean()
        return replace(self, noise_var=0.1 * np.where(power > 0, power, 1), noise_known=False)

    def blank(self) -> Array:
        """An estimate of zero for every trial."""
        return np.zeros((*self.Y.shape[:-1], self.matrix.N), self.Y.dtype)


def by_rows(compute: Callable[..., Any], stacked: bool = False) -> Callable[..., Any]:
    def run(given: model.Problem, **options: Any) -> Any:
        if given.T > 1 and not stacked and len(given.Y) > 1:
            parts = [run(given.only(np.array([trial])), **options) for trial in range(len(given.Y))]
            arrays = [name for name, value in vars(parts[0]).items() if isinstance(value, np.ndarray)]
            return replace(parts[0], **{name: np.concatenate([vars(p)[name] for p in parts]) for name in arrays})
        joint, prior = given.T > 1 and not stacked, given.prior
        Y = given.Y if stacked else given.Y.reshape(-1, given.matrix.M)
        if prior and isinstance(prior.lam, np.ndarray):
            prior = replace(prior, lam=prior.lam[:, 0])
        noise_var = np.broadcast_to(given.noise_var[:, 0], (len(Y), 1)).copy()
        support = None if given.support is None else np.broadcast_to(given.support[:, 0], (len(Y), given.matrix.N))
        rows = Problem(
            given.matrix, Y, noise_var, given.L, support, given.keep_history, prior, given.noise_known, joint
        )
        solution = compute(rows, **options)
        for name, value in list(vars(solution).items()):
            if isinstance(value, np.ndarray) and value.ndim == 2:
                shared = name in ("noise_var", "support_probability")
                setattr(solution, name, (value[:1] if shared else value)[None] if joint else value[:, None])
            elif isinstance(value, np.ndarray) and joint:
                setattr(solution, name, value[:1])
        solution.history = [(x[:, None], variance[:, None]) for x, variance in solution.history]
        return solution

    return run
