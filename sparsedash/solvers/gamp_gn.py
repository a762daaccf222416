"""GAMP with the Gamma-Normal prior (3.9) at a = 1: the thesis's future work.

The recursion is that of `gamp.py`. Each entry is N(0, 1/α) with α ~ Gamma(1, b), and the denoiser sums over a grid of
α. The snapshots of an entry share its α.
"""

from dataclasses import replace

from sparsedash.linalg.arrays import Array
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import gamma_normal_components, gaussian_mixture
from sparsedash.model.problem import Problem
from sparsedash.params import B
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.gamp import MOST_STEPS, gamp
from sparsedash.solvers.iteration import MAX_ITER, TOL


def run(problem: Problem, b: float, tol: float | None, max_iter: int | None) -> Solution:
    components = gamma_normal_components(b)

    def denoise(r: Array, tau_r: Array, trials: Array) -> tuple[Array, Array]:
        return gaussian_mixture(r, tau_r, *components, joint=problem.T > 1)

    # This prior has no finite variance to start from, so the power of y stands in for it.
    start = b + problem.mean_power() * problem.matrix.M / problem.matrix.total_power
    return replace(gamp(problem, denoise, start, tol, max_iter or MOST_STEPS), extrinsic_mean=None, extrinsic_var=None)


GAMP_GN = Solver(
    key="gamp-gn",
    label="GAMP-GN",
    summary="Message passing with the Gamma-Normal prior at a = 1, told neither L nor the support.",
    source="thesis 3.9 in 4.40–4.51",
    style=Style("pink", marker="triangle-down"),
    compute=run,
    reads=(B, TOL, MAX_ITER),
    bound="mbcrb",
    takes_joint=True,
    operations=lambda p: p["N"] * p["M"],
)
