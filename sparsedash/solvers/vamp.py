"""Vector approximate message passing (VAMP), for any right-rotationally invariant A.

Rangan, Schniter and Fletcher, "Vector approximate message passing", IEEE Trans. Information Theory 65 (2019),
Algorithm 3. Two estimators of x take turns. Each hands the other its extrinsic mean r and precision γ: its estimate
with what it was told divided out, which is VAMP's Onsager correction. From r2 = 0 and 1/γ2 = the prior's variance,

    LMMSE       x2 = (AᴴA/σ² + γ2·I)⁻¹(Aᴴy/σ² + γ2·r2)     α2 = γ2·tr (AᴴA/σ² + γ2·I)⁻¹/N
    extrinsic   r1 = (x2 − α2·r2)/(1 − α2)                 γ1 = γ2·(1 − α2)/α2
    denoise     x1 = E[x | r1, γ1]                         α1 = γ1·mean Var[x | r1, γ1]
    extrinsic   r2 = (x1 − α1·r1)/(1 − α1)                 γ2 = γ1·(1 − α1)/α1

The estimate is x1, under the Bernoulli-Gaussian prior. The data are real or complex. Snapshots share γ1, γ2 and the
denoiser's support. The code holds τ2 = 1/γ2, which can be zero, and damps r2 and τ2.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sparsedash.linalg.arrays import Array, trial_energy
from sparsedash.linalg.matrix import Matrix, Spectrum, times
from sparsedash.linalg.per_trial import PerTrial, clipped, energy_of, inner_of, per_trial, sum_of
from sparsedash.linalg.rotation import spectrum_for_products
from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.damping import ACCURACY, adapted, at_rest, reject_misfits
from sparsedash.solvers.iteration import MAX_ITER, TOL, State, iterate, settled
from sparsedash.solvers.spike_and_slab import AssumedPrior, LearnedPrior, assumed_prior

MOST_STEPS = 300
_FIRST_BETA = 0.8
LARGEST_ALPHA = 0.9
"""α1 must stay under 1, or γ2 would be negative."""


@dataclass
class Messages(State):
    trials: Array
    y: Array
    """Uᴴy, where A = U·D and D has orthogonal rows."""
    out_of_reach: Array
    """The energy of y outside the range of U."""
    misfit: PerTrial
    """‖y − D·x2‖², which `lmmse` has at no cost."""
    noise_var: Array
    r1: Array
    gamma1: PerTrial
    r2: Array
    tau2: Array
    beta: PerTrial
    moved: PerTrial
    error: PerTrial
    patience: Array
    """The step at which a trial that has never come to rest is given up."""

    def learned(self) -> dict[str, Array]:
        return {"extrinsic_mean": self.r1, "extrinsic_var": np.full(self.r1.shape, 1 / self.gamma1)}

    def last_step(self, max_iter: Array) -> Array:
        return np.minimum(self.patience, max_iter)


LinearStep = Callable[[Spectrum, Messages], tuple[Array, Array]]
"""From r2 and τ2 to r1 and γ1."""


def lmmse(svd: Spectrum, m: Messages) -> tuple[Array, Array]:
    """The first two lines, through the singular values s of A. They are rearranged so that τ2 = 0 does no harm."""
    s2, N, noise_var = svd.s2[None, None], svd.D.N, per_trial(m.noise_var)
    weight = np.reciprocal(per_trial(m.tau2) * s2 + noise_var)
    alpha2 = 1 - s2.size / N + noise_var * sum_of(weight) / N
    gain = inner_of(weight, s2) / N  # γ2·(1 − α2)
    weighted = weight * (m.y - svd.D.forward(m.r2))  # (y − D·x2)/σ²
    m.misfit = noise_var * (noise_var * energy_of(weighted))
    correction = svd.D.adjoint(weighted)  # γ2·(x2 − r2)
    return m.r2 + correction / gain, gain / alpha2


def alternate(
    problem: Problem,
    prior: AssumedPrior,
    svd: Spectrum,
    linear_step: LinearStep,
    m: Messages,
    tol: float | None,
    max_iter: int | Array,
) -> Solution:
    """The iteration from the messages `m`. α1 is averaged over the entries that share a τ2."""
    (_, T, N), is_pooled = m.x.shape, m.tau2.shape[2] == 1

    def step(m: Messages) -> Array:
        beta = per_trial(m.beta)
        m.r1, m.gamma1 = linear_step(svd, m)

        tau1 = 1 / m.gamma1
        x1, variance = prior.denoise(m.r1, tau1, m.trials)
        moved, error = energy_of(x1 - m.x) / beta**2, sum_of(variance)
        if is_pooled:
            alpha1 = clipped(m.gamma1 * error / (T * N), high=LARGEST_ALPHA)
        else:
            alpha1 = np.minimum(m.gamma1 * np.add.reduce(variance, 1, keepdims=True) / T, LARGEST_ALPHA)
            # Equal columns would widen each other's τ2 without end, so it stops at the energy expected of all x.
            alpha1 = np.minimum(alpha1, 1 / (1 + tau1 / (N * prior.variance[m.trials])))

        done = at_rest(moved, error, m.error, beta)
        if isinstance(prior, LearnedPrior) and not problem.noise_known:
            m.noise_var, noise_settled = prior.revise_noise(*_fit(svd, linear_step, m), beta, m.trials)
            done &= noise_settled

        m.r2 += beta * ((x1 - alpha1 * m.r1) / (1 - alpha1) - m.r2)
        m.tau2 += beta * (tau1 * alpha1 / (1 - alpha1) - per_trial(m.tau2))

        m.beta = adapted(beta, moved > m.moved)
        m.x, m.variance, m.moved, m.error = x1, variance, moved, error
        if tol is None:
            return done
        m.patience[done.ravel()] = np.inf
        return settled(moved, x1, error, tol, ACCURACY)

    return prior.report(reject_misfits(problem, iterate(problem, m, step, max_iter)))


def _fit(svd: Spectrum, linear_step: LinearStep, m: Messages) -> tuple[PerTrial, PerTrial]:
    """The squared residual of x2, and the degrees of freedom that it leaves."""
    determined = 1 - 1 / (1 + per_trial(m.tau2) * m.gamma1)  # 1 − α2
    misfit = m.misfit
    if linear_step is not lmmse:
        misfit = energy_of(m.y - svd.D.forward(m.r2 + determined * (m.r1 - m.r2)))
    used = determined * svd.D.N if m.tau2.shape[2] == 1 else sum_of(determined)
    free = m.y.shape[1] * (len(svd.U) - used)
    return misfit + per_trial(m.out_of_reach), clipped(free, low=1e-9)


def first_messages(
    problem: Problem, prior: AssumedPrior, svd: Spectrum, precisions: int, beta: float, patience: float
) -> Messages:
    """With one τ2 for a trial, or as many `precisions` as x has entries."""
    x, prior_var, y = problem.zeros(), prior.variance, Matrix(svd.U).adjoint(problem.Y)
    is_tall = problem.matrix.M > problem.matrix.N
    return Messages(
        x=x,
        variance=np.full(x.shape, prior_var),
        trials=np.arange(len(x)),
        y=y,
        out_of_reach=trial_energy(problem.Y - times(y, svd.U.T)) if is_tall else np.zeros(prior_var.shape),
        misfit=np.zeros(prior_var.shape),
        noise_var=problem.noise_var,
        r1=x,
        gamma1=np.ones(prior_var.shape),
        r2=x.copy(),
        tau2=prior_var.repeat(precisions, axis=2),
        beta=np.full(prior_var.shape, beta),
        moved=np.full(prior_var.shape, np.inf),
        error=prior_var * x[0].size,
        patience=np.full(len(x), patience, float),
    )


def run(
    problem: Problem, tol: float | None, max_iter: int | Array | None, patience: float = np.inf, learns: bool = False
) -> Solution:
    """With `learns`, the scale of the nonzeros is learned even if L and the noise are given."""
    svd = spectrum_for_products(problem.matrix, len(problem.Y) * problem.T)
    prior = LearnedPrior(problem) if learns else assumed_prior(problem)
    start = first_messages(problem, prior, svd, 1, _FIRST_BETA, patience)
    return alternate(problem, prior, svd, lmmse, start, tol, MOST_STEPS if max_iter is None else max_iter)


VAMP = Solver(
    key="vamp",
    label="VAMP",
    summary="Vector message passing with the true prior, told L. It copes with an ill-conditioned A, unlike GAMP.",
    source="Rangan, Schniter and Fletcher, vector approximate message passing",
    style=Style("teal", marker="triangle-left"),
    compute=run,
    reads=(TOL, MAX_ITER),
    told=("L",),
    learns=True,
    takes_joint=True,
    operations=lambda p: p["N"] * p["M"],
)
