"""Draws of what the chain learns, given its support. Importing this loads Numba."""

import math

import numpy as np
from numpy.random import Generator

from sparsedash.chains.fit_kernel import EMPTY, abs2
from sparsedash.chains.learning_state import Data, Learned, Model
from sparsedash.chains.refit_kernel import misfit
from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array

_TAILS = (0.25, 32.0)
"""The range of ν: from sizes that span many decades, to sizes that are all alike."""
_LEANING, _CONTRARY = 0.1, 0.01
"""The prior odds that the nonzeros lean to a given sign, and the share that then go against it."""
_OFF_GRID, _RUNS_ON = 0.5, 0.4
"""The prior odds that sources lie between columns, and the odds that a nonzero's neighbour is then in use too."""


@part
def _log_student(energy: Array, shape: float, slab: float, tail: float) -> float:
    """Of nonzeros with these c·Σ_t|x|², up to a constant. `shape` is cT."""
    total = len(energy) * (math.lgamma(tail / 2 + shape) - math.lgamma(tail / 2) - shape * math.log(tail * slab / 2))
    for each in energy:
        total -= (tail / 2 + shape) * math.log1p(2 * each / (tail * slab))
    return total


@part
def drawn_x(data: Data, g: Array, R: Array, noise_var: float, rng: Generator) -> Array:
    x, deviation = g.copy(), math.sqrt(noise_var / (2 * data.c))
    for t in range(len(x)):
        for i in range(len(R)):
            z = deviation * (rng.standard_normal() + data.imaginary[0] * rng.standard_normal())
            for j in range(i + 1):
                x[t, j] += R[i, j].conjugate() * z
    return x


@part
def _drawn_lean(x: Array, rng: Generator) -> float:
    """Signs are even, or nearly all positive, or nearly all negative."""
    above = 0
    for each in x:
        above += each.real > 0
    fewer, more = min(above, len(x) - above), max(above, len(x) - above)
    log_odds = math.log(_LEANING) + more * math.log(2 - 2 * _CONTRARY) + fewer * math.log(2 * _CONTRARY)
    if rng.random() * (1 + math.exp(min(log_odds, 600.0))) < 1:
        return 0.5
    return 1 - _CONTRARY if above == more else _CONTRARY


@part
def _drawn_pull(model: Model, S: Array, rng: Generator) -> tuple[float, float]:
    """What a neighbour in use adds to a column's log odds, if anything, and what that adds to the log prior."""
    in_use, pairs, lone = np.zeros(len(model.neighbours), np.bool_), 0.0, 0
    for j in S:
        in_use[j] = True
    for j in S:
        lone += model.neighbours[j, 0] == EMPTY and model.neighbours[j, 1] == EMPTY
        for other in model.neighbours[j]:
            pairs += 0.5 * (other != EMPTY and in_use[other])
    pull = math.log(_RUNS_ON) - model.to_join[len(S)]
    gain = pairs * pull + (len(S) - lone - pairs) * math.log(1 - _RUNS_ON)
    if pull < 0 or lone == len(S) or rng.random() * (1 + _OFF_GRID * math.exp(min(gain, 600.0))) < 1:
        return 0.0, 0.0
    return pull, gain


@part
def redraw_prior(
    data: Data, model: Model, S: Array, x: Array, ridge: Array, learned: Learned, rng: Generator
) -> tuple[Learned, float]:
    """Given x, draws all that is learned, and then each nonzero's variance, which it writes to `ridge`.

    Also returns what those variances gain on their prior, in log density.
    """
    (T, L), c, (noise_var, slab, tail, positive, _) = x.shape, data.c, learned
    energy = np.zeros(L)
    for t in range(T):
        for i in range(L):
            energy[i] += c * abs2(x[t, i])
    if model.learns_noise:
        drawn = max(c * misfit(data, S, x) / rng.standard_gamma(c * data.rows * T), model.quietest)
        noise_var = drawn if slab >= model.narrowest * drawn else noise_var
    if model.learns_signs:
        positive = _drawn_lean(x[0], rng)
    now = _log_student(energy, c * T, slab, tail)
    for attempt in range(6):
        step = rng.standard_normal()
        new_tail = tail * math.exp(step) if attempt % 2 else tail
        new_slab = slab if attempt % 2 else slab * math.exp(step * (4 if attempt else 12) / math.sqrt(L + 1))
        if _TAILS[0] <= new_tail <= _TAILS[1] and min(model.narrowest * noise_var, slab) <= new_slab <= model.widest:
            then = _log_student(energy, c * T, new_slab, new_tail)
            if then - now > math.log(1 - rng.random()):
                now, slab, tail = then, new_slab, new_tail
    pull, paired = _drawn_pull(model, S, rng)
    gain = -now - paired - L * math.log(2 * max(positive, 1 - positive))
    for i in range(L):
        precision = rng.standard_gamma(tail / 2 + c * T) / (tail * slab / 2 + energy[i])
        ridge[i], gain = noise_var * precision, gain + c * T * math.log(precision) - precision * energy[i]
    return Learned(noise_var, slab, tail, positive, pull), gain
