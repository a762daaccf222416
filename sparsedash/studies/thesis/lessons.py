"""The answers to lessons that are worked out from the lesson's settings."""

import math

from sparsedash.bounds import replica, state_evolution
from sparsedash.charts.text import db
from sparsedash.params import Values
from sparsedash.study.views.hard_phase import region_of


def hard_phase(settings: Values) -> str:
    N, M, snr, is_complex = settings["N"], settings["M"], 10 ** (settings["snr"] / 10), settings["field"] == "complex"
    levels = {
        L: [10 * math.log10(mse(N, M, L, L / M / snr, is_complex)) for mse in (state_evolution.mse, replica.mse)]
        for L in range(1, M + 1)
    }
    hard = [L for L, (reached, possible) in levels.items() if region_of(reached, possible, L) == "hard"]
    reached, possible = levels[middle := hard[len(hard) // 2]]
    return (
        f"Not always, as far as anyone knows. From L = {hard[0]} to {hard[-1]}, the {M} measurements hold enough to"
        f" find the spikes, but message passing stops at a poor fixed point: at L = {middle} it is predicted to end"
        f" {db(reached - possible)} dB above the best estimator. No fast algorithm is known for this hard phase, though"
        f" none has been ruled out. With more spikes every estimator fails. These edges are for large N. At N = {N}"
        " some trials fail earlier, and they lift GAMP's mean."
    )
