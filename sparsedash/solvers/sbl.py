"""Sparse Bayesian learning with the Gamma-Normal prior: the thesis's Algorithms 1 and 2."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from sparsedash.linalg.arrays import Array, abs2, energy, total
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.method import Style, factorisation
from sparsedash.params import B, Choice, Number, Values
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.rows import Problem, by_rows
from sparsedash.solvers.sbl_start import approximate_variances, crowded

A = Number(
    "a", "Prior shape a", 1e-6, "Shape of SBL's Gamma prior on each precision.", (0, 10), grid=(0, 0.25, 0.5, 1, 1.5, 2)
)
B_SUPPORT = Number(
    "b_support",
    "b on the assumed support",
    0.1,
    "Replaces b on the assumed support (4.20).",
    B.limits,
    log=True,
    grid=(1e-4, 1e-3, 0.01, 0.1, 1, 10),
)
UPDATE = Choice(
    "update",
    "SBL update",
    "fast",
    "Both have the same fixed points.",
    {"fast": "Fast", "em": "As listed (EM)"},
)
C = D = 1e-6
"""Shape and rate of Algorithm 2's prior on b."""

# Steps that count as settled, as shares of the posterior deviation. From α = 1 the iteration creeps
# towards its fixed point from one side, so its steps must be far smaller than after a near start.
_SETTLED_NEAR, _SETTLED_COLD, _SETTLED_EM = 0.03, 0.002, 0.0003
_NEAR = 0.3
"""A start is near if its first update would move the mean by less than this share of the posterior deviation."""
_CAREFUL_STEPS = 150
"""For this long, a crowded fit takes the listed update even under `update="fast"`."""


@dataclass
class Beliefs(State):
    y: Array
    noise_var: Array
    g: Array
    """Prior variances, 1/α."""
    b: Array
    learns_b: Array
    accuracy: Array
    careful: Array
    started_near: Array
    """Message passing proposes a start, and the first exact step says whether it is near the fixed point."""


def _starts_near(point: Values) -> bool:
    # Message passing needs a few rows to average over. A larger a gives an entry two stable values, and
    # which one it takes then depends on starting from α = 1, as the listing does.
    return bool(point["update"] == "fast" and point["M"] >= 24 and point["a"] <= 1e-4)


def _listed_update(state: Beliefs, a: float) -> Array:
    """α = (a + 1)/(b + |μ|² + Φ_ii), as g = 1/α."""
    return (state.b + abs2(state.x) + state.variance) / (a + 1)


def _fast_update(state: Beliefs, a: float, S: Array, Q: Array) -> Array:
    """MacKay's a + g·S = b/g + g·|Q|², solved for the new g as a quadratic so that b cannot make it ring."""
    g = state.g
    # Algorithm 2's b is a function of g. Putting it in leaves the same equation with these a and b.
    shape = np.where(state.learns_b, (C + a) * D * g / (1 + D * g), a)
    rate = np.where(state.learns_b, C * g, state.b)
    pull, push = S + shape / g, g * abs2(Q)
    return (push + np.sqrt(push * push + 4 * pull * rate)) / (2 * pull)


def run(
    problem: Problem,
    a: float,
    b: float,
    b_support: float,
    update: str,
    tol: float | None,
    max_iter: int | None,
    learn_b: bool = False,
    start_from_b: bool = False,
    b_shape: float | None = None,
) -> Solution:
    """Alternate Φ = (B/σ² + diag α)⁻¹, μ = ΦAᴴy/σ² with an update of α (4.15–4.20, 4.31–4.36).

    The thesis prints σ² where 1/σ² is meant. Real data takes the same updates. `start_from_b` and
    `b_shape` give the printed forms of the start and of 4.32, for the listed update.
    """
    x = problem.blank()
    assumed = np.zeros(x.shape, bool) if problem.support is None else problem.support
    state = Beliefs(
        x=x,
        variance=np.ones(x.shape),
        y=problem.Y,
        noise_var=problem.noise_var,
        g=np.ones(x.shape),
        b=np.where(assumed, b_support, b),
        learns_b=assumed & learn_b,
        accuracy=np.full((len(x), 1), _SETTLED_EM if update == "em" else _SETTLED_COLD),
        careful=np.ones((len(x), 1), bool),
        started_near=np.zeros((len(x), 1), bool),
    )
    if start_from_b:
        state.g = state.b / (a + 1)
    if _starts_near({"update": update, "M": problem.matrix.M, "a": a}):
        state.g, state.started_near = approximate_variances(problem, np.where(state.learns_b, 0, state.b))
    steps = count()

    def step(state: Beliefs) -> Array:
        S, Q = project(problem.matrix, state.y, state.noise_var, state.g)
        mean, determined = state.g * Q, state.g * S
        moved = energy(mean - state.x)
        variance = state.g * np.maximum(1 - determined, 0)
        shift, error = total(np.abs(variance - state.variance)), total(variance)
        state.x, state.variance = mean, variance
        done = settled(moved, mean, error, tol, state.accuracy)
        if tol is None:
            # From α = 1 the mean barely moves at first, while the variances fall fast.
            done &= shift <= 10 * state.accuracy * error

        g = _listed_update(state, a)
        if update == "fast":
            bold, taken = _fast_update(state, a, S, Q), next(steps)
            # What that would do to each entry, were it the only one to change, is known without another step.
            ahead = energy(Q * ((bold - state.g) / (1 + (bold - state.g) * S))) / error
            if taken == 0:
                state.started_near &= ahead <= _NEAR**2
                state.accuracy[state.started_near], state.careful[state.started_near] = _SETTLED_NEAR, False
            if tol is None:
                done |= state.started_near & (ahead <= _SETTLED_NEAR**2)
            # Listed steps are small even far from the end, so when they settle, fast ones take over.
            careful = state.careful & ~done & crowded(determined, state.g, state.b, problem.matrix)
            done &= ~state.careful
            state.careful = careful & (taken < _CAREFUL_STEPS)
            g = np.where(state.careful, g, bold)
        state.g = g
        if learn_b:
            state.b = np.where(state.learns_b, (b_shape or C + a) / (D + 1 / g), state.b)
        return done

    return iterate(problem, state, step, max_iter or 5000)


SBL = Solver(
    key="sbl",
    label="SBL",
    summary="Algorithm 1: sparse Bayesian learning with the Gamma-Normal prior.",
    source="thesis 4.15–4.20",
    style=Style("vermilion", marker="circle"),
    compute=by_rows(run),
    reads=(A, B, B_SUPPORT, UPDATE, TOL, MAX_ITER),
    told=("support",),
    bound="mbcrb",
    work=factorisation,
    operations=lambda p: p["N"] ** 2 * p["M"],
)
SBL_B = replace(
    SBL,
    key="sbl-b",
    label="SBL-b",
    summary="Algorithm 2: SBL that also learns b on the assumed support.",
    source="thesis 4.21–4.36",
    style=Style("brown", marker="diamond"),
    compute=by_rows(partial(run, learn_b=True)),
)
