"""Clocks, problems and tables that the benchmarks share."""

import time
import tracemalloc
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sparsedash.experiment.settings import resolve
from sparsedash.model.scenario import Scenario


def once(function, *arguments, **keywords):
    """Seconds, and the result."""
    started = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - started, result


def timed(function, *arguments, **keywords):
    """The best time of the runs that fit in 0.25 s, and the result. A run under a second is always repeated."""
    times = []
    while len(times) < 20 and sum(times) < (0.25 if len(times) > 1 else 1):
        seconds, result = once(function, *arguments, **keywords)
        times.append(seconds)
    return min(times), result


def peak_megabytes(function, *arguments, **keywords):
    """Of the arrays that one call allocates."""
    tracemalloc.start()
    try:
        function(*arguments, **keywords)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@dataclass(frozen=True)
class Batch:
    """Problems that share A, one to a column, as a user would hold them. By default M = N/2 and L = N/20."""

    A: np.ndarray
    X: np.ndarray
    Y: np.ndarray
    noise_var: float
    L: int

    @classmethod
    @lru_cache(maxsize=2)
    def draw(cls, N, field, count, snr=30, seed=11, **settings):
        scenario = Scenario.at(resolve({"N": N, "snr": snr, "field": field, "seed": seed} | settings))
        truth = scenario.draw(range(count))
        return cls(scenario.matrix.A, truth.x[:, 0].T, truth.Y[:, 0].T.copy(), scenario.noise.variance, scenario.L)

    def part(self, columns):
        return Batch(self.A, self.X[:, columns], self.Y[:, columns].copy(), self.noise_var, self.L)

    def mse_db(self, estimates):
        return 10 * np.log10(np.sum(np.abs(estimates.reshape(self.X.shape) - self.X) ** 2) / self.X.shape[1])


def figure(value):
    """Three significant digits at most, and no exponent."""
    return np.format_float_positional(value, 2 if value < 10 else 3, fractional=False, trim="-")


def ms(seconds):
    return figure(1e3 * seconds)


def times(ratio):
    return f"{figure(ratio)}×"


def db(value):
    return f"{value:.2f}".replace("-", "−")


def table(title, header, rows):
    """Markdown, printed row by row as each is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
