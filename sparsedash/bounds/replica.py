"""The replica prediction: the MMSE as an i.i.d. matrix grows large.

The fixed points of state evolution are the stationary points of a potential, whose slope in t = σ² + m·N/M is
proportional to (m − mmse(t))/t². State evolution stops at the minimum with the largest m, and the MMSE is N·m at the
lowest one (Reeves and Pfister, 2016; Barbier, Dia, Macris and Krzakala, 2016).
"""

import math

import numpy as np
import scipy

from sparsedash.bounds.base import GAUSSIAN, Bound, unless
from sparsedash.bounds.state_evolution import INDEPENDENT_ENTRIES, at_unit_columns, largest_load, scalar_mmse
from sparsedash.linalg.arrays import Array
from sparsedash.method import Style

_SPACING = 0.1
"""In log m, of the grid on which the minima are found and compared."""


def mse(N: float, M: float, L: float, noise_var: float, is_complex: bool, T: int = 1) -> float:
    """N·m at the global minimum of the potential."""

    def excess(m: Array | float) -> Array:
        return 1 - scalar_mmse(np.asarray(noise_var + m * N / M), L / N, is_complex, T) / m

    # Every fixed point lies between the error without interference and the prior's variance.
    least, most = float(scalar_mmse(np.array(noise_var), L / N, is_complex, T)) / 2, 2 * L / N
    m = np.exp(np.arange(math.log(least), math.log(most) + _SPACING, _SPACING))
    share = m / (m + noise_var * M / N)
    slope = excess(m) * (share / share[-1]) ** 2  # Against log m, and scaled so that it cannot underflow.
    potential = np.cumsum(slope) - slope / 2
    [minima] = np.nonzero((slope[:-1] < 0) & (slope[1:] >= 0))
    # The potential still falls between the last node and the slope's zero.
    before, after = slope[minima], slope[minima + 1]
    lowest = minima[np.argmin(potential[minima] + before**2 / (before - after) / 2)]
    return N * float(scipy.optimize.brentq(excess, m[lowest], m[lowest + 1], xtol=1e-9 * m[lowest]))


def threshold(M_over_N: float, snr_db: float, is_complex: bool, nmse_db: float, T: int = 1) -> float | None:
    """The largest L/M at which MMSE/L is at most `nmse_db`."""

    def reached(L_over_M: float) -> bool:
        rate = L_over_M * M_over_N
        error = mse(1, M_over_N, rate, L_over_M * 10 ** (-snr_db / 10), is_complex, T)
        return bool(error <= rate * 10 ** (nmse_db / 10))

    return largest_load(reached, M_over_N)


REPLICA = Bound(
    key="replica",
    label="Replica limit",
    summary="The least MSE of any estimator for a large matrix with independent entries. A prediction, not a bound.",
    source="the global minimum of state evolution's potential",
    style=Style("green", dash="dashdot"),
    compute=at_unit_columns(mse),
    declines=unless(INDEPENDENT_ENTRIES, GAUSSIAN),
    caveat="it predicts the least possible error as N grows without limit, and is not a bound at any one size",
)
