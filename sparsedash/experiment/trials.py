"""The trials of one solver in one scenario."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sparsedash.experiment.kernels import of_sampler, of_solver
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.metrics.base import Attempt, Metric
from sparsedash.experiment.metrics.error import compared, per_snapshot
from sparsedash.experiment.task import OWN_SOLVER_EDGES, Kernel, Samples, Task, on_each_matrix
from sparsedash.model.problem import Problem
from sparsedash.model.scenario import Scenario, Truth
from sparsedash.model.side_information import pose
from sparsedash.params import Values
from sparsedash.solvers.base import Solution, Solver


@dataclass(frozen=True, eq=False)
class Trials(Task):
    """It holds only what the result depends on: b is absent from GAMP's, so moving b leaves that cached."""

    solver: Solver
    scenario: Scenario
    options: Values
    hint: str
    """What a solver that takes an assumed support is told of the true one."""
    target: str
    metrics: tuple[Metric, ...]

    is_trials, comes_first = True, False

    @classmethod
    def at(cls, solver: Solver, settings: Values, metrics: tuple[Metric, ...] = ()) -> Self:
        """`metrics` are scored beside the registered ones."""
        scenario, scored = Scenario.at(settings), {m.sample: m for m in (*METRICS.values(), *metrics)}
        hint = settings["support"] if "support" in solver.told_in(scenario) else "none"
        return cls(solver, scenario, solver.options_at(settings), hint, settings["target"], tuple(scored.values()))

    @property
    def label(self) -> str:
        return self.solver.label

    @property
    def kind(self) -> str:
        return self.solver.key

    @cached_property
    def supplied_by_user(self) -> bool:
        return self.solver.supplied_by_user or any(metric.supplied_by_user for metric in self.metrics)

    @cached_property
    def private(self) -> bool:
        # Nothing can tell whether a user's function, or what it calls, has changed since the last run.
        return self.supplied_by_user or self.scenario.source.private

    @property
    def work(self) -> float:
        return self.solver.work(self.scenario)

    @property
    def lanes(self) -> int:
        return self.scenario.source.count

    @property
    def early_edges(self) -> tuple[int, ...]:
        return OWN_SOLVER_EDGES if self.solver.supplied_by_user else super().early_edges

    @cached_property
    def kernels(self) -> tuple[Kernel, ...]:
        scenario = self.scenario
        if self.solver.may_sample and (scenario.L is None or not scenario.noise.known):
            return (of_sampler(scenario.is_complex),)
        is_as_listed = self.options.get("update") == "em"
        return () if is_as_listed else of_solver(self.solver, scenario.is_complex, scenario.M * scenario.N)

    def identity(self) -> object:
        scores = [metric.sample + metric.origin for metric in self.metrics]
        return self.solver.origin, self.scenario, self.options, self.hint, self.target, scores

    def answer(self, problem: Problem, trials: range) -> Solution:
        """As in `solve`, an entry whose column is zero is estimated as zero. Its error still counts."""
        if (seen := problem.matrix.nonzero_columns) is None:
            return self.solver.compute(problem, **self.options)
        columns, matrix = seen
        x, support = problem.zeros(), None if problem.support is None else problem.support[..., columns]
        smaller = replace(problem, matrix=matrix, L=problem.L and min(problem.L, matrix.N), support=support)
        solution = self.solver.compute(smaller, **self.options) if matrix.N else Solution.direct(x[..., columns])
        x[..., columns] = solution.x
        return Solution(x, None, solution.iterations, solution.status, seconds=solution.seconds)

    def pose(self, trials: range) -> tuple[Truth, Problem]:
        """Trials that share a matrix."""
        scenario = self.scenario.on_matrix(trials.start % self.lanes)
        truth = scenario.draw(trials)
        return truth, pose(scenario, truth, self.solver.told_in(scenario), self.hint)

    def solve(self, trials: range, keep_history: bool = False) -> tuple[Truth, Problem, Solution]:
        truth, problem = self.pose(trials)
        return truth, problem, self.answer(replace(problem, keep_history=keep_history), trials)

    def _on_one_matrix(self, trials: range) -> Samples:
        truth, problem = self.pose(trials)
        started = time.process_time()
        solution = self.answer(problem, trials)
        shared = np.full(len(trials), (time.process_time() - started) / len(trials))
        attempt = Attempt(truth, solution, shared if solution.seconds is None else solution.seconds, self.target)
        scores = {metric.sample: values for metric in self.metrics if (values := metric.score(attempt)) is not None}
        samples = scores | solution.outcome() | {"energy": per_snapshot(truth.x), "iterations": solution.iterations}
        if (prior := self.scenario.prior).has_oracle_estimate:
            oracle = prior.oracle_estimate(truth.signal, problem.matrix, truth.Y, self.scenario.noise.variance)
            samples["excess"] = per_snapshot(solution.x - oracle)
        if self.target != "x":
            estimate, true = compared(attempt)
            samples["share"] = estimate.sum(axis=(1, 2)) / true.sum(axis=(1, 2))
        return samples

    def run(self, block: range) -> Samples:
        return on_each_matrix(self._on_one_matrix, block, self.lanes)
