"""GAMP with the Bernoulli-Gaussian prior: the thesis's correctly specified solver."""

from dataclasses import replace

import numpy as np

from sparsedash.method import Style
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.learning import Learner
from sparsedash.solvers.message_passing import pass_messages
from sparsedash.solvers.rows import Problem, by_rows


def run(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    if not problem.fully_told:
        learner = Learner(problem)
        return pass_messages(problem, learner.denoise, learner.rate * learner.slab, tol, 0.01, max_iter or 500, learner)
    assert problem.L is not None
    rate = problem.L / problem.matrix.N
    if tol is None and (quick := problem.quickened()) is not problem:
        problem = replace(quick, matrix=quick.matrix.pooled)
    return pass_messages(
        problem, lambda r, t, rows: bernoulli_gaussian(r, t, rate), np.array(rate), tol, 0.01, max_iter or 300
    )


GAMP = Solver(
    key="gamp",
    label="GAMP",
    summary="Message passing with the true Bernoulli-Gaussian prior. It is told L and the noise variance.",
    source="thesis 4.40–4.51",
    style=Style("blue", marker="square"),
    compute=by_rows(run),
    reads=(TOL, MAX_ITER),
    told=("L",),
    learns=True,
    takes_joint=True,
    takes_operator=True,
    operations=lambda p: p["N"] * p["M"],
)
