"""SBL's E-step in O(NM) operations, where the exact one takes O(NM²).

If A is large with independent entries, each x_i sees all the others as white noise. With c_i = ‖a_i‖², that noise and
the true one together have the variance v that solves

    v = ξ + Σ_i c_i·Φ_ii/M        Φ_ii = γ_i·v/(v + c_i·γ_i)

and S_i = c_i/(v + c_i·γ_i): Tse and Hanly, "Linear multiuser receivers: effective interference, effective bandwidth and
user capacity", IEEE Trans. Information Theory 45(2), 1999. Whatever A is, the exact μ is the fixed point of

    z ← y − Aμ + (Σ_i γ_iS_i/M)·z        r = μ + Aᴴz/c        μ_i ← γ_iS_i·r_i

which is message passing with its variances held still. Each E-step carries on from the z and r of the one before.
"""

from dataclasses import dataclass, replace

import numpy as np

from sparsedash.linalg.arrays import Array, total, trial_energy
from sparsedash.model.problem import Problem
from sparsedash.solvers.accelerated.single_precision import as_float32, float32_pays
from sparsedash.solvers.base import Status
from sparsedash.solvers.evidence import EStep
from sparsedash.solvers.iteration import State, iterate, settled

_ACCURACY, _MOST_STEPS = 0.002, 100
"""Of μ in one E-step, as a share of the posterior deviation. At 0.02, μ lags enough to move the MSE by 0.1 dB."""
_BETA = 0.9
"""The damping. Undamped steps can ring when the fit uses most of the measurements."""
_NEWTON_ENDS = 0.01
"""A step this small, as a share of v, leaves about its square."""


@dataclass
class Mean(State):
    """`x` is μ, `variance` is Φ_ii, and `shrink` is γ_iS_i."""

    trials: Array
    shrink: Array


def effective_noise(power: Array, noise_var: Array, M: int) -> Array:
    """v, for power = c·γ. Its equation is convex, so Newton's method falls to the root from above."""
    v = step = noise_var + total(power) / M
    while np.any(step > _NEWTON_ENDS * v):
        shrink = power / (v + power)
        step = (v * (1 - total(shrink) / M) - noise_var) / (1 - trial_energy(shrink) / M)
        v = v - step
    return np.asarray(v)


def mean_field_e_step(problem: Problem) -> EStep:
    """A trial whose μ does not settle gets NaN."""
    rough = replace(as_float32(problem) if float32_pays(problem) else problem, keep_history=False)
    A, c = rough.matrix, rough.matrix.column_energy
    z, r = np.zeros_like(rough.Y), rough.zeros()

    def step(m: Mean) -> Array:
        rows, onsager = m.trials, total(m.shrink) / A.M
        z[rows] += _BETA * (rough.Y[rows] - A.forward(m.x) + (onsager - 1) * z[rows])
        r[rows] = m.x + A.adjoint(z[rows]) / c
        change = m.shrink * r[rows] - m.x
        m.x += _BETA * change
        return settled(trial_energy(change), m.x, total(m.variance), None, _ACCURACY)

    def e_step(trials: Array, noise_var: Array, gamma: Array) -> tuple[Array, Array, Array]:
        v = effective_noise(c * gamma, noise_var, A.M)
        S = c / (v + c * gamma)
        Phi, shrink = gamma * S * v / c, (gamma * S).astype(c.dtype)
        mean = iterate(rough, Mean(shrink * r[trials], Phi, trials, shrink), step, _MOST_STEPS)
        mean.x[mean.status != Status.CONVERGED] = np.nan
        return mean.x, Phi, S

    return e_step
