"""GAMP with the posterior mean as the thesis prints it: π·ν, the slab's variance, where π·κ, its mean, belongs."""

from dataclasses import replace

from sparsedash.linalg.arrays import Array
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Solution
from sparsedash.solvers.gamp import GAMP, gamp

_MOST_STEPS = 50


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    rate = (problem.L or 1) / problem.matrix.N

    def denoise(r: Array, tau_r: Array, trials: Array) -> tuple[Array, Array]:
        mean, variance = bernoulli_gaussian(r, tau_r, rate)
        return (mean * tau_r / r).real.astype(r.dtype), variance  # πκ·ν/κ

    return replace(gamp(problem, denoise, rate, tol, max_iter or _MOST_STEPS), extrinsic_mean=None, extrinsic_var=None)


GAMP_PRINTED = replace(
    GAMP,
    key="gamp-printed",
    label="GAMP with π·ν",
    summary="GAMP with π·ν, as the thesis prints it.",
    style=Style("pink", marker="cross"),
    compute=run,
    listed=False,
    learns=False,
    takes_joint=False,
    takes_operator=False,
)
