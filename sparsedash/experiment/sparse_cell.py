"""Cells of the sparse model."""

import time
from dataclasses import dataclass

import numpy as np

from sparsedash.experiment.cell import Cell, Samples
from sparsedash.linalg.arrays import energy
from sparsedash.linalg.matrix import Matrix
from sparsedash.method import Method
from sparsedash.model.matrices import MATRIX_SETTINGS, matrix_at
from sparsedash.model.sparse import Truth, assumed_support, draw_truth, noise_variance
from sparsedash.solvers.base import Solution, Solver
from sparsedash.solvers.problem import Problem


@dataclass(frozen=True, eq=False)
class SparseCell(Cell):
    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        aided = isinstance(method, Solver) and "support" in method.told
        return (*MATRIX_SETTINGS, "L", "snr", *(["support"] if aided else []))

    def matrix(self) -> Matrix:
        return matrix_at(self.point)

    def answer(self, problem: Problem, trials: range) -> Solution:
        solution: Solution = self.method.compute(problem, **self.options())
        return solution

    def solve(self, trials: range, keep_history: bool = False) -> tuple[Truth, Problem, Solution]:
        """Draw the problems and run the solver, which sees only the side information that it declares."""
        assert isinstance(self.method, Solver)
        matrix, noise_var, told = self.matrix(), noise_variance(self.point), self.method.told
        truth = draw_truth(self.point, trials)
        problem = Problem(
            matrix,
            truth.measure(matrix, noise_var),
            np.full((len(trials), 1), noise_var),
            L=self.point["L"] if "L" in told else None,
            support=assumed_support(self.point, trials, truth) if "support" in told else None,
            keep_history=keep_history,
        )
        return truth, problem, self.answer(problem, trials)

    def run(self, trials: range) -> Samples:
        matrix, noise_var = self.matrix(), noise_variance(self.point)
        if self.is_single:
            return {"value": np.array([self.method.compute(matrix, noise_var, self.point["L"], **self.options())])}
        draw_truth(self.point, trials)  # Drawn, and remembered, before the clock starts.
        started = time.process_time()
        truth, problem, solution = self.solve(trials)
        seconds = time.process_time() - started
        return {
            "error": energy(solution.x - truth.x)[:, 0],
            "excess": energy(solution.x - truth.genie_estimate(matrix, problem.Y, noise_var))[:, 0],
            "energy": energy(truth.x)[:, 0],
            **solution.outcome(),
            "seconds": np.full(len(trials), seconds / len(trials)),
        }
