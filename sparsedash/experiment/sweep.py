"""A sweep: its points, and the tasks that they need. The page, the CLI and Python all build this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound
from sparsedash.bounds.bayes_limit import Limit
from sparsedash.bounds.limit_chains import chain_for
from sparsedash.experiment.bound_values import BoundValues
from sparsedash.experiment.failure_chance import FailureChance
from sparsedash.experiment.grids import usual_values
from sparsedash.experiment.limit_trials import LimitTrials
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.own import OwnMetric
from sparsedash.experiment.models import SignalModel, model_of
from sparsedash.experiment.own_bound import OwnBound, OwnBoundValues
from sparsedash.experiment.own_problem import OwnProblem
from sparsedash.experiment.precision import chain_trials, with_trials
from sparsedash.experiment.settings import methods, parameters, sizes_at
from sparsedash.experiment.task import Demand, Task, merged
from sparsedash.experiment.trials import Trials
from sparsedash.method import Method
from sparsedash.model.priors import prior_kind
from sparsedash.model.scenario import Scenario
from sparsedash.params import TARGET, Parameter, Values
from sparsedash.solvers.base import Solver
from sparsedash.solvers.gibbs import GIBBS

Place = tuple[str, int]
"""A method's name, and the number of a point."""


class _Checking(Trials):
    """The trials of `Sweep.check`. They are not drawn as a curve, so they run after the curves."""

    follows_curves = True


def moved(settings: Values, axis: str, value: float) -> Values:
    """With one setting changed. Against N, M/N and L/N are kept."""
    sizes = sizes_at(int(value), settings) if axis == "N" and value != settings["N"] else {}
    return with_trials({**settings, **sizes, axis: value})


