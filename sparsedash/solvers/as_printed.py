"""Solvers that follow the printed thesis where the product does not. They are the evidence on the Method page."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.solvers import sbl
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.gamp import GAMP
from sparsedash.solvers.message_passing import pass_messages
from sparsedash.solvers.rows import Problem, by_rows


def _listed(problem: Problem, tol: float | None, update: str, **options: Any) -> Solution:
    return sbl.run(problem, update="em", tol=tol or 1e-2, **options)


def _noise_inverted(problem: Problem, **options: Any) -> Solution:
    return _listed(replace(problem, noise_var=1 / problem.noise_var), **options)


def _mean_from_variance(problem: Problem, tol: float | None, max_iter: int | None) -> Solution:
    rate = (problem.L or 1) / problem.matrix.N

    def denoise(r: Array, t: Array, rows: Array) -> tuple[Array, Array]:
        mean, variance = bernoulli_gaussian(r, t, rate)
        return (mean * t / r).real.astype(r.dtype), variance  # πκ·ν/κ

    return pass_messages(problem, denoise, np.array(rate), tol, 0.01, max_iter or 50)


def _variant(solver: Solver, key: str, change: str, compute: Any) -> Solver:
    return replace(
        solver,
        key=key,
        label=f"{solver.label} with {change}",
        summary=f"{solver.label} with {change}, as the thesis prints it.",
        style=Style("pink", marker="cross"),
        compute=by_rows(compute),
        listed=False,
        learns=False,
        takes_joint=False,
        takes_operator=False,
    )


VARIANTS = (
    _variant(sbl.SBL, "sbl-printed", "σ²B", _noise_inverted),
    _variant(sbl.SBL, "sbl-start", "α⁰ = ã/b", partial(_listed, start_from_b=True)),
    _variant(sbl.SBL_B, "sbl-b-printed", "c + 1", partial(_listed, learn_b=True, b_shape=sbl.C + 1)),
    _variant(GAMP, "gamp-printed", "π·ν", _mean_from_variance),
)
