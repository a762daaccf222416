"""Whole commands, from start to exit, and the rate of this machine's matrix products."""

import subprocess
import sys
import tempfile

import numpy as np

import sparsedash
from benchmarks.harness import command
from benchmarks.timing import figure, table, timed


def multiply_rate(dtype):
    square = np.ones((1000, 1000), dtype)
    return 2 / timed(np.matmul, square, square)[0]


def mbcrb_curve(N):
    """A new seed each run, so that A is drawn and factored again."""
    seeds = iter(range(100, 200))
    return timed(lambda: sparsedash.sweep(N=N, methods="mbcrb", seed=next(seeds), workers=1, cache=False))[0]


def side_by_side(copies, settings):
    """Seconds for the slowest of some unrelated processes, each running the whole sweep."""
    sweep = f"sparsedash.sweep(workers=1, cache=False, **{settings})"
    code = f"import timeit, sparsedash.api; print(timeit.timeit(lambda: {sweep}, number=1))"
    runs = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in range(copies)]
    return max(float(run.communicate()[0]) for run in runs)


def rows():
    yield (
        "Matrix products, double / single precision",
        "",
        " / ".join(figure(multiply_rate(d)) for d in "df") + " GFLOP/s",
    )
    for N, target in (100, "30 ms"), (1000, "1500 ms"):
        yield f"A sweep of `mbcrb` over 11 SNRs, N = {N}", target, f"{figure(1e3 * mbcrb_curve(N))} ms"
    yield "`sparsedash --help`", "0.3 s", f"{figure(timed(command, '--help')[0])} s"
    for settings in {"trials": 300}, {"trials": 2500}, {"N": 400, "trials": 100}:
        one, two = (timed(sparsedash.sweep, workers=count, cache=False, **settings)[0] for count in (1, 2))
        named = ", ".join(f"{name} = {value}" for name, value in settings.items())
        yield f"Two processes against one, {named} ({figure(one)} s on one)", "1.8×", f"{one / two:.2f}×"
    for N, trials in (100, 500), (400, 20):
        one, two = (side_by_side(copies, {"N": N, "trials": trials}) for copies in (1, 2))
        yield f"The most that these cores allow: two unrelated sweeps at N = {N}", "", f"{2 * one / two:.2f}×"
    with tempfile.TemporaryDirectory() as cache:
        yield "`sparsedash warm` on an empty cache", "240 s", f"{figure(timed(command, 'warm', cache=cache)[0])} s"


def report():
    table("Commands", ("", "Target", "Measured"), rows())
