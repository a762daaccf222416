"""A chain over x itself, for exactly L nonzeros with log-uniform sizes and uniform signs or phases.

A move takes one nonzero out, and redraws its column, then its phases, then its sizes. Each entry has its own g: its
mean given y, the support and every other entry. What is left about that mean is the bound `oracle`.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from sparsedash.chains.walk import Walk, averages
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.priors.base import Signal
from sparsedash.model.priors.scalar_mmse import log_uniform_posterior


def walk_spikes(
    matrix: Matrix,
    Y: Array,
    noise_var: Array,
    start: Signal,
    sweeps: int,
    streams: Sequence[Generator],
    sizes: tuple[float, float],
) -> Walk:
    """An even number of sweeps of L moves. `sizes` are the smallest and the largest, which may be equal."""
    from sparsedash.chains import spike_kernel

    assert start.support is not None
    q = np.ascontiguousarray(matrix.adjoint(Y - matrix.forward(start.x)))
    (trials, T, N), L = q.shape, start.support.shape[1]
    # Kernels are compiled for writable arrays only.
    B, imaginary = np.require(matrix.gram, q.dtype, ["C", "W"]), 1j if q.dtype.kind == "c" else 0.0
    supports, seen = np.empty((sweeps, L), np.int64), np.empty((sweeps, T, L), q.dtype)
    summaries, within, shares, end = [], np.empty(q.shape), np.empty((trials, 1, N)), np.zeros_like(q)
    for trial, (variance, rng) in enumerate(zip(noise_var.ravel().tolist(), streams, strict=True)):
        S = np.array(start.support[trial], np.int64)
        a = np.array(start.x[trial][:, S], q.dtype, order="C")
        spike_kernel.walk(rng, B, q[trial], S, a, variance, np.array(sizes, float), imaginary, supports, seen)
        end[trial][:, S], shares[trial] = a, np.bincount(supports.ravel(), minlength=N) / sweeps
        where, g, doubt = supports[:, None], np.zeros((sweeps, T, N), q.dtype), np.zeros((sweeps, T, N))
        moments = log_uniform_posterior(*sizes, seen / variance, matrix.column_energy[where] / variance)
        for whole, values in zip((g, doubt), moments, strict=True):
            np.put_along_axis(whole, where, values, axis=2)
        within[trial] = doubt.mean(axis=0)
        summaries.append(averages(g))
    first, second, spread = np.stack(summaries, axis=1)
    return Walk((first, second), spread.real, within, end, shares)
