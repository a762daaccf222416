"""What a solve costs: measured time, and the thesis's gain."""

import math
from dataclasses import replace

from sparsedash.experiment import statistics
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.error import MSE
from sparsedash.params import Values
from sparsedash.solvers.base import Solver

TIME = Metric(
    key="time",
    label="Time per solve",
    score=lambda attempt: attempt.seconds,
    pool=statistics.batch_mean,
    unit="seconds",
    scores="seconds",
    named=("seconds", "seconds_low", "seconds_high"),
)
MSE_AGAINST_TIME = replace(MSE, key="mse-time", label="MSE against time", against=TIME)


def gain(solver: Solver, point: Values) -> float | None:
    """log(N^L) / log(operations) (4.52–53): a ratio of logarithms, not a speed-up."""
    if solver.operations is None or point["model"] != "sparse":
        return None
    return float(point["L"] * math.log(point["N"]) / math.log(solver.operations(point)))
