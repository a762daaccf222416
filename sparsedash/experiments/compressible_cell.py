"""Cells of the compressible model."""

from dataclasses import dataclass

import numpy as np

from sparsedash.experiments.cell import Cell, Samples
from sparsedash.experiments.compressible import POINT_SETTINGS, bound_value, run_trials
from sparsedash.method import Method


@dataclass(frozen=True, eq=False)
class CompressibleCell(Cell):
    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        return tuple(POINT_SETTINGS)

    def run(self, trials: range) -> Samples:
        if self.is_single:
            return {"value": np.array([bound_value(self.method, self.point)])}
        return run_trials(self.method, self.point, trials)
