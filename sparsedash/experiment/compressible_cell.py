"""Cells of the compressible model."""

import time
from dataclasses import dataclass

import numpy as np

from sparsedash.bounds.compressible import Assumptions
from sparsedash.experiment.cell import Cell, Samples
from sparsedash.linalg.arrays import energy
from sparsedash.method import Method
from sparsedash.model.compressible import Truth, draw_truth, fixed_variances, noise_prior, nominal_noise, scale_at
from sparsedash.model.heavy_tails import scale_for_power
from sparsedash.model.matrices import MATRIX_SETTINGS, matrix_at
from sparsedash.params import Values
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.problem import Prior, Problem


def assumptions_at(point: Values) -> Assumptions:
    return Assumptions(
        noise_var=nominal_noise(point),
        noise_known=point["noise"] == "known",
        noise_prior=noise_prior(point),
        gamma=fixed_variances(point),
        nu=point["nu"],
        lam=scale_at(point),
        tau=point["tau"],
        T=point["T"],
    )


def bound_value(method: Method, point: Values) -> float:
    return float(method.compute(matrix_at(point), assumptions_at(point)))


def pose(solver: Solver, point: Values, truth: Truth) -> Problem:
    """The solver sees only the side information that it declares."""
    matrix, prior = matrix_at(point), None
    if "prior" in solver.told:
        # A solver's prior is Student-t. At τ ≠ 2 it is the one with the true tail and power.
        prior = Prior(point["nu"], scale_for_power(point["nu"], 2, point["power"]), noise_prior(point))
    problem = Problem(matrix, truth.measure(matrix), truth.noise_var, prior=prior)
    return problem if point["noise"] == "known" else problem.without_noise_var()


def _scores(target: str, truth: Truth, solution: Solution) -> Samples:
    """The squared error and, for a variance, the share of its true total that the estimate reaches."""
    if target == "x":
        return {"error": energy(solution.x - truth.x).mean(axis=1)[:, 0]}
    estimate, true = (solution.gamma, truth.gamma) if target == "gamma" else (solution.noise_var, truth.noise_var)
    if estimate is None or true is None:
        raise ValueError(f"there is no {target} to compare at this point")
    return {"error": energy(estimate - true)[:, 0], "share": estimate.sum(axis=1) / true.sum(axis=1)}


def run_trials(method: Method, point: Values, trials: range) -> Samples:
    assert isinstance(method, Solver)
    truth = draw_truth(point, trials)
    problem = pose(method, point, truth)
    started = time.process_time()
    solution = method.compute(problem, **{parameter.name: point[parameter.name] for parameter in method.reads})
    seconds = time.process_time() - started
    return {
        **_scores(point["target"], truth, solution),
        **solution.outcome(),
        "seconds": np.full(len(trials), seconds / len(trials)),
    }


@dataclass(frozen=True, eq=False)
class CompressibleCell(Cell):
    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        return (*MATRIX_SETTINGS, "snr", "nu", "tau", "T", "power", "target", "noise", "variances", "c", "noise_var")

    def run(self, trials: range) -> Samples:
        if self.is_single:
            return {"value": np.array([bound_value(self.method, self.point)])}
        return run_trials(self.method, self.point, trials)
