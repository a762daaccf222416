"""GAMP with the Gamma-Normal prior: the thesis's future work."""

from sparsedash.linalg.arrays import energy
from sparsedash.method import Style
from sparsedash.model.priors.denoisers import gamma_normal_components, gaussian_mixture
from sparsedash.params import B
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.iteration import MAX_ITER, TOL
from sparsedash.solvers.message_passing import pass_messages
from sparsedash.solvers.rows import Problem, by_rows


def run(problem: Problem, b: float, tol: float | None, max_iter: int | None) -> Solution:
    components = gamma_normal_components(b)
    # This prior has no finite variance to start from, so the power of y stands in for it.
    start = b + energy(problem.Y) / problem.matrix.total_power
    return pass_messages(
        problem, lambda r, t, rows: gaussian_mixture(r, t, *components), start, tol, 0.01, max_iter or 300
    )


GAMP_GN = Solver(
    key="gamp-gn",
    label="GAMP-GN",
    summary="Message passing with the Gamma-Normal prior at a = 1, told neither L nor the support.",
    source="thesis 3.9 in 4.40–4.51",
    style=Style("pink", marker="triangle-down"),
    compute=by_rows(run),
    reads=(B, TOL, MAX_ITER),
    bound="mbcrb",
    operations=lambda p: p["N"] * p["M"],
)
