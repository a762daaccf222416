"""One trial, kept step by step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sparsedash.experiment.cell import Samples
from sparsedash.experiment.sparse_cell import SparseCell
from sparsedash.linalg.arrays import energy


@dataclass(frozen=True, eq=False)
class HistoryCell(SparseCell):
    """The trial numbered `point["draw"]`: the same problem that a sweep solves as that trial."""

    @cached_property
    def is_single(self) -> bool:
        return True

    def run(self, trials: range) -> Samples:
        draw = self.point["draw"]
        truth, problem, solution = self.solve(range(draw - 1, draw), keep_history=True)
        means, variances = (np.concatenate(steps) for steps in zip(*solution.history, strict=True))
        # Each part of a complex entry carries half of its variance.
        spread = np.sqrt(variances / (2 if problem.matrix.is_complex else 1))
        with np.errstate(all="ignore"):
            error = energy(means - truth.x)[:, 0]
        steps = {"mean": means.real, "deviation": spread}
        steps |= {"imaginary": means.imag} if problem.matrix.is_complex else {}
        steps = {name: column.round(8) for name, column in steps.items()} | {"error": error}
        return {name: column[None] for name, column in steps.items()} | solution.outcome()
