"""Expectation propagation (EP) with a variance for each entry, for columns that overlap their neighbours.

Minka, "Expectation propagation for approximate Bayesian inference", UAI 2001; Opper and Winther, "Expectation
consistent approximate inference", JMLR 6 (2005); and for this prior Hernández-Lobato, Hernández-Lobato and Suárez,
"Expectation propagation in linear regression models with spike-and-slab priors", Machine Learning 99 (2015).

Each entry's prior is replaced by a Gaussian site N(r2_i, τ2_i). With C = σ²I + A·diag(τ2)·Aᴴ, all sites are updated
at once:

    cavity     S_i = a_iᴴC⁻¹a_i      r1_i = r2_i + a_iᴴC⁻¹(y − A·r2)/S_i      1/γ1_i = 1/S_i − τ2_i
    moments    x1_i = E[x_i | r1_i, γ1_i]                 α1_i = γ1_i·Var[x_i | r1_i, γ1_i]
    site       r2_i = (x1_i − α1_i·r1_i)/(1 − α1_i)       τ2_i = α1_i/(γ1_i·(1 − α1_i))

That is VAMP without its averages over i, so the loop and the names are those of `vamp.py`. A step factors C, at a
cost of O(NM²) for each trial. Snapshots share the variances.
"""

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.linalg.matrix import Spectrum
from sparsedash.method import Style, products
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.spike_and_slab import assumed_prior
from sparsedash.solvers.vamp import MOST_STEPS, LinearStep, Messages, alternate, first_messages

_FIRST_BETA = 0.5
"""Sites that are updated all at once overshoot where columns overlap."""
_ROUNDING = 1e-12
"""1 − τ2·S is positive, but is lost to rounding when the noise is very weak."""
_RULED_OUT = 0.01
"""The first τ2 of an entry that a guess sets to zero, as a share of σ²."""
_USUAL_STEPS = 30


def cavities(svd: Spectrum, m: Messages) -> tuple[Array, Array]:
    S, Q = project(svd.D, m.y - svd.D.forward(m.r2), m.noise_var[:, 0], m.tau2[:, 0])
    return from_projections(m.r2, m.tau2, S, Q)


def from_projections(r2: Array, tau2: Array, S: Array, Q: Array) -> tuple[Array, Array]:
    """r1 and γ1, where S is (trials, N) and Q_i = a_iᴴC⁻¹(y − A·r2)."""
    S = S[:, None]
    return r2 + Q / S, S / np.maximum(1 - tau2 * S, _ROUNDING)


def run(
    problem: Problem,
    tol: float | None,
    max_iter: int | Array | None,
    patience: float = np.inf,
    linear_step: LinearStep = cavities,
    guess: Array | None = None,
) -> Solution:
    """The sites start at the prior's mean and variance, or about a sparse `guess` of x."""
    svd, prior = problem.matrix.spectrum, assumed_prior(problem)
    start = first_messages(problem, prior, svd, problem.matrix.N, _FIRST_BETA, patience)
    if guess is not None:
        start.r2 = guess.copy()
        start.tau2 = np.where(guess.any(axis=1, keepdims=True), start.tau2, _RULED_OUT * problem.noise_var)
    return alternate(problem, prior, svd, linear_step, start, tol, MOST_STEPS if max_iter is None else max_iter)


EP = Solver(
    key="ep",
    label="EP",
    summary="Expectation propagation with the true prior, told L. A variance for each entry suits overlapping columns.",
    source="Minka, expectation propagation; Opper and Winther, expectation consistent inference",
    style=Style("sky", marker="triangle-right"),
    compute=run,
    reads=(TOL, MAX_ITER),
    work=lambda s: products(s) + _USUAL_STEPS * s.N * min(s.M, s.N) ** 2,
    told=("L",),
    learns=True,
    takes_joint=True,
    operations=lambda p: p["N"] * p["M"] ** 2,
)
