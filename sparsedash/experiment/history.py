"""One trial, kept step by step."""

from dataclasses import dataclass

import numpy as np

from sparsedash.experiment.metrics.error import per_snapshot
from sparsedash.experiment.task import Kernel, Samples, Task
from sparsedash.experiment.trials import Trials
from sparsedash.solvers.base import Solution
from sparsedash.solvers.gibbs import ChainSolution


@dataclass(frozen=True, eq=False)
class History(Task):
    """The same problem that a sweep solves as trial number `draw`. Of several snapshots, it keeps the first."""

    trials: Trials
    draw: int

    @property
    def label(self) -> str:
        return self.trials.label

    @property
    def kind(self) -> str:
        return f"steps of {self.trials.kind}"

    @property
    def work(self) -> float:
        return self.trials.work

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return self.trials.kernels

    def identity(self) -> object:
        return self.trials.identity(), self.draw

    def _further(self, solution: Solution) -> Samples:
        """Columns beyond the estimate and its error, with a row for each step."""
        return {}

    def run(self, block: range) -> Samples:
        truth, problem, solution = self.trials.solve(range(self.draw - 1, self.draw), keep_history=True)
        means, variances = (np.concatenate(steps) for steps in zip(*solution.history, strict=True))
        with np.errstate(all="ignore"):
            error = per_snapshot(means - truth.x)
        # Each part of a complex entry carries half of its variance.
        steps = {"mean": means.real, "deviation": np.sqrt(variances / (2 if problem.matrix.is_complex else 1))}
        steps |= {"imaginary": means.imag} if problem.matrix.is_complex else {}
        steps = {name: column[:, 0].round(8) for name, column in steps.items()} | {"error": error}
        steps |= self._further(solution)
        return {name: column[None] for name, column in steps.items()} | solution.outcome()


@dataclass(frozen=True, eq=False)
class ChainHistory(History):
    """The history of `gibbs`. Its kernel may take seconds to load or compile, so nothing waits for it."""

    comes_first = False

    def _further(self, solution: Solution) -> Samples:
        assert isinstance(solution, ChainSolution)
        probabilities, supports = (np.concatenate(steps) for steps in zip(*solution.visits, strict=True))
        return {"probability": probabilities[:, 0], "support": supports}
