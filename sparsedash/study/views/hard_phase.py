"""The lesson on the hard phase: GAMP beside what state evolution and the replica limit predict."""

import math
from collections.abc import Mapping

from sparsedash.charts.curves import shows_bounds
from sparsedash.charts.readings import Reading, in_db
from sparsedash.charts.text import position
from sparsedash.experiment.results import Results
from sparsedash.experiment.settings import scaled
from sparsedash.experiment.task import Samples
from sparsedash.params import Values
from sparsedash.study.views.base import Canvas, Drawing
from sparsedash.study.views.sweeps import LessonCurves

_SUCCESS_DB = -10
"""Against ‖x‖², as in the phase diagram."""


def region_of(reached_db: float, possible_db: float, L: int) -> str:
    success = 10 * math.log10(L) + _SUCCESS_DB
    return "easy" if reached_db <= success else "hard" if possible_db <= success else "impossible"


class HardPhase(LessonCurves):
    methods = ("gamp", "state-evolution", "replica")

    def __init__(self, settings: Values) -> None:
        super().__init__(settings, sorted({scaled(settings["M"], percent, 100) for percent in range(20, 101, 8)}))

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing, results = super().draw(samples, canvas, running), Results(self.sweep, samples)
        rows = [results.series.get(key, {}).get(results.cursor, {}) for key in self.methods]
        if drawing.finding and shows_bounds(self.sweep) and all(row.get("mse_db") is not None for row in rows):
            measured, reached, possible = map(Reading.of, rows)
            region = region_of(reached.value, possible.value, self.settings["L"])
            drawing.finding = (
                f"At {position(self.settings, 'L')}, recovery is {region} for large N:"
                f" the best estimator gets {in_db(possible)} and message passing {in_db(reached)}."
                f" At N = {self.settings['N']}, GAMP gets {in_db(measured)}."
            )
        return drawing
