"""The value of one bound in one scenario, on each of its matrices."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sparsedash.bounds.base import Bound, as_sampled
from sparsedash.experiment.task import Samples, Task
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values


def without_noise_error(scenario: Scenario) -> Scenario:
    """No bound depends on what solvers are told of the noise, so one cached value serves every `noise_error_db`."""
    return replace(scenario, noise=replace(scenario.noise, error_db=0))


@dataclass(frozen=True, eq=False)
class BoundValues(Task):
    bound: Bound
    scenario: Scenario
    options: Values

    @classmethod
    def at(cls, bound: Bound, settings: Values, scenario: Scenario | None = None) -> Self:
        # The seed draws x and the noise, which these bounds average over. The matrix source has its own copy.
        scenario = replace(without_noise_error(scenario or Scenario.at(settings)), seed=0)
        return cls(bound, scenario, bound.options_at(settings))

    @property
    def label(self) -> str:
        return self.bound.label

    @property
    def kind(self) -> str:
        return self.bound.key

    @property
    def private(self) -> bool:
        return self.scenario.source.private

    @property
    def work(self) -> float:
        return self.bound.work(self.scenario)

    def identity(self) -> object:
        return self.scenario, self.options

    def run(self, block: range) -> Samples:
        values = [self.bound.compute(self.scenario.on_matrix(number), **self.options) for number in block]
        pairs = np.array([as_sampled(value) for value in values], float)
        return {"value": pairs[:, 0], "standard_error": pairs[:, 1]}
