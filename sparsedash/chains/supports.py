"""A Gibbs sampler over the support, for exactly L Gaussian nonzeros, whose amplitudes are integrated out.

A move takes one index out of S and draws its replacement from the posterior, among all columns outside the rest.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sparsedash.chains.walk import Walk
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import Matrix


def walk_supports(
    matrix: Matrix, Y: Array, noise_var: Array, start: Array, sweeps: int, streams: Sequence[Generator]
) -> Walk:
    """An even number of sweeps of L moves from `start`, (trials, L). Each trial has its own noise and stream."""
    from sparsedash.chains import support_kernel

    (trials, L), T, h = start.shape, Y.shape[1], np.ascontiguousarray(matrix.adjoint(Y))
    moves, supports = sweeps * L, np.array(start, np.int64, order="C")
    uniforms = np.array([rng.random(moves) for rng in streams])
    sums, moments = np.zeros((2, *h.shape), h.dtype), np.zeros((trials, T + 2, matrix.N))
    # Kernels are compiled for writable arrays only.
    B = np.require(matrix.gram, h.dtype, ["C", "W"])
    c = 1.0 if h.dtype.kind == "c" else 0.5
    support_kernel.walk(B, h, supports, np.array(noise_var, float).ravel(), c, uniforms, sums, moments)
    moments /= moves
    # Rounding alone can take the difference under zero.
    spread = np.maximum(moments[:, :T] - abs2(sums.sum(axis=0) / moves), 0)
    first, second = 2 * sums / moves
    return Walk((first, second), spread, moments[:, T : T + 1], supports, moments[:, T + 1 :])
