"""The posterior mean under a learned prior, from several chains. `chains/learning.py` gives the model.

Each chain has its own start, and a short burn-in. Those whose evidence is near the best go on, and are averaged. The
work follows from the problem's size and never from a clock, so a result can be repeated to the bit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparsedash.chains.learning import Chain, Run
from sparsedash.chains.learning_state import State
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Status
from sparsedash.solvers.groups import groups

_CHAINS, _BURN_IN, _KEPT = 6, 40, 400
"""The last two are sweeps: for each chain, and for all together."""
_LEAST_WORK, _WORK_PER_ENTRY, _MOST_WORK = 5e7, 1e3, 7e10
"""Multiplications, of which about five billion take a second."""
_COHERENT = 4
"""The factor on the work where columns are close, and chains need longer."""
_FEWEST_SWEEPS = 16
"""A support is kept small enough for the work to cover these."""
_NEAR_BEST = 5.0
"""In log evidence. Its estimate also errs by about √L, which is allowed for twice."""
_MORE_STRETCHES = 3
_DECADES_OF_DOUBT = 2.5

Start = tuple[Array, Array, float]
"""Columns, x on them as (T, len(columns)), and a noise variance."""


@dataclass(frozen=True)
class Budget:
    work: float
    most_nonzeros: int
    sweeps: int

    @classmethod
    def of(cls, problem: Problem, coherent: bool, sweeps: int) -> "Budget":
        M, N, arithmetic = (
            min(problem.matrix.M, 2 * problem.matrix.N),
            problem.matrix.N,
            3 if problem.matrix.is_complex else 1,
        )
        work = (_LEAST_WORK + _WORK_PER_ENTRY * M * N * (1 + M / 250)) * (_COHERENT if coherent else 1)
        work = min(work * arithmetic * math.sqrt(problem.T), _MOST_WORK)
        return cls(work, max(int(math.sqrt(work / (_FEWEST_SWEEPS * arithmetic * N))), 8), sweeps)


@dataclass
class Sampled(Solution):
    sampling_error: float = 0.0
    """The squared error in x that longer chains would remove."""


def sample(problem: Problem, starts: Sequence[Start], budget: Budget) -> Sampled:
    """For a problem of one trial. Starts come best first, and chains that have none begin with no nonzeros."""
    chain, rng = Chain.of(problem, budget.most_nonzeros), stream(0, Purpose.CHAIN)
    empty = np.zeros(0, int), np.zeros((problem.T, 0)), float(problem.mean_power().item())
    share = min(budget.sweeps / (_CHAINS * _BURN_IN + _KEPT), 1)
    spent, sweeps = 0.0, 0

    def walk(state: State, length: float, work: float) -> Run:
        nonlocal spent, sweeps
        run = chain.walk(state, max(int(length * share), 1), work, rng)
        spent, sweeps = spent + run.work, sweeps + run.sweeps
        if problem.progress:
            problem.progress("sampler", min(max(spent / budget.work, sweeps / (_CHAINS * _BURN_IN + _KEPT)), 1))
        return run

    scouts: list[Run] = []
    for start in [*starts, *[empty] * (_CHAINS - len(starts))]:
        if len(scouts) >= len(starts) and spent > 0.4 * budget.work:
            break
        burnt = walk(chain.start(*start), 0.7 * _BURN_IN, 0.14 * budget.work)
        scouts.append(walk(burnt.end, 0.3 * _BURN_IN, 0.06 * budget.work))
    ends = [run.end for run in _near_best(scouts)]
    # Two stretches of each chain let even a lone one show its sampling error.
    work, runs = max(budget.work - spent, 0.4 * budget.work) / (2 * len(ends)), []
    for end in ends:
        runs.append(walk(end, _KEPT / (2 * len(ends)), work))
        runs.append(walk(runs[-1].end, _KEPT / (2 * len(ends)), work))
    # A stretch that stands alone has just found a better mode, or is still climbing.
    for _ in range(_MORE_STRETCHES):
        if len(runs := _near_best(runs)) == 1:
            runs.append(walk(runs[0].end, _KEPT / 4, budget.work / 8))
    return _averaged(problem, _near_best(runs), sweeps)


def _near_best(runs: list[Run]) -> list[Run]:
    best = max(runs, key=lambda run: run.log_evidence)
    least = best.log_evidence - _NEAR_BEST - 2 * math.sqrt(len(best.end.S))
    return [run for run in runs if run.log_evidence >= least]


def _pooled(weights: Array, means: Array, spreads: Array) -> tuple[Array, Array]:
    """The mean and variance over all runs, from each one's weight, mean, and weighted sum of squares about it."""
    whole = np.maximum(weights.sum(axis=0), 1e-300)
    mean = (weights / whole * means).sum(axis=0)
    return mean, ((spreads + weights * abs2(means - mean)) / whole).sum(axis=0)


def _averaged(problem: Problem, runs: list[Run], sweeps: int) -> Sampled:
    count, mean, spread, chance, centre, scatter = (np.array([run.tally[i] for run in runs]) for i in range(6))
    lengths = np.array([run.sweeps for run in runs])
    in_use, probability = count.sum(axis=0) / lengths.sum(), np.minimum(chance.sum(axis=0) / lengths.sum(), 1)
    mean, spread = _pooled(count[:, None], mean, spread)
    centre, scatter = _pooled(chance[:, None], centre, scatter)
    x = in_use * mean
    # An entry that no state held still has the variance that its small chance of being in use gives.
    variance = np.where(
        in_use > 0, in_use * (spread + (1 - in_use) * abs2(mean)), probability * (scatter + abs2(centre))
    )
    noises = np.concatenate([run.tally.noise_var[: run.sweeps] for run in runs])
    found = groups(problem.matrix, np.concatenate([run.tally.supports[: run.sweeps] for run in runs]), probability)
    between = sum(run.sweeps * abs2(run.mean - x).sum() for run in runs) / lengths.sum()
    status = Status.CONVERGED if len(runs) > 1 else Status.ITERATION_LIMIT
    if _is_undetermined(problem, noises, bool(found)):
        status = Status.UNDETERMINED
    each_trials_groups = np.empty(1, object)
    each_trials_groups[0] = found
    return Sampled(
        x[None],
        variance[None],
        np.array([sweeps]),
        np.array([status], object),
        noise_var=np.full((1, 1, 1), noises.mean()),
        support_probability=probability[None, None],
        extrinsic_mean=centre[None],
        extrinsic_var=scatter[None],
        groups=each_trials_groups,
        route="vamp, sampler",
        sampling_error=float(between / (len(runs) - 1) if len(runs) > 1 else variance.sum() / lengths.sum()),
    )


def _is_undetermined(problem: Problem, noises: Array, found: bool) -> bool:
    """Whether a dense x without noise would explain y about as well as the answer does."""
    if problem.noise_known or problem.matrix.M > problem.matrix.N:
        return False
    low, high = np.quantile(noises, [0.05, 0.95])
    return not found or bool(high > 10**_DECADES_OF_DOUBT * low and high > 1e-4 * problem.mean_power().item())
