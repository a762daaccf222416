"""The Bayes limit on one given A, at the sparsity, power and noise that a solver learned from y.

`solve` gives its nonzeros one prior once the columns have norm 1, so the chains run on such columns. The limit holds
entry by entry, which lets each be put back in the units of its own column.
"""

import math
from typing import NamedTuple

import numpy as np

from sparsedash.bounds.bayes_limit import BAYES_LIMIT, walk_from_truth
from sparsedash.chains.supports import sweep_work
from sparsedash.linalg.arrays import Array, abs2, column_norms
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.scenario import Scenario
from sparsedash.recovery import Estimate
from sparsedash.solvers.base import Status

USUAL_WORK, _MOST_WORK = 3e8, 5e9
"""Multiplications in all the chains. The first takes under a second, and a limit that needs over the second is left."""
_FEWEST_TRIALS, _MOST_TRIALS, _BLOCK = 12, 600, 12
_FEWEST_SWEEPS, _MOST_SWEEPS = 16, 48
_ROUNDING = 1e-12
TRUSTED = Status.CONVERGED, Status.ITERATION_LIMIT
"""After any other end, the noise and the variances that a run reports mean little."""


class Limit(NamedTuple):
    """Errors are root mean squares of ‖estimate − x‖, for one snapshot and in the units of x."""

    error: float
    standard_error: float
    trials: int
    L: int
    size: float
    """The root mean square of a nonzero."""
    noise_deviation: float


def least_error(A: Array, L: int, strength: float, noise_deviation: float, T: int = 1) -> Limit:
    """For L Gaussian nonzeros at random places, each of which adds a vector of RMS length `strength` to y."""
    norms = column_norms(A)
    noise = Noise((noise_deviation / strength) ** 2)
    scenario = Scenario(Ready.of(Matrix(A / norms)), GaussianSpikes(L), noise, T)
    if reason := BAYES_LIMIT.declines(scenario):
        raise ValueError(reason)
    sweep = sweep_work(scenario.N, L, T)
    if _FEWEST_TRIALS * _FEWEST_SWEEPS * sweep > _MOST_WORK:
        raise ValueError(f"{L:,} nonzeros among {scenario.N:,} columns would take this page too long")
    sweeps = 2 * int(np.clip(USUAL_WORK / (100 * sweep), _FEWEST_SWEEPS, _MOST_SWEEPS) / 2)
    trials = _BLOCK * int(np.clip(USUAL_WORK / (sweeps * sweep), _FEWEST_TRIALS, _MOST_TRIALS) / _BLOCK)
    # Nothing is squared in the user's units, which may be near the ends of a float's range.
    unit, weights = strength / norms.min(), (norms.min() / norms) ** 2
    walks = (walk_from_truth(scenario, range(first, first + _BLOCK), sweeps) for first in range(0, trials, _BLOCK))
    squares = np.concatenate([(walk.within + walk.spread).mean(axis=1) @ weights for walk in walks])
    error = math.sqrt(squares.mean())
    standard_error = squares.std(ddof=1) / math.sqrt(trials) / (2 * error)
    return Limit(unit * error, unit * standard_error, trials, L, unit * math.sqrt(weights.mean()), noise_deviation)


def learned_limit(A: Array, estimate: Estimate) -> Limit:
    """`estimate` is of one problem. If the limit does not apply, a ValueError says why."""
    if estimate.status not in TRUSTED:
        raise ValueError("the run did not learn a noise and a sparsity that can be trusted")
    assert estimate.support_probability is not None and estimate.variance is not None
    A = np.delete(A, list(estimate.outliers), axis=0)
    norms = column_norms(A)
    if np.any(estimate.offset):
        # An unknown offset hides the mean of each column, and all of a constant one.
        whole, norms = norms, column_norms(A := A - A.mean(axis=0))
        norms[norms < _ROUNDING * whole] = 0
    x, variance, chance = (
        values.reshape(len(norms), -1)[norms > 0]
        for values in (estimate.x, estimate.variance, estimate.support_probability)
    )
    if not (chance.any() and (L := round(chance[:, 0].sum()))):
        raise ValueError("no nonzero was found, so there is no signal to set it for")
    sizes = np.sqrt(abs2(x) + variance) * norms[norms > 0, None]
    strength = float(column_norms(sizes.reshape(-1, 1))[0]) / math.sqrt(L * x.shape[1])
    if not 0 < strength < math.inf:
        raise ValueError("the variances of x pass the range of a float in these units")
    seen = A[:, norms > 0].astype(np.result_type(A, x))
    return least_error(seen, L, strength, math.sqrt(estimate.noise_var), x.shape[1])
