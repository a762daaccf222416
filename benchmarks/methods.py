"""Every solver and bound through Python, from N = 10 to 4000, and how time and memory grow on the way."""

import math
import warnings

import numpy as np

import sparsedash
from benchmarks.timing import Batch, figure, ms, once, peak_megabytes, table, timed, times
from sparsedash.bounds import BOUNDS
from sparsedash.experiment.kernels import of_every_chain, of_every_solver
from sparsedash.experiment.task import load
from sparsedash.recovery import limits
from sparsedash.solvers import SOLVERS

SIZES = (10, 37, 100, 400, 1000, 1700, 4000)
GROWS_FROM, GROWS_TO = 400, 4000
PATIENCE = 60
"""Seconds. A size is skipped if cubic growth from the one before would take longer."""
BATCH, BATCH_SECONDS = 100, 7
QUADRATIC = {"gamp", "gamp-gn", "bpdn", "lasso", "bcrb", "state-evolution", "replica"}
"""With M and L in proportion to N, these take of the order of N² operations, and the rest N³."""
SHARES_MOST_WORK = {"vamp", "auto", "mp", "omp", "mbcrb", "genie", "crb", "bcrb-x", "marginal-crb-x"}
"""These always get the whole batch. The rest get as much of it as would take BATCH_SECONDS one by one."""
SNRS = range(-10, 41, 5)
COMPRESSIBLE = {"nu": 3, "lam": 2}
DECLINED, SKIPPED = "n/a", "–"


def solver_calls(key, N, field):
    """A function from a number of problems to the call that solves them."""
    batch = Batch.draw(N, field, BATCH)

    def solving(count):
        Y = batch.Y[:, :count]
        return lambda: sparsedash.solve(batch.A, Y, key, noise_var=batch.noise_var, L=batch.L)

    return solving


def bound_calls(key, N, field):
    """The same for a bound, whose batch is a curve over SNR."""
    batch = Batch.draw(N, field, 1)
    options = {"L": batch.L}
    if BOUNDS[key].model == "compressible":
        random_noise = {"c": 3, "d": 0.02} if key == "bcrb-noise" else {}
        options = {"gamma": np.geomspace(1e-3, 1, N), **COMPRESSIBLE, **random_noise}

    def curve(count):
        def call():
            limits._latest.clear()  # Or repeats would find A already factored.
            sparsedash.bound(key, batch.A, noise_var=[0.1 * 10 ** (-snr / 10) for snr in SNRS[-count:]], **options)

        return call

    return curve


def cost(call):
    """Seconds and megabytes. Tracing memory slows only quick calls, and those are timed again without it."""
    seconds, memory = once(peak_megabytes, call)
    return seconds if seconds > 1 else timed(call)[0], memory


def row(key, field, calls, most, growth):
    cells, expected = [], 0
    for N, following in zip(SIZES, (*SIZES[1:], math.inf), strict=True):
        if expected > PATIENCE:
            cells.append(SKIPPED)
            continue
        of_count = calls(key, N, field)
        try:
            alone, memory = cost(of_count(1))
        except ValueError:
            cells.append(DECLINED)
            continue
        count = most if key in SHARES_MOST_WORK else min(most, int(BATCH_SECONDS / alone))
        cells.append(f"{ms(alone)} / {ms(timed(of_count(count))[0] / count) if count > 1 else SKIPPED}")
        if N in (GROWS_FROM, GROWS_TO):
            growth.setdefault((key, field), []).append((alone, memory))
        expected = alone * (following / N) ** 3 * (N > 100)
    return f"`{key}`", field, *cells


def growth_rows(growth):
    for (key, field), measured in growth.items():
        if len(measured) == 2 and measured[1][0] > 0.03:
            (seconds, memory), (more_seconds, more_memory) = measured
            operations = (GROWS_TO / GROWS_FROM) ** (2 if key in QUADRATIC else 3)
            ratios = operations, more_seconds / seconds, more_memory / memory
            yield f"`{key}`", field, *map(times, ratios), figure(more_memory)


def report():
    warnings.simplefilter("ignore", sparsedash.SolveWarning)
    for kernel in of_every_solver() + of_every_chain():
        load(kernel)
    growth, header = {}, ("Key", "Data", *(f"N = {N}" for N in SIZES))
    for title, registry, calls, most in (
        ("Solvers: ms for one problem / for each of a batch", SOLVERS, solver_calls, BATCH),
        ("Bounds: ms for one value / for each point of a curve", BOUNDS, bound_calls, len(SNRS)),
    ):
        listed = [method for method in registry.values() if method.listed]
        cases = [(m.key, field) for m in listed for field in ("real", "complex")]
        rows = (row(key, field, calls, most, growth) for key, field in cases)
        table(title, header, (cells for cells in rows if set(cells[2:]) != {DECLINED}))
    header = "Key", "Data", "Operations", "Time", "Memory", f"MB at N = {GROWS_TO}"
    table(f"Growth from N = {GROWS_FROM} to {GROWS_TO}", header, growth_rows(growth))
