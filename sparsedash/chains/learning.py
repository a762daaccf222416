"""A Gibbs sampler over supports that learns the noise, the number of nonzeros, and the scale of each.

    y = Ax + w         w has variance σ², with p(σ²) ∝ 1/σ²
    support            p(L) ∝ 1/(L + 1), and all supports of one size are alike. A given L fixes the rate, L/N.
    x_i in use         Student-t: Gaussian with a variance of its own, as in SBL. The scale and ν are learned.
    signs              even, or leaning one way. This applies to one real snapshot.
    neighbours         independent, or drawn to each other, as where a source between two columns needs both

The amplitudes are integrated out of every move on the support, as in George and McCulloch, "Approaches for Bayesian
variable selection", Statistica Sinica 7 (1997). A sweep redraws what is learned, lets each column enter or leave,
and then lets each nonzero move to any other column. The last two lines of the model are approximate: a lean in
the signs weighs only the entry that moves, and the pull of neighbours is normalised as if nonzeros were rare.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.special import entr

from sparsedash.chains.learning_state import Data, Learned, Model, State, Tally
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem

QUIETEST = 1e-22
"""The least noise assumed, against the power of y."""
_MOST_PER_ROW = 1.25
"""Nonzeros. A dense x needs more than there are measurements, or its posterior would look sure of itself."""
_FEW_SWAPS = 8
"""Among unrelated columns, a swap does little that a drop and an add would not."""
_CLOSE = 0.8
"""An overlap."""
_GRAM_COLUMNS, _GRAM_PER_ROW = 6000, 40
"""AᴴA is formed for up to so many columns. Beyond, it would cost more than the rows that a chain asks for."""


def _neighbours(matrix: Matrix) -> Array:
    """Two columns are neighbours if they are close, and each is one of the two that are closest to the other."""
    squares, own = abs2(matrix.gram), np.arange(matrix.N)
    squares /= np.maximum(matrix.column_energy, 1e-300)
    closest, squares[own, own] = np.empty((matrix.N, 2), np.int64), 0
    for side in range(2):
        best = squares.argmax(axis=1)
        closest[:, side] = np.where(squares[own, best] > _CLOSE**2 * matrix.column_energy, best, -1)
        squares[own, best] = 0
    return np.where((closest[closest] == own[:, None, None]).any(axis=2), closest, -1)


@dataclass(frozen=True)
class Run:
    """One stretch of one chain."""

    end: State
    tally: Tally
    sweeps: int
    work: float

    @cached_property
    def mean(self) -> Array:
        return np.asarray(self.tally.mean * self.tally.visits / self.sweeps)

    @cached_property
    def total_variance(self) -> float:
        in_use = self.tally.visits / self.sweeps
        return float((self.tally.spread / self.sweeps + in_use * (1 - in_use) * abs2(self.tally.mean)).sum())

    @cached_property
    def log_evidence(self) -> float:
        """Of the mode that it is in: its mean log joint density, and the entropy of the support, entry by entry."""
        chance = np.minimum(self.tally.chance / self.sweeps, 1)
        total = float(self.tally.log_evidence[: self.sweeps].mean() + (entr(chance) + entr(1 - chance)).sum())
        return total if math.isfinite(total) and np.isfinite(self.tally.spread).all() else -math.inf


@dataclass(frozen=True)
class Chain:
    """For a problem of one trial."""

    data: Data
    model: Model

    @classmethod
    def of(cls, problem: Problem, most: int, coherent: bool, quietest: float = QUIETEST) -> Self:
        """With no more than `most` nonzeros."""
        matrix, Y = problem.matrix, problem.Y[0]
        M, N, T, power = matrix.M, matrix.N, problem.T, float(problem.mean_power().item())
        sizes = np.arange(N + 1.0)
        if problem.L is None:
            to_join = np.log((sizes + 1) ** 2 / (sizes + 2) / np.maximum(N - sizes, 1))
        else:
            to_join = np.full(N + 1, math.log(problem.L / max(N - problem.L, 0.01)))
        has_gram = min(_GRAM_COLUMNS, _GRAM_PER_ROW * M) >= N
        model = Model(
            to_join=to_join,
            neighbours=_neighbours(matrix) if has_gram else np.full((N, 2), -1),
            most=min(most, N, math.ceil(_MOST_PER_ROW * M)),
            swaps=N if coherent else _FEW_SWAPS,
            learns_noise=not problem.noise_known,
            quietest=max(quietest * power, problem.noise_var.item() * problem.noise_known),
            # A slab narrower than the noise could not be told from it, and would take its place.
            narrowest=1 / (matrix.mean_column_energy * math.sqrt(T)),
            widest=1e12 * power * M / matrix.mean_column_energy,
            learns_signs=not (matrix.is_complex or problem.nonnegative) and T == 1,
            nonnegative=problem.nonnegative,
        )
        A, y, out_of_reach = matrix.A, Y, 0.0
        if M > 2 * (N + T):
            triangle = np.asarray(np.linalg.qr(np.hstack([A, Y.T]), "r"))
            A, y, out_of_reach = triangle[:N, :N], triangle[:N, N:].T, float(abs2(triangle[N:, N:]).sum())

        def own(array: Array) -> Array:
            """Kernels are compiled for writable arrays in C order only."""
            return np.require(array, Y.dtype, ["C", "W"])

        data = Data(
            columns=own(A.T),
            gram=own(matrix.gram if has_gram else np.zeros((0, 0))),
            energy=matrix.column_energy.astype(float),
            y=own(y),
            h=own(matrix.adjoint(Y)),
            out_of_reach=out_of_reach,
            rows=M,
            c=1.0 if matrix.is_complex else 0.5,
            imaginary=own(np.array([1j if matrix.is_complex else 0])),
        )
        return cls(data, model)

    def start(self, columns: Array, x: Array, noise_var: float) -> State:
        """From an estimate of x on some columns, as (T, len(columns)), and of the noise."""
        model, noise_var = self.model, max(noise_var, self.model.quietest)
        variances = abs2(x).mean(axis=0) + noise_var * model.narrowest
        largest = np.argsort(-variances, kind="stable")[: model.most]
        slab = float(np.median(variances)) if len(variances) else max(1e-12 * model.widest, noise_var * model.narrowest)
        learned = Learned(noise_var, slab, 2.0, 1.0 if model.nonnegative else 0.5, 0.0)
        return State(columns[largest].astype(np.int64), noise_var / variances[largest], learned)

    def burn_in(self, state: State, sweeps: int, work: float, rng: Generator) -> Run:
        """The noise is learned even if it is given, down to that value. It falls as the fit improves, which anneals."""
        run = replace(self, model=self.model._replace(learns_noise=True)).walk(state, sweeps, work, rng)
        if self.model.learns_noise:
            return run
        (S, ridge, learned), given = run.end, self.model.quietest
        return replace(run, end=State(S, ridge * given / learned.noise_var, learned._replace(noise_var=given)))

    def walk(self, state: State, sweeps: int, work: float, rng: Generator) -> Run:
        """At least one sweep, and no more than `sweeps`. It stops once `work` is spent."""
        from sparsedash.chains import learning_kernel

        h, N = self.data.h, self.data.h.shape[1]
        tally = Tally(
            *(np.zeros(N), np.zeros_like(h), np.zeros(h.shape)),
            *(np.zeros(N), np.zeros_like(h), np.zeros(h.shape)),
            *(np.full((sweeps, self.model.most), -1, np.int32), np.zeros(sweeps), np.zeros(sweeps)),
        )
        end, done, spent = learning_kernel.walk(self.data, self.model, state, float(work), rng, tally)
        return Run(end, tally, done, spent)
