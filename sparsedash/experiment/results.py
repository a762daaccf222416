"""The numbers of a sweep, from whatever trials are in so far."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sparsedash.bounds import BOUNDS
from sparsedash.bounds.base import Bound
from sparsedash.experiment.cell import Samples
from sparsedash.experiment.metrics import average, decibels, gain
from sparsedash.experiment.sweep import Sweep
from sparsedash.method import Method
from sparsedash.solvers.base import Solver

Row = dict[str, Any]
COLLAPSED_SHARE = 0.1
"""An estimate of a variance that is under this share of the truth has collapsed."""


def has_collapsed(row: Row) -> bool:
    """Whether the estimate collapsed in most trials."""
    return bool(2 * row.get("collapsed", 0) > row.get("trials", 0))


def _collapses(samples: Samples) -> Row:
    """A failed run is scored as zero too, but it is counted as failed."""
    if "share" not in samples:
        return {}
    return {"collapsed": int(((samples["share"] < COLLAPSED_SHARE) & (samples["failed"] == 0)).sum())}


@dataclass(frozen=True, eq=False)
class Results:
    sweep: Sweep
    samples: Mapping[str, Samples]
    """By cell key; a cell that has not reported yet is absent."""

    @cached_property
    def cursor(self) -> int:
        return self.sweep.points.index(self.sweep.settings)

    @cached_property
    def series(self) -> dict[str, dict[int, Row]]:
        """For each method, its rows by point number, as far as they are known."""
        numbers = range(len(self.sweep.points))
        return {
            method.key: {number: row for number in numbers if (row := self._row(method, number))}
            for method in self.sweep.methods
        }

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.series.values() for row in rows.values()]

    def samples_of(self, key: str, number: int) -> Samples | None:
        cell = self.sweep.cells.get((key, number))
        return self.samples.get(cell.key) if cell else None

    def bound_db(self, key: str, number: int) -> float | None:
        """None where the bound is not in yet, does not apply, or is infinite."""
        samples = self.samples_of(key, number)
        if samples is None or not 0 < samples["value"][0] < math.inf:
            return None
        return decibels(samples["value"][0], self.sweep.points[number])

    def own_bound(self, solver: Solver, number: int) -> Bound:
        return BOUNDS[self.sweep.model.own_bound(solver, self.sweep.points[number])]

    def floor_db(self, number: int) -> float | None:
        floor = self.sweep.model.floor(self.sweep.points[number])
        return self.bound_db(floor[0], number) if floor else None

    def seconds(self, key: str, number: int) -> float | None:
        """Measured CPU time per solve. It is kept out of the rows, which are repeatable."""
        samples = self.samples_of(key, number)
        return float(samples["seconds"].mean()) if samples else None

    def _row(self, method: Method, number: int) -> Row | None:
        point, model = self.sweep.points[number], self.sweep.model
        row = {"method": method.key, **{name: point[name] for name in model.in_rows}, "snr_db": point["snr"]}
        if reason := method.declines(point):
            return row | {"mse_db": None, "note": reason}
        samples = self.samples_of(method.key, number)
        if samples is None:
            return None
        if not isinstance(method, Solver):
            value = self.bound_db(method.key, number)
            return row | {"mse_db": value} | ({"note": "not identifiable"} if value is None else {})
        genie = self.samples_of(model.baseline, number) if model.baseline else None
        if model.baseline and genie is None:
            return None

        mse = average(samples, float(genie["value"][0]) if genie else None)
        mse_db = decibels(mse.mean, point)
        low, high = (decibels(end, point) for end in mse.interval) if mse.interval else (None, None)
        own, bcrb = (self.bound_db(key, number) for key in (model.own_bound(method, point), model.loss_bound(point)))
        return row | {
            "mse_db": mse_db,
            "ci_low_db": low,
            "ci_high_db": high,
            "trials": len(samples["error"]),
            "failed": int(samples["failed"].sum()),
            "unsettled": int(samples["unsettled"].sum()),
            **_collapses(samples),
            "penalty_db": None if own is None else mse_db - own,
            "loss_db": None if bcrb is None else mse_db - bcrb,
            "gain": gain(method, point),
        }
