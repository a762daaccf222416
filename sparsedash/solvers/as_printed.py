"""SBL as the thesis prints it, where the product departs from that. These are the evidence on the Method page."""

from collections.abc import Callable
from dataclasses import replace

from sparsedash.method import Style
from sparsedash.model.problem import Problem
from sparsedash.solvers import sbl
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.precision_prior import PrecisionPrior

_LISTED_TOL = 1e-2
"""The listings' ε."""


def _noise_inverted(problem: Problem, prior: PrecisionPrior, tol: float, max_iter: int) -> Solution:
    """4.15–4.16 have σ² for 1/σ²."""
    return sbl.em(replace(problem, noise_var=1 / problem.noise_var), prior, tol, max_iter)


def _started_from_b(problem: Problem, prior: PrecisionPrior, tol: float, max_iter: int) -> Solution:
    """The listings start from ã/b̃, and leave the first b̃ undefined. Here it is b."""
    return sbl.em(problem, prior, tol, max_iter, alpha=(prior.a + problem.T) / prior.b)


def _shape_plus_one(problem: Problem, prior: PrecisionPrior, tol: float, max_iter: int) -> Solution:
    """4.32 has c + 1 for c + a."""
    return sbl.em(problem, replace(prior, c=prior.c + 1 - prior.a), tol, max_iter)


def _variant(
    solver: Solver, key: str, change: str, loop: Callable[[Problem, PrecisionPrior, float, int], Solution]
) -> Solver:
    def run(
        problem: Problem, a: float, b: float, b_support: float, update: str, tol: float | None, max_iter: int | None
    ) -> Solution:
        prior = PrecisionPrior.of(problem, a, b, b_support, learn_b=solver is sbl.SBL_B)
        return loop(problem, prior, tol or _LISTED_TOL, max_iter or sbl.MOST_STEPS)

    return replace(
        solver,
        key=key,
        label=f"{solver.label} with {change}",
        summary=f"{solver.label} with {change}, as the thesis prints it.",
        style=Style("pink", marker="cross"),
        compute=run,
        listed=False,
    )


VARIANTS = (
    _variant(sbl.SBL, "sbl-printed", "σ²B", _noise_inverted),
    _variant(sbl.SBL, "sbl-start", "α⁰ = ã/b", _started_from_b),
    _variant(sbl.SBL_B, "sbl-b-printed", "c + 1", _shape_plus_one),
)
