"""Forward selection, stopped by the evidence. It gives the sampler a start, and finds an offset and outliers.

Each step adds the column that lowers the residual most, given those already in use (orthogonal least squares: Chen,
Billings and Luo, Int. J. Control 50, 1989). A constant and each single row can stand as further columns, at a price.
"""

import math
from dataclasses import dataclass

import numpy as np

from sparsedash.chains.learning import QUIETEST
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.model.problem import Problem

_OFFSET_PRICE, _OUTLIER_PRICES = 12.0, (8.0, 2.0)
"""Log prior odds against an offset, the first outlier and each further one, so that only the data can demand them."""
_MOST_OUTLIERS = 0.25
"""Of the rows. With more left out, the rest could be picked to fit by chance."""
_SURPRISE = 10.0
"""An outlier's squared z-score exceeds the largest that noise gives, 2·log M, by this much."""
_CLEARLY = 6.0
"""Log odds."""
_DEPENDENT = 1e-10
_PATIENCE = 12
"""Steps without a better support, and half as many more as that support has columns."""
_MOST_WORK = 6e9


@dataclass(frozen=True, eq=False)
class Selection:
    columns: Array
    x: Array
    """(T, len(columns)), by least squares."""
    noise_var: float
    log_evidence: float
    offset: Array | None
    """(T, 1)."""
    outliers: tuple[int, ...]


