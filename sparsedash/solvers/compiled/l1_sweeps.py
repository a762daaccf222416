"""The LASSO on a few columns, by coordinate descent (Friedman, Hastie and Tibshirani, 2010).

With the correlations c = Aᴴ(y − Ax), a sweep sets each entry in turn to

    x_i = soft(‖a_i‖²·x_i + c_i, λ)/‖a_i‖²,

and keeps c current through `gram`, whose row i is Aᴴa_i. Where columns overlap, x creeps along a valley, and Anderson
extrapolation (Bertrand and Massias, 2021) jumps ahead. x and c are one trial's (T, n) arrays.
"""

import math

import numpy as np

from sparsedash.compiler import part
from sparsedash.linalg.arrays import Array
from sparsedash.solvers.compiled.products import abs2, energy

_MOST_SWEEPS, _MOST_WORK = 300, 10**9
"""In one call. The second counts multiplications, so that Ctrl-C need not wait long on a large set of columns."""
_REMEMBERED = 6
"""Sweeps between extrapolations."""
_RIDGE, _UNDERFLOW = 1e-14, 1e-280
"""They keep Anderson's system regular: a share of its trace for the diagonal, and the least trace."""


@part
def _sweep(gram: Array, x: Array, c: Array, penalty: float) -> float:
    """Returns the largest change that an entry made in its own correlation."""
    largest = 0.0
    for i in range(len(gram)):
        weight, pull, change = gram[i, i].real, 0.0, 0.0
        for t in range(len(x)):
            pull += abs2(weight * x[t, i] + c[t, i])
        kept = (1 - penalty / math.sqrt(pull)) / weight if pull > penalty * penalty else 0.0
        for t in range(len(x)):
            new = kept * (weight * x[t, i] + c[t, i])
            step, x[t, i] = new - x[t, i], new
            if step != 0:
                change += abs2(weight * step)
                for j in range(len(gram)):
                    c[t, j] -= step * gram[i, j]
        largest = max(largest, change)
    return math.sqrt(largest)


@part
def _products(x: Array, step: Array, i: int) -> tuple[float, float, float]:
    """‖x_i‖², Re⟨x_i, step_i⟩ and ‖step_i‖²."""
    power, along, moved = 0.0, 0.0, 0.0
    for t in range(len(x)):
        power, moved = power + abs2(x[t, i]), moved + abs2(step[t, i])
        along += (x[t, i].conjugate() * step[t, i]).real
    return power, along, moved


@part
def _take_if_lower(gram: Array, x: Array, c: Array, penalty: float, step: Array, length: float) -> bool:
    """Adds length·step to x, if that lowers the objective."""
    response, gain = np.dot(step, gram), 0.0
    for i in range(len(gram)):
        power, along, moved = _products(x, step, i)
        if moved > 0:
            # Near the minimiser, a plain difference of the two norms would be lost in rounding.
            growth = length * (2 * along + length * moved)
            gain -= penalty * growth / (math.sqrt(max(power + growth, 0.0)) + math.sqrt(power))
        for t in range(len(x)):
            gain += length * (step[t, i].conjugate() * (c[t, i] - length / 2 * response[t, i])).real
    if not gain > 0:
        return False
    for t in range(len(x)):
        for i in range(len(gram)):
            x[t, i], c[t, i] = x[t, i] + length * step[t, i], c[t, i] - length * response[t, i]
    return True


@part
def _anderson(past: Array, step: Array) -> None:
    """Sets `step` to lead from the last x to a mean of the `past` ones, with weights that best cancel their changes."""
    parts, out = past.reshape(len(past), -1).view(np.float64), step.reshape(-1).view(np.float64)
    changes = np.empty((len(past) - 1, len(out)))
    for i in range(len(out)):
        out[i] = 0
        for k in range(len(changes)):
            changes[k, i] = parts[k + 1, i] - parts[k, i]
    system, trace = np.dot(changes, changes.T), energy(changes)
    if not _UNDERFLOW < trace < 1 / _UNDERFLOW:
        return
    for k in range(len(changes)):
        system[k, k] += _RIDGE * trace
    weights = np.linalg.solve(system, np.full(len(changes), trace))
    whole = weights.sum()
    for k in range(len(changes)):
        for i in range(len(out)):
            out[i] += weights[k] / whole * (parts[k + 1, i] - parts[-1, i])


@part
def _extrapolate(gram: Array, x: Array, c: Array, penalty: float, past: Array) -> None:
    """By Anderson's step, up to where it takes an entry to zero. Failing that, by ever longer steps along the drift."""
    step, length = np.empty_like(x), 1.0
    _anderson(past, step)
    for i in range(len(gram)):
        power, along, _ = _products(x, step, i)
        if -length * along > power:
            length = -power / along
    if _take_if_lower(gram, x, c, penalty, step, length):
        return
    for t in range(len(x)):
        for i in range(len(gram)):
            step[t, i] = x[t, i] - past[1, t, i]
    length = 1.0
    while _take_if_lower(gram, x, c, penalty, step, length):
        length *= 2


@part
def minimise(gram: Array, x: Array, c: Array, penalty: float, accuracy: float) -> tuple[bool, int]:
    """Sweeps until no entry changes its correlation by more than `accuracy`. Returns whether it did, and the work."""
    past, work = np.empty((_REMEMBERED, len(x), len(gram)), x.dtype), 0
    for sweep in range(_MOST_SWEEPS):
        work += x.size * len(gram)
        if not _sweep(gram, x, c, penalty) > accuracy:
            return True, work
        for t in range(len(x)):
            for i in range(len(gram)):
                past[sweep % _REMEMBERED, t, i] = x[t, i]
        if (sweep + 1) % _REMEMBERED == 0:
            _extrapolate(gram, x, c, penalty, past)
            if work > _MOST_WORK:
                break
    return False, work
