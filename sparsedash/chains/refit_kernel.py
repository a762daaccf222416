"""A fit built from scratch, for a chain whose ridges all change in each sweep. Importing this loads Numba."""

import math

import numpy as np

from sparsedash.chains.fit_kernel import EMPTY, Fit, abs2
from sparsedash.chains.learning_state import Data
from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array

DEPENDENT = 1e-11
"""A column with less of its energy outside the support is left out, since rounding would decide its weight."""


@part
def gram_row(data: Data, k: int) -> Array:
    return data.gram[k] if len(data.gram) else data.columns @ data.columns[k].conjugate()


@part
def inverse_root(rows: Array, S: Array, ridge: Array, energy: Array) -> Array:
    """The lower triangle R with RᴴR = (B_SS + diag ρ)⁻¹."""
    L = len(S)
    R, along = np.zeros((L, L), rows.dtype), np.zeros(L, rows.dtype)
    for n in range(L):
        pivot, overlaps = energy[S[n]] + ridge[n], rows[n][S]
        for i in range(n):
            total = 0 * along[0]
            for j in range(i + 1):
                total += R[i, j].conjugate() * overlaps[j]
            along[i] = total
            pivot -= abs2(total)
        R[n, n] = scale = 1 / math.sqrt(max(pivot, DEPENDENT * energy[S[n]]))
        for i in range(n):
            share = along[i] * scale
            for j in range(i + 1):
                R[n, j] -= share * R[i, j]
    return R


@part
def misfit(data: Data, S: Array, x: Array) -> float:
    """‖y − Ax‖², from the residual itself, which keeps its digits when the fit is close."""
    total = data.out_of_reach
    for t in range(len(x)):
        residual = data.y[t].copy()
        for i in range(len(S)):
            amplitude, column = x[t, i], data.columns[S[i]]
            for m in range(len(residual)):
                residual[m] -= amplitude * column[m]
        for m in range(len(residual)):
            total += abs2(residual[m])
    return total


@part
def posterior_means(data: Data, S: Array, R: Array) -> Array:
    """g, as (T, L)."""
    g = np.zeros((len(data.h), len(S)), R.dtype)
    for t in range(len(g)):
        for i in range(len(S)):
            along = 0 * R[0, 0]
            for j in range(i + 1):
                along += R[i, j] * data.h[t, S[j]]
            for j in range(i + 1):
                g[t, j] += R[i, j].conjugate() * along
    return g


@part
def fitted(data: Data, S: Array, rows: Array, ridge: Array) -> Fit:
    """A fit from scratch, with a slot for each ridge. `rows` are those of B on the support."""
    L, slots, (T, N), kind = len(S), len(ridge), data.h.shape, data.h.dtype
    P, g, W = np.zeros((slots, slots), kind), np.zeros((T, slots), kind), np.zeros((slots, N), kind)
    fit = Fit(np.full(slots, EMPTY), P, g, W, data.energy.copy(), data.h.copy())
    if L:
        R = inverse_root(rows, S, ridge, data.energy)
        adjoint, V, means = R.conjugate().T.copy(), R @ rows, posterior_means(data, S, R)
        np.dot(adjoint, V, W[:L])
        inverse = adjoint @ R
        for i in range(L):
            fit.S[i] = S[i]
            for j in range(L):
                P[i, j] = inverse[i, j]
            for j in range(N):
                fit.d[j] -= abs2(V[i, j])
            for t in range(T):
                g[t, i] = mean = means[t, i]
                for j in range(N):
                    fit.q[t, j] -= rows[i, j].conjugate() * mean
    return fit
