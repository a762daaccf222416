"""How often the 95% band holds the long-run MSE, with 100 trials and with those of the page's precision."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy.special import stdtrit

from benchmarks.timing import db, table
from sparsedash.bounds import BOUNDS
from sparsedash.experiment import bands
from sparsedash.experiment.bound_values import BoundValues
from sparsedash.experiment.failure_chance import FailureChance
from sparsedash.experiment.precision import USUAL_DB
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.trials import Trials
from sparsedash.solvers import SOLVERS

TRIALS = 100
PROBES = 20
"""Estimates of the chance of failure, from as many seeds. The repeats take them in turn."""
BLIND = {"support": "none"}
GRID = [
    *(
        (key, 200, {"M": M, "field": field, "snr": 40})
        for key, field, M in product(("gamp", "omp"), ("complex", "real"), (15, 20, 25, 30, 50))
    ),
    *(
        (key, 200, {"M": M, "field": field, "snr": snr})
        for key, (M, field), snr in product(
            ("gamp", "omp"), ((25, "real"), (30, "complex"), (50, "complex")), (10, 20, 30)
        )
    ),
    *(
        (key, 100, {"snr": 40} | setting)
        for key, setting in product(
            ("gamp", "omp"),
            (
                {"N": 10, "M": 5, "L": 1},
                {"N": 50, "M": 12, "L": 2},
                {"N": 50, "M": 25, "L": 2},
                {"N": 200, "M": 45, "L": 10},
                {"matrix": "sign", "M": 25},
                {"matrix": "fourier", "M": 25},
                {"matrix": "conditioned", "condition": 10},
                {"matrix": "steering", "M": 80},
                {"amplitudes": "unit", "M": 25},
                {"T": 2, "M": 15, "L": 5},
            ),
        )
    ),
    *(
        (key, 50, {"snr": 40} | BLIND | setting)
        for key, setting in product(
            ("sbl", "lasso", "auto"),
            (
                {"M": 20},
                {"M": 30, "field": "real"},
                {"matrix": "steering"},
            ),
        )
    ),
    ("sbl", 50, {"snr": 40}),
    ("sbl", 50, {"snr": 40, "matrix": "steering", "M": 25}),
]
"""Solver, repeats and settings."""
BY_PRECISION = [
    *(("gamp", 100, {"N": 1000, "snr": snr}) for snr in (0, 20, 40)),
    ("sbl", 100, {"N": 500}),
    ("gamp", 100, {"N": 200, "field": "real"}),
    ("gamp", 50, {"M": 18, "snr": 40}),
    ("omp", 50, {"M": 25, "snr": 40}),
]


def repeats_of(key, repeats, settings):
    """The long-run MSE, and for each repeat its samples and its band."""
    point = resolve(settings)
    count = point["trials"]
    task, probe = Trials.at(SOLVERS[key], point), FailureChance.at(SOLVERS[key], point)
    scenario = task.scenario
    genie = BoundValues.at(BOUNDS["genie"], point).run(range(1)) if scenario.prior.has_oracle_estimate else None
    runs = [task.run(range(first, first + count)) for first in range(0, repeats * count, count)]
    seeded = (replace(probe.trials, scenario=replace(probe.trials.scenario, seed=100 + k)) for k in range(PROBES))
    chances = [replace(probe, trials=trials).run(range(1))["value"][0] for trials in seeded]
    found = [bands.of_solver(run, scenario, genie, chances[k % PROBES]).interval for k, run in enumerate(runs)]
    floor, column = (genie["value"][0], "excess") if genie else (0, "error")
    return floor, np.array([run[column] for run in runs]), np.array(found)


def students_t(floor, values):
    """The usual interval, on the logarithm of the mean, which knows only what the trials show."""
    mean, count = values.mean(axis=1), values.shape[1]
    factor = np.exp(stdtrit(count - 1, 0.975) * values.std(axis=1, ddof=1) / count**0.5 / mean)
    return floor + mean / factor, floor + mean * factor


def held(truth, low, high):
    return np.mean((low <= truth) & (truth <= high))


def rows(grid, sampling, shares):
    for key, repeats, settings in grid:
        floor, values, found = repeats_of(key, repeats, settings | sampling)
        truth, (value, low, high) = floor + values.mean(), found.T
        shares.append(share := held(truth, low, high))
        reach = np.median(10 * np.log10(high / value))
        where = ", ".join(f"{name} {each}" for name, each in settings.items())
        plain = held(truth, *students_t(floor, values))
        sizes = values.shape[1], repeats
        yield f"`{key}`", where, *sizes, db(10 * np.log10(truth)), f"{plain:.0%}", f"{share:.0%}", f"+{reach:.1f}"


def coverage(title, grid, sampling):
    shares = []
    header = (
        "Solver",
        "Settings",
        "Trials",
        "Repeats",
        "Long-run MSE (dB)",
        "Student's t holds",
        "The band holds",
        "Upper end (dB)",
    )
    table(f"Coverage of the 95% band, {title}", header, rows(grid, sampling, shares))
    print(f"\nOver {len(shares)} settings: {np.mean(shares):.1%} on average, and {min(shares):.0%} at the least.")


def report():
    coverage(f"with {TRIALS} trials", GRID, {"trials": TRIALS})
    coverage(f"at a precision of {USUAL_DB} dB", BY_PRECISION, {"precision_db": USUAL_DB})
