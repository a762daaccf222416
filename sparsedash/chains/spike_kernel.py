"""The compiled loop of the chain over x, for nonzeros of log-uniform size. Importing this loads Numba.

It keeps q = Aᴴ(y − Ax). With one nonzero taken out, an amplitude a in column j has the log-likelihood
c·(2·Re(ā·q_j) − |a|²·B_jj)/σ², where c is 1 for complex data and ½ for real. At a given size, the mean over its phase
is I₀(z), and over its sign cosh z, with z = 2c·|a|·|q_j|/σ².
"""

import math

import numpy as np
from numpy.random import Generator

from sparsedash.compiler import compiled, part
from sparsedash.linalg.arrays import Array

_NEGLIGIBLE = 60.0
"""A column whose log-weight is this far under the best is never drawn in double precision."""
_ASYMPTOTIC = 20.0
"""From here the asymptotic series of I₀ reaches double precision."""


@part
def _rough(z2: float, c: float) -> float:
    """Close to log I₀(z) or log cosh z, for the price of one root."""
    return math.sqrt(z2 + 4 * c * c) - 2 * c


@part
def _correction(z: float, c: float) -> float:
    """What `_rough` leaves out."""
    total, term, k = 1.0, 1.0, 0
    if c != 1:
        return z + math.log1p(math.exp(-2 * z)) - math.log(2) - _rough(z * z, c)
    while term > 1e-16 * total:
        k += 1
        term *= (z / (2 * k)) ** 2 if z < _ASYMPTOTIC else (2 * k - 1) ** 2 / (8 * k * z)
        total += term
    return math.log(total) + (0 if z < _ASYMPTOTIC else z - math.log(2 * math.pi * z) / 2) - _rough(z * z, c)


@part
def _angle(rng: Generator, z: float, c: float) -> float:
    """With weight exp(z·cos θ): 0 or π for real data, and von Mises for complex, under a flat or Gaussian envelope."""
    if c != 1:
        return 0.0 if rng.random() * (1 + math.exp(-2 * z)) < 1 else math.pi
    while True:
        if z < 1:
            angle, envelope = math.pi * (2 * rng.random() - 1), 0.0
        else:
            normal = rng.standard_normal()
            angle, envelope = normal * math.pi / (2 * math.sqrt(z)), normal * normal / 2
        if abs(angle) <= math.pi and rng.standard_exponential() >= 2 * z * math.sin(angle / 2) ** 2 - envelope:
            return angle


@part
def _size(rng: Generator, size: float, along: float, energy: float, sharpness: float, sizes: Array) -> float:
    """A slice-sampling step in log size (Neal, 2003), where the prior is flat. `along` is q along the phase."""
    left, right = min(math.log(sizes[0] / size), 0.0), max(math.log(sizes[1] / size), 0.0)
    level = -rng.standard_exponential()
    while True:
        step = left + (right - left) * rng.random()
        tried = size * math.exp(step)
        if sharpness * (tried - size) * (2 * along - energy * (tried + size)) >= level:
            return tried
        left, right = (step, right) if step < 0 else (left, step)


@part
def _column(
    rng: Generator, q: Array, energy: Array, S: Array, slot: int, held: Array, sharpness: float, c: float, weight: Array
) -> int:
    """For a nonzero that keeps the sizes in `held`. It is drawn by the rough weights, and Metropolis-corrected."""
    T, N = q.shape
    weight[:] = 0
    for t in range(T):
        gain, cost = (2 * sharpness * held[t]) ** 2, sharpness * held[t] ** 2
        for j in range(N):
            weight[j] += _rough(gain * (q[t, j].real ** 2 + q[t, j].imag ** 2), c) - cost * energy[j]
    for i in range(len(S)):
        if i != slot:
            weight[S[i]] = -1e300
    best, total = -1e300, 0.0
    for j in range(N):
        best = max(best, weight[j])
    for j in range(N):
        if weight[j] > best - _NEGLIGIBLE:
            total += math.exp(weight[j] - best)
        weight[j] = total
    drawn, threshold, now, gained = 0, rng.random() * total, int(S[slot]), 0.0
    while drawn < N - 1 and weight[drawn] <= threshold:
        drawn += 1
    if drawn == now:
        return now
    for t in range(T):
        scale = 2 * sharpness * held[t]
        gained += _correction(scale * abs(q[t, drawn]), c) - _correction(scale * abs(q[t, now]), c)
    return drawn if gained >= -rng.standard_exponential() else now


@part
def _add(q: Array, row: Array, amplitude: complex) -> None:
    for j in range(len(q)):
        q[j] += row[j].conjugate() * amplitude


@compiled
def walk(
    rng: Generator,
    B: Array,
    q: Array,
    S: Array,
    a: Array,
    noise_var: float,
    sizes: Array,
    imaginary: complex,
    supports: Array,
    seen: Array,
) -> None:
    """One trial, whose support S and amplitudes `a`, (T, L), end as the last state. `imaginary` is 0.0 for real data.

    Before each sweep, `supports` takes S, and `seen` takes each nonzero's q with that nonzero alone taken out.
    """
    (T, L), c = a.shape, 0.5 if imaginary == 0 else 1.0
    energy, weight, held, sharpness = np.empty(len(B)), np.empty(len(B)), np.empty(T), c / noise_var
    for j in range(len(B)):
        energy[j] = B[j, j].real
    for sweep in range(len(supports)):
        for slot in range(L):
            supports[sweep, slot] = S[slot]
            for t in range(T):
                seen[sweep, t, slot] = q[t, S[slot]] + energy[S[slot]] * a[t, slot]
        for slot in range(L):
            for t in range(T):
                _add(q[t], B[S[slot]], a[t, slot])
                held[t] = abs(a[t, slot])
            S[slot] = j = _column(rng, q, energy, S, slot, held, sharpness, c, weight)
            for t in range(T):
                modulus, size = abs(q[t, j]), sizes[0]
                angle = _angle(rng, 2 * sharpness * held[t] * modulus, c)
                if sizes[1] > sizes[0]:
                    size = _size(rng, held[t], modulus * math.cos(angle), energy[j], sharpness, sizes)
                direction = q[t, j] / modulus if modulus > 0 else 1.0
                a[t, slot] = size * direction * (math.cos(angle) + imaginary * math.sin(angle))
                _add(q[t], B[j], -a[t, slot])
