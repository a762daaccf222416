"""Posing a problem from the truth. A solver gets only the side information that it declares."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.randomness import Purpose, stream
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.problem import Hyperprior, Problem
from sparsedash.model.scenario import Scenario, Truth

PARTIAL_KEPT = 0.8
PARTIAL_WRONG = 0.15


def assumed_support(scenario: Scenario, truth: Truth, hint: str) -> Array:
    """A (trials, 1, N) mask. It depends on S and never on the values of x."""
    support, N = truth.signal.support, scenario.N
    assert support is not None
    mask, L = np.zeros((len(support), N), bool), support.shape[1]
    if hint == "exact":
        np.put_along_axis(mask, support, True, axis=1)
    elif hint == "partial":
        for row, trial in enumerate(truth.trials):
            rng, zeros = stream(scenario.seed, Purpose.HINT, trial), np.setdiff1d(np.arange(N), support[row])
            mask[row, rng.choice(zeros, round(PARTIAL_WRONG * (N - L)), replace=False)] = True
            mask[row, support[row, : round(PARTIAL_KEPT * L)]] = True
    return mask[:, None]


def pose(scenario: Scenario, truth: Truth, told: Collection[str], hint: str = "none") -> Problem:
    noise, prior = scenario.noise, scenario.prior
    problem = Problem(
        scenario.matrix,
        truth.Y,
        truth.noise_var * 10 ** (noise.error_db / 10),
        L=scenario.L if "L" in told else None,
        support=assumed_support(scenario, truth, hint) if "support" in told else None,
    )
    if "prior" in told and isinstance(prior, Compressible):
        problem = replace(problem, prior=Hyperprior(*prior.nearest_student(), noise.prior))
    return problem if noise.known else problem.without_noise_var()
