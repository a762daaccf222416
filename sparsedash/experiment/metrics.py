"""The statistics over trials, and the thesis's measures of merit."""

import math
from dataclasses import dataclass

from scipy.special import stdtrit

from sparsedash.experiment.cell import Samples
from sparsedash.experiment.models import model_of
from sparsedash.params import Values
from sparsedash.solvers.base import Solver


def decibels(total_mse: float, point: Values) -> float:
    """The one conversion from a total error to the displayed scale, for solvers and bounds alike."""
    entries = 1 if point["target"] == "noise" else point["N"]
    per = model_of(point).unit(point) if point["scale"] == "normalised" else entries if point["scale"] == "entry" else 1
    return 10 * math.log10(total_mse / per)


@dataclass(frozen=True)
class Average:
    """A linear MSE with its 95% interval, which a single trial does not have."""

    mean: float
    interval: tuple[float, float] | None


def average(samples: Samples, genie: float | None) -> Average:
    """MSE = genie + E‖x̂ − E[x | y, S]‖², exactly; averaging the second term alone needs far fewer trials.

    That term is positive and skewed, so its Student-t interval is taken on a logarithmic scale. In a
    model with no genie, the same goes for the whole error.
    """
    excess, genie = (samples["error"], 0.0) if genie is None else (samples["excess"], genie)
    trials, mean = len(excess), float(excess.sum()) / len(excess)
    if trials < 2:
        return Average(genie + mean, None)
    deviation = excess - mean
    error = math.sqrt(float(deviation @ deviation) / (trials * (trials - 1)))
    factor = math.exp(float(stdtrit(trials - 1, 0.975)) * error / mean) if mean else 1.0
    return Average(genie + mean, (genie + mean / factor, genie + mean * factor))


def gain(solver: Solver, point: Values) -> float | None:
    """log(N^L) / log(operations) (4.52–53): a ratio of logarithms, not a speed-up."""
    if solver.operations is None or solver.model != "sparse":
        return None
    return float(point["L"] * math.log(point["N"]) / math.log(solver.operations(point)))