@dataclass(frozen=True, eq=False)
class Sweep:
    settings: Values
    """The point at the cursor."""
    points: tuple[Values, ...]
    chosen: tuple[Method, ...] | None = None
    """In place of the registered methods that the settings name."""
    own_metrics: tuple[OwnMetric, ...] = ()
    shown: str | None = None
    """The key of the main chart's metric, in place of the setting's. It may be one of `own_metrics`."""
    make_trials: Callable[[Solver, Values, tuple[Metric, ...]], Trials] = field(default=Trials.at)
    own_bounds: tuple[OwnBound, ...] = ()

    @classmethod
    def through(cls, settings: Values, values: Sequence[float] = ()) -> Sweep:
        """`values` of the swept setting, or its usual grid, and the cursor. If that is unset, it is the last."""
        axis = settings["sweep"]
        values = values or usual_values(axis, settings)
        settings = moved(settings, axis, values[-1] if settings[axis] is None else settings[axis])
        return cls(settings, tuple(moved(settings, axis, value) for value in sorted({*values, settings[axis]})))

    @property
    def axis(self) -> str:
        return str(self.settings["sweep"])

    @property
    def problem(self) -> OwnProblem | None:
        """The user's own generator, if the problems are not ours."""
        return None

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Ours, and those of a user's problem."""
        return parameters() | dict(self.problem.parameters if self.problem else {})

    def applying(self, settings: Values) -> Values:
        """The settings that apply to this sweep, as an exported file records them."""
        return settings

    @property
    def model(self) -> SignalModel:
        return model_of(self.settings)

    @property
    def target(self) -> str:
        return str(self.settings["target"])

    @property
    def metric(self) -> Metric:
        """The metric of the main chart."""
        return self.chartable[self.shown or self.settings["metric"]]

    @cached_property
    def chartable(self) -> dict[str, Metric]:
        """The metrics that have a meaning in this model."""
        known = {**METRICS, **{metric.key: metric for metric in self.own_metrics}}
        return {key: metric for key, metric in known.items() if self.scenarios[0].L or not metric.needs_support}

    @cached_property
    def metrics(self) -> list[Metric]:
        """The metrics that have columns in a solver's row."""
        return [*(metric for metric in METRICS.values() if not metric.against), *self.own_metrics]

    @property
    def floor(self) -> Bound | None:
        """The oracle bound for this prior, which no estimator beats."""
        key = prior_kind(self.settings).oracle
        return BOUNDS[key] if key and self.target == "x" else None

    @cached_property
    def scenarios(self) -> list[Scenario]:
        return [Scenario.at(point) for point in self.points]

    @cached_property
    def methods(self) -> list[Method]:
        """The chosen methods, without any bound on a different target."""
        known = methods()
        chosen = [known[key] for key in self.settings["methods"]] if self.chosen is None else self.chosen
        kept = [method for method in chosen if not isinstance(method, Bound) or method.target == self.target]
        return [*kept, *self.own_bounds]

    @cached_property
    def solvers(self) -> list[Solver]:
        return [method for method in self.methods if isinstance(method, Solver)]

    def declines(self, method: Method, number: int) -> str | None:
        scenario = self.scenarios[number]
        if reason := self.model.ill_posed(scenario, self.target):
            return reason
        if isinstance(method, Solver) and self.target not in method.estimates:
            return f"it does not estimate the {TARGET.options[self.target].lower()}"
        if isinstance(method, Solver) and not (scenario.noise.known or method.can_learn_noise):
            return "it must be told the noise variance"
        return method.declines(scenario)

    def own_bound(self, solver: Solver, number: int) -> Bound:
        return BOUNDS[self.model.own_bound(solver, self.scenarios[number], self.target)]

    @cached_property
    def outline(self) -> set[int]:
        """Every other point, and the last. They are computed first, and a curve shows once it has them.

        The cursor is left out, so that moving it never takes a curve away.
        """
        others = [number for number, point in enumerate(self.points) if point != self.settings] or [0]
        return {*others[::2], others[-1]}

    @cached_property
    def trials(self) -> dict[Place, Trials]:
        return {
            (solver.name, number): self.make_trials(solver, point, self.own_metrics)
            for solver in self.solvers
            for number, point in enumerate(self.points)
            if not self.declines(solver, number)
        }

    @cached_property
    def failure_chances(self) -> dict[Place, FailureChance]:
        """Only an exactly sparse x has a support to miss."""
        return {
            (solver.name, number): FailureChance.at(solver, point)
            for solver in self.solvers
            for number, point in enumerate(self.points)
            if (solver.name, number) in self.trials and self.scenarios[number].L
        }

    @cached_property
    def limit(self) -> Limit | None:
        """The Bayes limit, if it is among the methods."""
        return next((method for method in self.methods if isinstance(method, Limit)), None)

    @cached_property
    def limit_trials(self) -> dict[int, LimitTrials]:
        """By point number."""
        numbers = [n for n in range(len(self.points)) if self.limit and not self.declines(self.limit, n)]
        return {number: LimitTrials.at(self.scenarios[number]) for number in numbers}

    @cached_property
    def check(self) -> Sweep | None:
        """A run of `gibbs` at the cursor alone, which shows whether the Bayes limit can be reached there."""
        cursor = self.points.index(self.settings)
        if GIBBS in self.solvers or cursor not in self.limit_trials or self.declines(GIBBS, cursor):
            return None
        point = {**self.settings, "noise_error_db": 0.0, "trials": chain_trials(self.settings)}
        return Sweep(point, (point,), (GIBBS,), make_trials=_Checking.at)

    def is_told_support(self, method: Method, number: int) -> bool:
        """Whether the solver is told all or part of the support. The Bayes limit does not hold for it then."""
        task = self.trials.get((method.name, number))
        return task is not None and task.hint != "none"

    def limit_oracle(self, number: int) -> Bound | None:
        """The bound that the limit's chain adds to."""
        chain = chain_for(self.scenarios[number]) if number in self.limit_trials else None
        return chain.oracle if chain else None

    @cached_property
    def bounds(self) -> dict[Place, BoundValues]:
        """The bounds to compute: those shown, and those that each solver's MSE, penalty and loss need."""
        tasks, shown = (
            {},
            [m for m in self.methods if isinstance(m, Bound) and not isinstance(m, Limit | OwnBound)],
        )
        for number, point in enumerate(self.points):
            implied = [self.own_bound(solver, number) for solver in self.solvers]
            implied += [BOUNDS[self.model.loss_bound(self.target)], *filter(None, [self.floor])] if implied else []
            implied += filter(None, [self.limit_oracle(number)])
            for bound in {bound.key: bound for bound in (*shown, *implied)}.values():
                if not self.declines(bound, number):
                    tasks[bound.key, number] = BoundValues.at(bound, point, self.scenarios[number])
        return tasks

    @cached_property
    def own_bound_values(self) -> dict[Place, OwnBoundValues]:
        return {
            (bound.name, number): OwnBoundValues(bound, point)
            for bound in self.own_bounds
            for number, point in enumerate(self.points)
        }

    @property
    def own_bound_demand(self) -> Demand:
        demands: list[Demand] = [{task: task.units} for task in self.own_bound_values.values()]
        return merged(*demands)

    @cached_property
    def demand(self) -> Demand:
        """The outline's tasks come first, since the scheduler takes them as the least that shows a curve."""
        early = {*self.outline, self.points.index(self.settings)}
        tasks: list[tuple[int, Task, int]] = [
            *((number, task, task.scenario.source.count) for (_, number), task in self.bounds.items()),
            *((number, task, self.points[number]["trials"]) for (_, number), task in self.trials.items()),
            *((-1, task, 1) for task in self.failure_chances.values()),
        ]
        chains = [(number, task, chain_trials(self.points[number])) for number, task in self.limit_trials.items()]
        ordered = (entry for part in (tasks, chains) for entry in sorted(part, key=lambda e: e[0] not in early))
        return merged(self.own_bound_demand, *({task: units} for _, task, units in ordered))
