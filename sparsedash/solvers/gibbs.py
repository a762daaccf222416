"""The posterior mean for exactly L Gaussian nonzeros, from a chain over supports that never sees the truth.

The chain starts on the L largest entries of `cascade`'s answer. Single swaps stick where the noise is weak, so it is
tempered. A step is a few sweeps, and the estimate is the mean of E[x | y, S] over the steps since the burn-in.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from sparsedash.chains.supports import sweep_work, temper_supports
from sparsedash.chains.walk import QUIETEST, Walk
from sparsedash.linalg.arrays import Array, abs2
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style, factorisation
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario
from sparsedash.solvers import cascade
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.damping import trial_total
from sparsedash.solvers.iteration import MAX_ITER, State, iterate

_STEP_WORK, _FEWEST_SWEEPS, _MOST_SWEEPS = 6e4, 8, 64
"""Small problems stick the most and cost the least, so their steps have more sweeps."""
_FEWEST_STEPS, _USUAL_STEPS, _MOST_STEPS = 4, 12, 150
"""The fewest are counted from the end of the burn-in."""
_TRIAL_WORK = 5e8
"""Multiplications, about a second's worth. A large problem gives up steps, and then rungs, to stay near it."""
_MOST_RUNGS, _LEAST_RATIO = 4, 2.0
_HOTTEST = 0.25
"""The top rung's noise, against the power of y. There the chain moves freely."""
_WORTH_A_STEP = 3e-4
"""The share of the posterior variance that one more step must take off the Monte Carlo error."""
_MOST_COLUMNS = 10_000


@dataclass
class ChainSolution(Solution):
    visits: list[tuple[Array, Array]] = field(default_factory=list)
    """Beside `history`: the support probabilities after each step, and the support that the chain is on."""


@dataclass
class Averages(State):
    """Over the `kept` steps since the burn-in. The fields with one number for each trial are (trials, 1, 1)."""

    Y: Array
    ladder: Array
    supports: Array
    support_probability: Array
    kept: Array
    misfit: Array
    scatter: Array
    """The variance of the steps' own means, summed over the entries."""

    def learned(self) -> dict[str, Array]:
        return {"support_probability": self.support_probability}

    def add(self, walk: Walk, misfit: Array, afresh: Array) -> None:
        assert walk.support_probability is not None
        self.kept = np.where(afresh, 1, self.kept + 1)
        new, change = 1 / self.kept, walk.mean - self.x
        between, old = new * abs2(change), 1 - new
        self.x = old * self.x + new * walk.mean
        self.variance = old * (self.variance + between) + new * (walk.spread + walk.within)
        self.scatter = old * (self.scatter + trial_total(between))
        self.support_probability = old * self.support_probability + new * walk.support_probability
        self.misfit, self.supports = old * self.misfit + new * misfit, walk.end


@dataclass(frozen=True)
class Plan:
    """It follows from the sizes alone."""

    sweeps: int
    rungs: int
    most_steps: int
    step_work: float

    @classmethod
    def of(cls, N: int, L: int, T: int) -> Plan:
        sweep = sweep_work(N, L, T)
        sweeps = 2 * int(np.clip(_STEP_WORK / sweep, _FEWEST_SWEEPS, _MOST_SWEEPS) / 2)
        affordable = _TRIAL_WORK / (sweeps * sweep)
        rungs = int(np.clip(affordable / _USUAL_STEPS, 1, _MOST_RUNGS))
        most_steps = int(np.clip(affordable / rungs, _USUAL_STEPS, _MOST_STEPS))
        return cls(sweeps, rungs, most_steps, sweeps * rungs * sweep)


def _ladder(problem: Problem, rungs: int) -> Array:
    """Evenly spaced in dB, with as many rungs as the span needs."""
    noise_var = np.maximum(problem.noise_var[:, 0], QUIETEST * problem.matrix.column_energy.max())
    span = np.maximum(_HOTTEST * problem.mean_power()[:, 0] / noise_var, 1)
    gaps, rung = np.minimum(np.round(np.log(span) / math.log(_LEAST_RATIO)), rungs - 1), np.arange(rungs)
    return np.where(rung <= gaps, noise_var * span ** (rung / np.maximum(gaps, 1)), 0)


def _start(problem: Problem, rungs: int) -> Averages:
    guess = cascade.run(replace(problem, keep_history=False), None, None)
    largest = np.argsort(-abs2(guess.x).sum(axis=1, keepdims=True), kind="stable")[..., : problem.L]
    x, ladder, each = problem.zeros(), _ladder(problem, rungs), np.zeros(problem.noise_var.shape)
    entries = np.zeros(x.shape)
    return Averages(x, entries, problem.Y, ladder, largest.repeat(rungs, axis=1), entries[:, :1], each, each, each)


def run(problem: Problem, max_iter: int | None) -> ChainSolution:
    assert problem.L is not None
    matrix, c = problem.matrix, 1 if problem.matrix.is_complex else 0.5
    plan, rng, visits = Plan.of(matrix.N, problem.L, problem.T), stream(0, Purpose.CHAIN), []
    # The misfit, c·Σ_t y_tᴴC⁻¹y_t, is Gamma(cMT) under the model. Among likely supports it varies by about √L.
    expected, leap = c * matrix.M * problem.T, 4 + 2 * math.sqrt(problem.L)
    steps = 0

    def step(state: Averages) -> Array:
        nonlocal steps
        steps += 1
        walk = temper_supports(matrix, state.Y, state.ladder, state.supports, plan.sweeps, rng)
        unexplained = trial_total((state.Y.conj() * (state.Y - matrix.forward(walk.mean))).real)
        misfit = c * unexplained / state.ladder[:, :1, None]
        # The burn-in is the first step, and whatever came before a leap to far more probable supports.
        state.add(walk, misfit, (steps <= 2) | (misfit < state.misfit - leap))
        if problem.keep_history:
            visits.append((state.support_probability, state.supports[:, 0]))
        precise = state.scatter <= _WORTH_A_STEP * state.kept * (state.kept - 1) * trial_total(state.variance)
        return (state.kept >= _FEWEST_STEPS) & precise & (state.misfit < 2 * expected + 10)

    solution = iterate(problem, _start(problem, plan.rungs), step, max_iter or plan.most_steps)
    return ChainSolution(**vars(solution), visits=visits)


def _declines(scenario: Scenario) -> str | None:
    if scenario.L is None:
        return "it needs x to be exactly sparse"
    if scenario.N > _MOST_COLUMNS:
        return f"it holds all of AᴴA, so its limit is {_MOST_COLUMNS:,} columns"
    return None


def _work(scenario: Scenario) -> float:
    return factorisation(scenario) + _FEWEST_STEPS * Plan.of(scenario.N, scenario.L or 1, scenario.T).step_work


GIBBS = Solver(
    key="gibbs",
    label="Gibbs sampler",
    summary="The posterior mean, from a tempered chain over supports that starts at message passing's answer. Told L.",
    source="a posterior chain that never sees the truth",
    style=Style("purple", marker="diamond"),
    compute=run,
    reads=(MAX_ITER,),
    takes_joint=True,
    walks_chain=True,
    told=("L",),
    declines=_declines,
    work=_work,
    stand_in="auto",
)
