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

_OFFSET_PRICE, _OUTLIER_PRICE = 12.0, 8.0
"""Log prior odds against an offset, and against any outlier at all, so that only the data can demand them."""
_DEPENDENT = 1e-10
_PATIENCE = 20
"""Steps without a better support, and half as many more as that support has columns."""
_MOST_WORK = 6e9


@dataclass(frozen=True)
class Selection:
    columns: Array
    x: Array
    """(T, len(columns)), by least squares."""
    noise_var: float
    log_evidence: float
    offset: bool = False
    outliers: tuple[int, ...] = ()


def select(problem: Problem, first: Array | None = None, extras: bool = False) -> Selection:
    """For a problem of one trial. Columns that are in `first`, and extras, are tried before any others."""
    matrix, Y = problem.matrix, problem.Y[0]
    (T, M), N, c = Y.shape, matrix.N, 1 if matrix.is_complex else 0.5
    given = float(problem.noise_var.item()) if problem.noise_known else None
    quietest = max(QUIETEST * float(abs2(Y).mean()), 1e-300)

    def adjoint(V: Array) -> Array:
        """With the columns of A, then the constant, then each row."""
        return np.hstack([matrix.adjoint(V), V.sum(axis=1, keepdims=True), V]) if extras else matrix.adjoint(V)

    energy = np.concatenate([matrix.column_energy, [M], np.ones(M)]) if extras else matrix.column_energy
    most = min(M - max(M // 5, 1), len(energy), int(math.sqrt(N * N + 4 * _MOST_WORK / M) - N) // 2 + 1)
    basis, inverse = np.zeros((most, M), Y.dtype), np.zeros((most, most), Y.dtype)
    residual, outside, match, x = Y.copy(), energy.copy(), adjoint(Y), np.zeros((T, most), Y.dtype)
    chosen, spread, log_det, log_prior, counts = np.zeros(most, int), np.zeros(most), 0.0, 0.0, [0, 0]
    waiting = np.zeros(len(energy), bool)
    waiting[first if first is not None else []] = True
    best = None

    for k in range(most + 1):
        misfit = float(np.vdot(residual, residual).real)
        noise_var = max(misfit / ((M - k) * T) if given is None else given, quietest)
        # Each nonzero's variance is its own mean square, which the k below pays for.
        variances = abs2(x[:, :k]).mean(axis=0) + noise_var * spread[:k]
        fit = misfit / noise_var + T * ((M - k) * math.log(noise_var) + np.log(variances).sum() + log_det + k)
        evidence = log_prior - c * fit - k
        if best is None or evidence > best.log_evidence:
            own, taken = chosen[:k] < N, chosen[:k]
            outliers = tuple(sorted((taken[taken > N] - N - 1).tolist()))
            best, size = Selection(taken[own], x[:, :k][:, own], noise_var, evidence, N in taken, outliers), k
        if k == most or (k > 1.5 * size + _PATIENCE and not waiting.any()) or misfit <= quietest * Y.size:
            break

        gain = abs2(match).sum(axis=0) / np.maximum(outside, 1e-300)
        gain[outside <= _DEPENDENT * energy] = 0
        if problem.nonnegative:
            gain[:N][match[:, :N].sum(axis=0) < 0] = 0
        prices = (
            -math.log((counts[0] + 1) / max(N - counts[0], 1)),
            _OFFSET_PRICE,
            -math.log((counts[1] + 1) / (M - counts[1])) + _OUTLIER_PRICE * (not counts[1]),
        )
        if (waiting := waiting & (gain > 0)).any():
            gain[:N][~waiting[:N]] = 0
        kinds = [int(gain[:N].argmax())] + ([N, N + 1 + int(gain[N + 1 :].argmax())] if extras else [])
        left = np.maximum(misfit - gain[kinds], quietest)
        worth = np.where(
            gain[kinds] > 0,
            -c * (left / given if given else (M - k) * T * np.log(left)) - prices[: len(kinds)],
            -np.inf,
        )
        if not gain[j := kinds[kind := int(worth.argmax())]]:
            break

        column = matrix.columns(np.array(j)) if j < N else np.ones(M) if j == N else np.arange(M) == j - N - 1
        along = basis[:k].conj() @ column
        direction = column - along @ basis[:k]
        direction -= (basis[:k].conj() @ direction) @ basis[:k]
        length = float(np.linalg.norm(direction))
        basis[k] = direction / length
        inverse[:k, k], inverse[k, k] = -inverse[:k, :k] @ along / length, 1 / length
        step, overlap = residual @ basis[k].conj(), adjoint(basis[k : k + 1])[0]
        residual -= step[:, None] * basis[k]
        match -= step[:, None] * overlap
        x += step[:, None] * inverse[:, k]
        outside -= abs2(overlap)
        spread += abs2(inverse[:, k])
        chosen[k], outside[j], log_det, log_prior = j, 0, log_det + 2 * math.log(length), log_prior - prices[kind]
        counts[0], counts[1] = counts[0] + (kind == 0), counts[1] + (kind == 2)
    assert best is not None
    return best
