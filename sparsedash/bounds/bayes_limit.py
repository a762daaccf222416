"""The Bayes limit: a lower bound on the MMSE, E‖x − E[x | y]‖², for the matrix at hand.

For any hidden state s, let g(s) = E[x | y, s]. Then MMSE = E Var(x | y, s) + E Var(g(s) | y), and the first term is the
MSE of an oracle who knows s. The state that made y is an exact draw from the posterior, so a chain that starts there is
stationary from its first step. The variance of g along it has mean Var(g) − Var(ḡ). That is a lower bound on the second
term for any length, whether or not the chain mixes, and it rises to that term as the chain does.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from sparsedash.bounds.base import Bound, Sampled, as_sampled
from sparsedash.bounds.limit_chains import Chain, chain_for, why_no_chain
from sparsedash.chains.walk import Walk
from sparsedash.linalg.arrays import Array
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.method import Style
from sparsedash.model.scenario import Scenario

_LEVEL = 10 ** (0.05 / 10) - 1
"""The bound has levelled off once the last doubling of the chain gained less than 0.05 dB."""
_FEWEST_SWEEPS, _USUAL_SWEEPS, _MOST_SWEEPS = 16, 40, 1024
_TRIAL_WORK = 7e7
"""The most multiplications in one trial's chain, which take about 0.1 s."""
_PILOT_START = 2**30
"""The pilot uses trials that no sweep has. A length chosen from the trial itself would invalidate the bound."""
_PILOT_ENTRIES, _BOUND_ENTRIES = 80, 2500
"""Large entries of x that the pilot sees, and that `bound` averages over. They set the precision."""


def _chain(scenario: Scenario) -> Chain:
    chain = chain_for(scenario)
    assert chain is not None
    return chain


def walk_from_truth(scenario: Scenario, trials: range, sweeps: int) -> Walk:
    streams = [stream(scenario.seed, Purpose.CHAIN, trial) for trial in trials]
    return _chain(scenario).from_truth(scenario, scenario.draw(trials), sweeps, streams)


def excess(scenario: Scenario, walk: Walk) -> Array:
    """What each trial adds to the chain's oracle. With no bound for that oracle, the trials supply its MSE too."""
    return walk.total_spread + (0 if _chain(scenario).oracle else walk.within.sum(axis=2).mean(axis=1))


def _trials_to_see(entries: int, scenario: Scenario, fewest: int) -> int:
    return max(fewest, min(math.ceil(entries / (scenario.L or scenario.N / 8)), entries // 5))


def _pilot(scenario: Scenario) -> int:
    affordable = min(_MOST_SWEEPS, _TRIAL_WORK / _chain(scenario).sweep_work(scenario))
    trials = range(_PILOT_START, _PILOT_START + _trials_to_see(_PILOT_ENTRIES, scenario, 1))
    sweeps, most = _FEWEST_SWEEPS, 2 * int(affordable / 2)
    while sweeps < most:
        walk = walk_from_truth(scenario, trials, sweeps)
        known = walk.within.sum(axis=2).mean()
        if (gained := walk.shortfall.mean()) <= (level := _LEVEL * (known + walk.total_spread.mean())):
            break
        # The gain falls as 1/sweeps at best, so jump to the shortest length that could do, plus a margin.
        sweeps = min(2 * math.ceil(0.6 * sweeps * gained / level), most)
    return sweeps


@lru_cache(maxsize=1024)
def _remembered(scenario_text: str) -> list[int]:
    """A slot for the pilot's result. It is keyed by text, so that the cache keeps no matrix alive."""
    return []


def sweeps_for(scenario: Scenario) -> int:
    """The length at which the bound levels off on a few further trials, or the most that can be afforded."""
    scenario = replace(scenario, seed=0, matrix_number=0)
    if not (found := _remembered(repr(scenario))):
        found.append(_pilot(scenario))
    return found[0]


def value(scenario: Scenario) -> Sampled:
    """The limit on fixed draws, for `bound`. A sweep uses its solvers' trials instead."""
    sweeps = _pilot(scenario)
    count, oracle = _trials_to_see(_BOUND_ENTRIES, scenario, 10), _chain(scenario).oracle
    blocks = (range(first, min(first + 25, count)) for first in range(0, count, 25))
    spreads = np.concatenate([excess(scenario, walk_from_truth(scenario, block, sweeps)) for block in blocks])
    known = as_sampled(oracle.compute(scenario) if oracle else 0)
    return Sampled(known.value + spreads.mean(), math.hypot(known.standard_error, spreads.std(ddof=1) / count**0.5))


@dataclass(frozen=True, kw_only=True, eq=False)
class Limit(Bound):
    """In a sweep it is averaged over trials, as a solver is. Its `work` is that of one trial."""


def _work(scenario: Scenario) -> float:
    sweep = _chain(scenario).sweep_work(scenario)
    return max(min(_USUAL_SWEEPS * sweep, _TRIAL_WORK), _FEWEST_SWEEPS * sweep)


BAYES_LIMIT = Limit(
    key="bayes-limit",
    label="Bayes limit",
    summary="The least MSE of any estimator that sees A, y, the noise variance and the prior, from below.",
    source="a posterior chain that starts at the truth",
    style=Style("green"),
    compute=value,
    work=_work,
    declines=why_no_chain,
    also_in=("compressible",),
    holds_for="any estimator that is not told the support or the variances γ",
)
