"""The posterior mean under a learned prior, from several chains. `chains/learning.py` gives the model.

Each chain has its own start, and a short burn-in. Those whose evidence is near the best go on, and are averaged. The
work follows from the problem's size and never from a clock, so a result can be repeated to the bit.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sparsedash.chains.learning import QUIETEST, Chain, Run
from sparsedash.chains.learning_state import State
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.problem import Problem
from sparsedash.solvers.ambiguity import is_undetermined
from sparsedash.solvers.base import Solution, Status, overflowed
from sparsedash.solvers.groups import groups

_MOST_CHAINS, _AGREEING = 12, 3
"""Chains are started until so many agree with the best."""
_BURN_IN, _SCOUTED, _ROUND = 28, 12, 150
"""Sweeps: of each chain before it is judged, while it is judged, and of all the good ones in one round."""
_MOST_ROUNDS, _PRECISE = 5, 0.015
"""Rounds go on until the sampling error is this share of the posterior variance, which costs under 0.1 dB."""
_LEAST_WORK, _WORK_PER_ENTRY, _MOST_WORK = 4e7, 7e2, 5e10
"""Multiplications, of which about five billion take a second."""
_OVERRUN = 1.6
"""The most of its budget that a run may take, which it does only while its chains still improve."""
_COHERENT = 4
"""The factor on the work where columns are close, and chains need longer."""
_FEWEST_SWEEPS = 16
"""A support is kept small enough for the work to cover these."""
_NEAR_BEST = 5.0
"""In log evidence. Its estimate also errs by about √L, which is allowed for twice."""
_SAFE_NOISE = 1e-10
"""Against the power of y: the least noise of a second try."""

Start = tuple[Array, Array, float]
"""Columns, x on them as (T, len(columns)), and a noise variance."""


@dataclass(frozen=True)
class Budget:
    work: float
    most_nonzeros: int
    sweeps: int
    coherent: bool

    @classmethod
    def of(cls, problem: Problem, coherent: bool, sweeps: int) -> Budget:
        N, arithmetic = problem.matrix.N, 3 if problem.matrix.is_complex else 1
        M = min(problem.matrix.M, 2 * N)
        work = (_LEAST_WORK + _WORK_PER_ENTRY * M * N * (1 + M / 250)) * (_COHERENT if coherent else 1)
        work = min(work * arithmetic * math.sqrt(problem.T), _MOST_WORK)
        most_nonzeros = max(int(math.sqrt(work / (_FEWEST_SWEEPS * arithmetic * N))), 8)
        return cls(work, most_nonzeros, int(sweeps / _OVERRUN), coherent)


@dataclass
class Sampled(Solution):
    sampling_error: float = 0.0
    """The squared error in x that longer chains would remove."""


def sample(problem: Problem, starts: Sequence[Start], budget: Budget) -> Sampled:
    """For a problem of one trial. Starts come best first, and chains that have none begin with no nonzeros."""
    with np.errstate(all="ignore"):
        first = _sample(problem, starts, budget, QUIETEST)
        left = budget.sweeps - int(first.iterations.item() / _OVERRUN)
        if _is_sound(problem, first) or left < _FEWEST_SWEEPS * 2:
            return first
        second = _sample(problem.without_noise_var(), starts, replace(budget, sweeps=left), _SAFE_NOISE)
    second.iterations += first.iterations
    second.reject(overflowed(second.x))
    return second


def _is_sound(problem: Problem, sampled: Sampled) -> bool:
    """Held to a noise that no sparse x can reach, a chain piles up columns until it loses its digits."""
    assert not (sampled.noise_var is None or sampled.support_probability is None or sampled.extrinsic_var is None)
    matrix, noise_var = problem.matrix, sampled.noise_var.item()
    is_full = problem.noise_known and matrix.N > matrix.M < sampled.support_probability.sum() + 1.5
    if noise_var < _SAFE_NOISE * problem.mean_power().item() and (is_full or sampled.status[0] != Status.CONVERGED):
        return False
    fits = abs2(problem.Y - matrix.forward(sampled.x)).mean() <= 4 * noise_var
    return bool(fits and np.isfinite(sampled.sampling_error + sampled.extrinsic_var.sum()))


def _sample(problem: Problem, starts: Sequence[Start], budget: Budget, quietest: float) -> Sampled:
    chain, rng = Chain.of(problem, budget.most_nonzeros, budget.coherent, quietest), stream(0, Purpose.CHAIN)
    empty = np.zeros(0, int), np.zeros((problem.T, 0)), float(problem.mean_power().item())
    done: list[Run] = []

    def used() -> float:
        return max(sum(run.work for run in done) / budget.work, sum(run.sweeps for run in done) / budget.sweeps)

    def walk(state: State, sweeps: int, share: float, move: Callable[..., Run] = chain.walk) -> Run:
        done.append(move(state, max(min(sweeps, int(share * budget.sweeps)), 1), share * budget.work, rng))
        if problem.progress:
            problem.progress("sampler", min(used(), 1))
        return done[-1]

    scouts: list[Run] = []
    for start in [*starts, *[empty] * (_MOST_CHAINS - len(starts))]:
        if len(scouts) >= len(starts) and (used() > 0.5 or _agreeing(scouts) >= _AGREEING):
            break
        scouts.append(walk(walk(chain.start(*start), _BURN_IN, 0.12, chain.burn_in).end, _SCOUTED, 0.05))
    chains, runs = _near_best(scouts), list[Run]()
    for _ in range(_MOST_ROUNDS):
        chains = [walk(run.end, _ROUND // len(chains), 0.2 / len(chains)) for run in chains]
        runs, chains = _near_best(runs + chains), _near_best(chains)
        # A run that stands alone has just found a better mode, or is still climbing.
        if (len(runs) > 1 and (used() > 0.9 or _is_precise(runs))) or used() > _OVERRUN - 0.3:
            break
    sampled = _averaged(problem, runs, sum(run.sweeps for run in done))
    is_cramped = len(runs[-1].end.S) >= 0.95 * budget.most_nonzeros and budget.most_nonzeros < min(
        problem.matrix.M, problem.matrix.N
    )
    if sampled.status[0] == Status.CONVERGED and (len(runs) == 1 or is_cramped):
        sampled.status[0] = Status.ITERATION_LIMIT
    return sampled


def _agreeing(runs: list[Run]) -> int:
    """How many are as close to the best as its own variance explains."""
    best = max(runs, key=lambda run: run.log_evidence)
    return sum(abs2(run.mean - best.mean).sum() <= best.total_variance for run in _near_best(runs))


def _sampling_error(runs: list[Run]) -> float:
    if len(runs) == 1:
        return runs[0].total_variance / runs[0].sweeps
    means, lengths = np.array([run.mean for run in runs]), [run.sweeps for run in runs]
    distances = abs2(means - np.average(means, 0, lengths)).sum(axis=(1, 2))
    return float(np.average(distances, weights=lengths) / (len(runs) - 1))


def _is_precise(runs: list[Run]) -> bool:
    variance = np.mean([run.total_variance for run in runs])
    return sum(run.sweeps for run in runs) >= 0.9 * _ROUND and bool(_sampling_error(runs) <= _PRECISE * variance)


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
    undetermined = is_undetermined(problem, noises, max(run.log_evidence for run in runs), found)
    each_trials_groups = np.empty(1, object)
    each_trials_groups[0] = found
    return Sampled(
        x[None],
        variance[None],
        np.array([sweeps]),
        np.array([Status.UNDETERMINED if undetermined else Status.CONVERGED], object),
        noise_var=np.full((1, 1, 1), noises.mean()),
        support_probability=probability[None, None],
        extrinsic_mean=centre[None],
        extrinsic_var=scatter[None],
        groups=each_trials_groups,
        route="vamp, sampler",
        sampling_error=_sampling_error(runs),
    )
