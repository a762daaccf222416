"""Which solver to trust given only A and y, and how the default compares with the genie and scikit-learn's ARD."""

from itertools import product

import numpy as np
from sklearn.linear_model import ARDRegression

from benchmarks.timing import table
from sparsedash.experiment.settings import resolve
from sparsedash.linalg.arrays import energy
from sparsedash.model.matrices import OwnMatrix
from sparsedash.model.scenario import Scenario
from sparsedash.params import MATRIX
from sparsedash.recovery import DEFAULT_SOLVER, solve

CANDIDATES = ("auto", "gamp", "sbl", "em-sbl", "omp", "lasso")
SIZES = ((40, 20, 3, 50), (100, 50, 5, 50), (200, 100, 10, 10))
"""N, M, L and trials."""
SNRS = (10, 30)


def draw(N, M, L, trials, snr=30, field="real", family="gaussian"):
    """A, then x, y and the genie's estimate with one trial to a row."""
    point = resolve({"N": N, "M": M, "L": L, "snr": snr, "field": field, "seed": 1})
    if family == "0/1":
        bits = np.random.default_rng(1).integers(0, 2, (M, N)).astype(complex if field == "complex" else float)
        scenario = Scenario.at(point | {"A": OwnMatrix.of(bits)})
    else:
        scenario = Scenario.at(point | {"matrix": family})
    truth, matrix = scenario.draw(range(trials)), scenario.matrix
    genie = scenario.prior.oracle_estimate(truth.signal, matrix, truth.Y, scenario.noise.variance)
    return matrix.A, truth.x[:, 0], truth.Y[:, 0], genie[:, 0]


def mse_db(estimate, x):
    return 10 * np.log10(energy(estimate - x).mean())


def ard(A, Y):
    return np.array([ARDRegression(fit_intercept=False).fit(A, y).coef_ for y in Y])


def losses(family):
    """dB above the genie, as (settings, candidates)."""
    rows = []
    for size, snr, field in product(SIZES, SNRS, ("real", "complex")):
        A, x, Y, genie = draw(*size, snr, field, family)
        rows.append([mse_db(solve(A, Y.T, key).x.T, x) - mse_db(genie, x) for key in CANDIDATES])
    return np.array(rows)


def ranking():
    tables = {family: losses(family) for family in (*MATRIX.options, "0/1")}
    for family, rows in (tables | {"all": np.concatenate(list(tables.values()))}).items():
        yield family, *(f"{column.mean():.1f} ({column.max():.1f})" for column in rows.T)


def against_ard():
    for *size, trials in (100, 50, 5, 200), (1000, 500, 50, 3):
        A, x, Y, genie = draw(*size, trials)
        estimate = solve(A, Y.T)
        low, high = (edge.T for edge in estimate.interval())
        covered = (low <= x) & (x <= high)
        errors = (f"{mse_db(found, x):.1f}" for found in (genie, estimate.x.T, ard(A, Y)))
        yield ", ".join(map(str, size)), trials, *errors, f"{covered.mean():.1%}", f"{covered[x != 0].mean():.1%}"


def report():
    table("dB above the genie, given only A and y", ("matrix", *(f"`{key}`" for key in CANDIDATES)), ranking())
    header = "N, M, L", "trials", "genie", f"`{DEFAULT_SOLVER}`", "ARDRegression", "95% intervals: all", "nonzeros"
    table("The default solver against ARD", header, against_ard())
