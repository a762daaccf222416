"""A sweep over a user's own problem. With no known prior or support, only their own metrics and bounds hold."""

from dataclasses import dataclass
from functools import cached_property

from sparsedash.bounds.base import Bound
from sparsedash.bounds.bayes_limit import Limit
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.cost import TIME
from sparsedash.experiment.own_problem import OwnProblem
from sparsedash.experiment.own_trials import OwnTrials
from sparsedash.experiment.sweep import Place, Sweep
from sparsedash.experiment.task import Demand, merged
from sparsedash.method import Method
from sparsedash.params import Values
from sparsedash.solvers.base import Solver

COMMON = ("trials", "seed", "methods", "metric", "sweep", "across", "noise_error_db")
"""The settings that apply to any problem."""


@dataclass(frozen=True, eq=False)
class OwnSweep(Sweep):
    @property
    def problem(self) -> OwnProblem:
        problem: OwnProblem = self.settings["problem"]
        return problem

    def applying(self, settings: Values) -> Values:
        read = (parameter.name for solver in self.solvers for parameter in solver.reads)
        kept = {name: settings[name] for name in (*self.problem.parameters, *COMMON, *read)}
        return {"problem": str(self.problem)} | kept | {"metric": self.metric.key}

    @cached_property
    def metrics(self) -> list[Metric]:
        return [*self.own_metrics, TIME]

    @cached_property
    def chartable(self) -> dict[str, Metric]:
        return {metric.key: metric for metric in self.metrics}

    @property
    def floor(self) -> Bound | None:
        return None

    @property
    def limit(self) -> Limit | None:
        return None

    @property
    def check(self) -> Sweep | None:
        return None

    @cached_property
    def methods(self) -> list[Method]:
        return [*(self.chosen or ()), *self.own_bounds]

    def declines(self, method: Method, number: int) -> str | None:
        if method.supplied_by_user:
            return None
        if not isinstance(method, Solver):
            return "it holds only for the built-in problems"
        if "L" in method.told and not method.learns:
            return "it must be told L, and your own problem gives no side information"
        if self.points[number].get("T", 1) > 1 and not method.takes_joint:
            return "it cannot take several snapshots at once"
        return None

    @cached_property
    def trials(self) -> dict[Place, OwnTrials]:  # type: ignore[override]
        return {
            (solver.name, number): OwnTrials(solver, point, self.own_metrics)
            for solver in self.solvers
            for number, point in enumerate(self.points)
            if not self.declines(solver, number)
        }

    @cached_property
    def demand(self) -> Demand:
        trials = sorted(self.trials.items(), key=lambda entry: entry[0][1] not in self.outline)
        demands: list[Demand] = [{task: task.point["trials"]} for _, task in trials]
        return merged(self.own_bound_demand, *demands)
