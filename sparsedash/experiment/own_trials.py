"""The trials of one solver on a user's own problem."""

import time
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparsedash.experiment.kernels import of_solver
from sparsedash.experiment.metrics.own import OwnMetric
from sparsedash.experiment.own_function import chosen
from sparsedash.experiment.own_problem import Instance, OwnProblem
from sparsedash.experiment.own_solver import OwnSolver, as_numbers
from sparsedash.experiment.task import OWN_SOLVER_EDGES, Kernel, Samples, Task
from sparsedash.linalg.arrays import Array
from sparsedash.params import Values
from sparsedash.solvers.base import Solver, Status

_WORK = 1e6
"""A guess, since the size is unknown until a problem is drawn. The scheduler measures the real time."""


@dataclass(frozen=True, eq=False)
class OwnTrials(Task):
    """Each trial may have its own A, so they are solved one by one. Our solvers run as `solve` runs them."""

    solver: Solver
    point: Values
    metrics: tuple[OwnMetric, ...]

    is_trials, comes_first = True, False
    supplied_by_user, work, early_edges = True, _WORK, OWN_SOLVER_EDGES

    @property
    def label(self) -> str:
        return self.solver.label

    @property
    def kind(self) -> str:
        return self.solver.key

    @property
    def problem(self) -> OwnProblem:
        problem: OwnProblem = self.point["problem"]
        return problem

    @property
    def told(self) -> tuple[str, ...]:
        """The problem's settings that a user's solver takes as arguments."""
        return self.solver.function.asked(self.problem.parameters) if isinstance(self.solver, OwnSolver) else ()

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """Neither the field nor the size is known until a problem is drawn."""
        return of_solver(self.solver, False, 0) + of_solver(self.solver, True, 0)

    def prepare(self) -> None:
        super().prepare()
        import sparsedash.recovery  # noqa: F401  (other sweeps need none of it, and its loading must not be timed)

    def identity(self) -> object:
        solver = (
            self.solver.function.identity if isinstance(self.solver, OwnSolver) else self.solver.options_at(self.point)
        )
        metrics = [(metric.sample, metric.function.identity) for metric in self.metrics]
        return self.problem.identity(self.point), solver, self.point["noise_error_db"], metrics

    def _answer(self, A: Array, y: Array, noise_var: float) -> tuple[Array, int, Any]:
        """The estimate, the iterations and the status."""
        solver = self.solver
        if isinstance(solver, OwnSolver):
            answer = solver.function(A.copy(), y.copy(), noise_var, **chosen(self.told, self.point))
            return as_numbers(answer, solver.key) + 0.0, 1, Status.CONVERGED
        from sparsedash import recovery  # Loaded in `prepare`.

        joint = y.ndim == 2 and y.shape[1] > 1
        found = recovery.solve(A, y, solver.key, noise_var=noise_var, joint=joint, **solver.options_at(self.point))
        return found.x, int(np.max(found.iterations)), np.ravel(found.status)[0]

    def _scores(self, instance: Instance) -> dict[str, float]:
        noise_var, started = instance.noise_var * 10 ** (self.point["noise_error_db"] / 10), time.process_time()
        estimate, iterations, status = self._answer(instance.A, instance.y, noise_var)
        scores = {"seconds": time.process_time() - started, "iterations": iterations}
        if failed := status == Status.DIVERGED or not np.isfinite(estimate).all():
            estimate = np.zeros_like(estimate)
        scores |= {"failed": float(failed), "unsettled": float(status == Status.ITERATION_LIMIT)}
        if not isinstance(self.solver, OwnSolver):  # A user's estimate need not be an x, so it has no residual.
            scores["poor_fit"] = float(status == Status.POOR_FIT)
        return scores | {
            m.sample: m.of_trial(deepcopy(instance.truth), estimate.copy(), self.point) for m in self.metrics
        }

    def run(self, block: range) -> Samples:
        trials = [self._scores(self.problem.draw(self.point, trial)) for trial in block]
        return {name: np.array([scores[name] for scores in trials]) for name in trials[0]}
