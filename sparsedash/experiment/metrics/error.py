"""The squared error, by its mean and its median."""

import numpy as np

from sparsedash.experiment import statistics
from sparsedash.experiment.metrics.base import Attempt, Metric
from sparsedash.linalg.arrays import Array, energy


def per_snapshot(difference: Array) -> Array:
    """The squared norm in each trial, averaged over its snapshots."""
    return energy(difference).mean(axis=(1, 2))


def compared(attempt: Attempt) -> tuple[Array, Array]:
    """The estimate of the target, and its true value."""
    truth, solution = attempt.truth, attempt.solution
    estimate, true = {
        "x": (solution.x, truth.x),
        "gamma": (solution.gamma, truth.signal.gamma),
        "noise": (solution.noise_var, truth.noise_var),
    }[attempt.target]
    if estimate is None or true is None:
        raise ValueError(f"there is no {attempt.target} to compare at this point")
    return estimate, true


def squared_error(attempt: Attempt) -> Array:
    return per_snapshot(np.subtract(*compared(attempt)))


MSE = Metric(
    key="mse",
    label="MSE",
    score=squared_error,
    pool=statistics.positive_mean,
    unit="error",
    scores="error",
    named=("mse_db", "ci_low_db", "ci_high_db"),
)
MEDIAN = Metric(
    key="median",
    label="Median squared error",
    score=squared_error,
    pool=statistics.median,
    unit="error",
    scores="error",
)
