"""The posterior mean for exactly L Gaussian nonzeros, from a chain over supports that never sees the truth."""

from dataclasses import replace

import numpy as np

from sparsedash.chains.supports import walk_supports
from sparsedash.linalg.arrays import abs2
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario
from sparsedash.solvers import auto
from sparsedash.solvers.base import Solution, Solver

_SWEEPS = 100


def run(problem: Problem) -> Solution:
    assert problem.L is not None
    guess = auto.run(replace(problem, keep_history=False), None, None)
    start = np.argsort(-abs2(guess.x).sum(axis=1), axis=1, kind="stable")[:, : problem.L]
    streams = [stream(0, Purpose.CHAIN, 0) for _ in start]
    walk = walk_supports(problem.matrix, problem.Y, problem.noise_var, start, _SWEEPS, streams)
    return replace(Solution.direct(walk.mean, walk.spread + walk.within), support_probability=walk.support_probability)


def _declines(scenario: Scenario) -> str | None:
    return "it needs x to be exactly sparse" if scenario.L is None else None


def _work(scenario: Scenario) -> float:
    L = scenario.L or 1
    return _SWEEPS * scenario.N * L * (L + scenario.T + 10)


GIBBS = Solver(
    key="gibbs",
    label="Gibbs sampler",
    summary="The posterior mean, from a chain over supports that starts at Auto's answer. Told L.",
    source="a posterior chain that never sees the truth",
    style=Style("green", marker="diamond"),
    compute=run,
    takes_joint=True,
    is_compiled=True,
    told=("L",),
    declines=_declines,
    work=_work,
    stand_in="auto",
)