class _Path:
    """A growing QR factorisation. Candidates are numbered: the columns of A, then the constant, then each row."""

    def __init__(self, problem: Problem, extras: bool, outliers: bool) -> None:
        self.problem, self.extras, Y = problem, extras, problem.Y[0]
        self.T, self.M, self.N = problem.T, problem.matrix.M, problem.matrix.N
        self.c, self.quietest = 1 if problem.matrix.is_complex else 0.5, max(QUIETEST * abs2(Y).mean(), 1e-300)
        # A given noise is only a floor, or an unfinished fit would make every row look like an outlier.
        self.least_noise = max(problem.noise_var.item() * problem.noise_known, self.quietest)
        own, M, N = problem.matrix.column_energy, self.M, self.N
        self.energy = np.concatenate([own, [M], np.ones(M)]) if extras else own
        self.most = min(M - max(M // 5, 1), len(self.energy), int(math.sqrt(N * N + 4 * _MOST_WORK / M) - N) // 2 + 1)
        self.basis, self.inverse = np.zeros((self.most, M), Y.dtype), np.zeros((self.most, self.most), Y.dtype)
        self.x, self.spread = np.zeros((self.T, self.most), Y.dtype), np.zeros(self.most)
        self.residual, self.outside, self.match = Y.copy(), self.energy.copy(), self._adjoint(Y)
        self.most_rows = _MOST_OUTLIERS * M if outliers else 0
        self.chosen: list[int] = []
        self.misfit, self.log_det, self.log_prior, self.columns, self.rows = float(abs2(Y).sum()), 0.0, 0.0, 0, 0

    def _adjoint(self, V: Array) -> Array:
        own = self.problem.matrix.adjoint(V)
        return np.concatenate([own, V.sum(axis=1, keepdims=True), V], axis=1) if self.extras else own

    def _price(self, j: int) -> float:
        if j < self.N:
            return math.log(max(self.N - self.columns, 1) / (self.columns + 1))
        if j == self.N:
            return _OFFSET_PRICE
        return math.log((self.M - self.rows) / (self.rows + 1)) + _OUTLIER_PRICES[self.rows > 0]

    @property
    def noise_var(self) -> float:
        learned = self.misfit / ((self.M - len(self.chosen)) * self.T)
        return max(learned, self.least_noise)

    def log_evidence(self) -> float:
        """Each nonzero's variance is its own mean square, and the terms in k pay for that choice."""
        k, noise_var = len(self.chosen), self.noise_var
        variances = abs2(self.x[:, :k]).sum(axis=0) / self.T + noise_var * self.spread[:k]
        logs = (self.M - k) * math.log(noise_var) + np.log(variances).sum() + self.log_det + k
        return float(self.log_prior - self.c * (self.misfit / noise_var + self.T * logs) - k)

    def _is_surprise(self, gain: Array | float, noise_var: float) -> Array | bool:
        """No clearer for having more snapshots, since their noise need not be independent."""
        return gain > noise_var * self.T * (2 * math.log(self.M) + _SURPRISE) / (2 * self.c)

    def next(self, waiting: Array) -> tuple[int | None, bool]:
        """The best candidate, and whether it is worth a try anyway: a `waiting` column, or a row that stands out."""
        N, gain = self.N, abs2(self.match).sum(axis=0) / np.maximum(self.outside, 1e-300)
        gain[self.outside <= _DEPENDENT * self.energy] = 0
        if self.rows >= self.most_rows:
            gain[N + 1 :] = 0
        is_waiting = len(waiting) and gain[waiting].any()
        column = int(waiting[gain[waiting].argmax()] if is_waiting else gain[:N].argmax())
        if column > N:
            return column, True
        row = N + 1 + int(gain[N + 1 :].argmax()) if self.extras else column

        def worth(j: int) -> float:
            left, rows = max(self.misfit - gain[j], self.quietest), (self.M - len(self.chosen)) * self.T
            fit = min(rows * math.log(self.misfit / left), gain[j] / self.least_noise)
            return float(self.c * fit - self._price(j)) if gain[j] else -math.inf

        best = max((column, N, row) if self.extras else (column,), key=worth)
        # Many outliers hide each other from a noise level that includes them, but not from the median.
        if self.extras and worth(best) < _CLEARLY:
            middle = (self.M + self.rows) // 2
            if self._is_surprise(
                gain[row], max(4 * np.partition(gain[N + 1 :], middle)[middle] / self.T, self.quietest)
            ):
                return row, True
        return best if gain[best] else None, bool(is_waiting)

    def add(self, j: int) -> None:
        k, M, N, basis, inverse = len(self.chosen), self.M, self.N, self.basis, self.inverse
        column = self.problem.matrix.A[:, j] if j < N else np.ones(M) if j == N else np.arange(M) == j - N - 1
        along = (basis[:k] @ column.conj()).conj() if column.dtype != bool else basis[:k, j - N - 1].conj()
        direction = column - along @ basis[:k]
        if self.outside[j] < 0.1 * self.energy[j]:
            direction -= (basis[:k] @ direction.conj()).conj() @ basis[:k]
        length = math.sqrt(np.vdot(direction, direction).real)
        basis[k], inverse[:k, k], inverse[k, k] = direction / length, inverse[:k, :k] @ along / -length, 1 / length
        step, overlap = self.residual @ basis[k, :, None].conj(), self._adjoint(basis[k : k + 1])[0]
        self.residual -= step * basis[k]
        self.match -= step * overlap
        self.x += step * inverse[:, k]
        self.spread += abs2(inverse[:, k])
        self.outside -= abs2(overlap)
        self.outside[j], self.misfit = 0, float(np.vdot(self.residual, self.residual).real)
        self.log_det, self.log_prior = self.log_det + 2 * math.log(length), self.log_prior - self._price(j)
        self.columns, self.rows = self.columns + (j < N), self.rows + (j > N)
        self.chosen.append(j)

    def selection(self, log_evidence: float) -> Selection:
        """Rows that no longer stand out, now that the rest is fitted, are not called outliers."""
        taken, N, noise_var = np.array(self.chosen, int), self.N, self.noise_var
        x, own, rows = self.x[:, : len(taken)], taken < N, taken > N
        if self.rows:
            rows &= self._is_surprise(abs2(x).sum(axis=0) / self.spread[: len(taken)], noise_var)
        offset = x[:, taken == N] if N in self.chosen else None
        return Selection(
            taken[own], x[:, own], noise_var, log_evidence, offset, tuple(sorted((taken[rows] - N - 1).tolist()))
        )


def select(problem: Problem, first: Array | None = None, extras: bool = False, outliers: bool = True) -> Selection:
    """For a problem of one trial. Candidates in `first`, and extras, are tried before any others."""
    path, waiting = _Path(problem, extras, outliers), np.zeros(0, int) if first is None else first
    best, size = path.selection(path.log_evidence()), 0
    for k in range(1, path.most + 1):
        if path.misfit <= path.quietest * problem.Y.size:
            break
        j, is_promising = path.next(waiting)
        if j is None or (k > 1.5 * size + _PATIENCE and not is_promising):
            break
        path.add(j)
        if (log_evidence := path.log_evidence()) > best.log_evidence:
            best = path.selection(log_evidence)
        size = k if is_promising or best.log_evidence == log_evidence else size
    return best
