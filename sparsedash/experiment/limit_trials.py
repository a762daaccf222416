"""The chains behind the Bayes limit in one scenario, on the same draws as the solvers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sparsedash.bounds.bayes_limit import BAYES_LIMIT, excess, sweeps_for, walk_from_truth
from sparsedash.experiment.bound_values import without_noise_error
from sparsedash.experiment.kernels import of_chain
from sparsedash.experiment.task import Kernel, Samples, Task, on_each_matrix
from sparsedash.model.scenario import Scenario


@dataclass(frozen=True, eq=False)
class LimitTrials(Task):
    scenario: Scenario

    is_trials, comes_first, follows_curves = True, False, True

    @classmethod
    def at(cls, scenario: Scenario) -> Self:
        return cls(without_noise_error(scenario))

    @property
    def label(self) -> str:
        return BAYES_LIMIT.label

    @property
    def kind(self) -> str:
        return BAYES_LIMIT.key

    @property
    def private(self) -> bool:
        return self.scenario.source.private

    @property
    def work(self) -> float:
        return BAYES_LIMIT.work(self.scenario)

    @property
    def lanes(self) -> int:
        return self.scenario.source.count

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return (of_chain(self.scenario.is_complex, self.scenario.prior.key),)

    def identity(self) -> object:
        return self.scenario

    def _on_one_matrix(self, trials: range) -> Samples:
        sweeps = sweeps_for(self.scenario)
        walk = walk_from_truth(self.scenario.on_matrix(trials.start % self.lanes), trials, sweeps)
        return {
            "excess": excess(self.scenario, walk),
            "shortfall": walk.shortfall,
            "sweeps": np.full(len(trials), sweeps),
        }

    def run(self, block: range) -> Samples:
        return on_each_matrix(self._on_one_matrix, block, self.lanes)
