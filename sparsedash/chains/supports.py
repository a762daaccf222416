"""A Gibbs sampler over the support, for exactly L Gaussian nonzeros, whose amplitudes are integrated out.

A move takes one index out of S and draws its replacement from the posterior, among all columns outside the rest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sparsedash.chains.walk import Walk
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import Matrix


def sweep_work(N: int, L: int, T: int) -> int:
    """The order of the multiplications in one sweep."""
    return N * L * (L + T + 10)


def walk_supports(
    matrix: Matrix, Y: Array, noise_var: Array, start: Array, sweeps: int, streams: Sequence[Generator]
) -> Walk:
    """An even number of sweeps of L moves from `start`, (trials, L). Each trial has its own noise and stream."""
    uniforms = np.array([rng.random((sweeps, start.shape[1])) for rng in streams])
    walk = _walk(matrix, Y, np.reshape(noise_var, (-1, 1)), start[:, None], uniforms)
    return replace(walk, end=walk.end[:, 0])


def temper_supports(matrix: Matrix, Y: Array, ladder: Array, start: Array, sweeps: int, rng: Generator) -> Walk:
    """Parallel tempering: hotter copies of the chain cross between modes, and trade states with their neighbours.

    `ladder` is (trials, rungs): the noise variance, then the larger ones by which each copy weighs its misfit, then
    zeros for rungs that a trial does without. `start` and the walk's end are (trials, rungs, L), and the averages are
    the first rung's. All trials take the same random numbers, so none depends on its place in the batch.
    """
    trials, rungs, L = start.shape
    return _walk(matrix, Y, ladder, start, np.tile(rng.random((sweeps, rungs * (L + 1) - 1)), (trials, 1, 1)))


def _walk(matrix: Matrix, Y: Array, ladder: Array, start: Array, uniforms: Array) -> Walk:
    from sparsedash.chains import support_kernel

    (trials, T, _), h = Y.shape, np.ascontiguousarray(matrix.adjoint(Y))
    moves, supports = uniforms.shape[1] * start.shape[2], np.array(start, np.int64, order="C")
    sums, moments = np.zeros((2, *h.shape), h.dtype), np.zeros((trials, T + 2, matrix.N))
    # Kernels are compiled for writable arrays only.
    B = np.require(matrix.gram, h.dtype, ["C", "W"])
    c = 1.0 if h.dtype.kind == "c" else 0.5
    support_kernel.walk(B, h, supports, np.array(ladder, float, order="C"), c, uniforms, sums, moments)
    moments /= moves
    # Rounding alone can take the difference under zero.
    spread = np.maximum(moments[:, :T] - abs2(sums.sum(axis=0) / moves), 0)
    first, second = 2 * sums / moves
    return Walk((first, second), spread, moments[:, T : T + 1], supports, moments[:, T + 1 :])
