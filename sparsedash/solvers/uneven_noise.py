"""Noise that grows with the signal, as in counts, or in readings that are off by a share of themselves."""

import numpy as np

from sparsedash.linalg.arrays import Array, abs2

SURE, LIKELY = 3.5, 2.0
"""Z-scores of the link. The second is enough if the rows would otherwise be called outliers."""
_SPANS = np.logspace(0.5, 4, 8)
"""Of the variance, from a row without signal to the row with the most."""


def link_to_signal(fit: Array, residual: Array) -> Array:
    """For each trial, the z-score of Spearman's correlation between their sizes, which a few outliers do not sway."""
    M, power = fit.shape[-1], abs2(fit).sum(axis=1)
    first, second = (sizes.argsort().argsort() - (M - 1) / 2 for sizes in (power, abs2(residual).sum(axis=1)))
    # Rows without any signal share a rank.
    first = np.where(power > 0, first, (np.count_nonzero(power == 0, axis=1, keepdims=True) - M) / 2)
    return np.asarray(np.vecdot(first, second) / np.sqrt(np.vecdot(first, first) * M * (M + 1) / 12 + 1e-300))


def deviations(fit: Array, residual: Array) -> Array:
    """Of each row's noise, with a mean square of 1: the likeliest of a + b·|fit| and a + b·|fit|² as its variance."""
    power, squares = abs2(fit).sum(axis=0), abs2(residual).sum(axis=0)
    power /= max(power.max(), 1e-300)
    shapes = np.concatenate([1 + _SPANS[:, None] * size for size in (power, np.sqrt(power))])
    best = shapes[(np.log((squares / shapes).mean(axis=1) + 1e-300) + np.log(shapes).mean(axis=1)).argmin()]
    return np.asarray(np.sqrt(best / best.mean()))
