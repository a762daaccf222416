"""The numbers of a sweep, from whatever trials are in so far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sparsedash.bounds.base import Bound
from sparsedash.bounds.bayes_limit import Limit
from sparsedash.experiment import bands
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.metrics.cost import gain
from sparsedash.experiment.metrics.error import MSE
from sparsedash.experiment.models import decibels
from sparsedash.experiment.own_bound import OwnBound
from sparsedash.experiment.own_problem import TROUBLES
from sparsedash.experiment.own_trials import OwnTrials
from sparsedash.experiment.settings import parameters
from sparsedash.experiment.statistics import Interval
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples, Task, count
from sparsedash.experiment.trials import Trials
from sparsedash.method import Method
from sparsedash.params import Values, spell
from sparsedash.solvers.base import Solver

Row = dict[str, Any]
COLLAPSED_SHARE = 0.1
"""An estimate of a variance that is under this share of the truth has collapsed."""
_SAID_IF_UNUSUAL = ("amplitudes", "T", "matrices", "noise_error_db")


def has_collapsed(row: Row) -> bool:
    """Whether the estimate collapsed in most trials."""
    return bool(2 * row.get("collapsed", 0) > row.get("trials", 0))


def details(sweep: Sweep, rows: Sequence[Row]) -> set[str]:
    """The columns that a table for reading leaves out: metrics that are not charted, and warnings that no row has."""
    shown = {name for metric in (MSE, sweep.metric, sweep.metric.against or MSE) for name in metric.columns}
    hidden = {name for metric in METRICS.values() for name in metric.columns} - shown | {"told"}
    return hidden | {name for name in ("rare_failures", "poor_fit") if not any(row.get(name) for row in rows)}


def _collapses(samples: Samples) -> Row:
    """A failed run is scored as zero too, but it is counted as failed."""
    if "share" not in samples:
        return {}
    return {"collapsed": int(((samples["share"] < COLLAPSED_SHARE) & (samples["failed"] == 0)).sum())}


def _told_noise(error_db: float) -> str:
    return f"noise_var {'+' if error_db > 0 else '-'} {spell(abs(error_db))} dB" if error_db else "noise_var"


def _runs(samples: Samples) -> Row:
    return {"trials": count(samples), **{name: int(samples[name].sum()) for name in TROUBLES if name in samples}}


def _told(task: Trials) -> str:
    noise, said = task.scenario.noise, {"exact": "support", "partial": "partial support", "none": ""}
    told = [said[task.hint] if name == "support" else name for name in task.solver.told_in(task.scenario)]
    return ", ".join(filter(None, [_told_noise(noise.error_db) if noise.known else "", *told]))


def _columns(metric: Metric, interval: Interval | None, point: Values) -> Row:
    values = interval or (None, None, None)
    if metric.unit == "error":
        values = tuple(None if value is None else decibels(value, point) for value in values)  # type: ignore[assignment]
    return dict(zip(metric.columns, values, strict=True))


@dataclass(frozen=True, eq=False)
class Results:
    sweep: Sweep
    samples: Mapping[str, Samples]
    """By task key; a task that has not reported yet is absent."""

    @cached_property
    def cursor(self) -> int:
        return self.sweep.points.index(self.sweep.settings)

    @cached_property
    def series(self) -> dict[str, dict[int, Row]]:
        """For each method's name, its rows by point number, as far as they are known."""
        numbers = range(len(self.sweep.points))
        return {
            method.name: {number: row for number in numbers if (row := self._row(method, number))}
            for method in self.sweep.methods
        }

    @cached_property
    def check(self) -> Results | None:
        return Results(self.sweep.check, self.samples) if self.sweep.check else None

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.series.values() for row in rows.values()]

    def trial_rows(self) -> list[Row]:
        """One for each solver, point and trial, with errors as they are: linear, and in total."""
        rows, scores = [], {metric.sample: metric for metric in self.sweep.metrics}
        for (name, number), task in self.sweep.trials.items():
            if (samples := self._trials(task, number)) is None:
                continue
            columns = {m.key if m.supplied_by_user else sample: samples.get(sample) for sample, m in scores.items()}
            columns |= {name: samples.get(name) for name in ("energy", "iterations")}
            columns |= {name: samples[name].astype(bool) for name in TROUBLES if name in samples}
            listed = {name: column.tolist() for name, column in columns.items() if column is not None}
            start = {"method": name, **self._where[number]}
            for trial, values in enumerate(zip(*listed.values(), strict=True)):
                which = {"trial": trial + 1} | ({} if self.sweep.problem else {"matrix_number": trial % task.lanes + 1})
                rows.append(start | which | dict(zip(listed, values, strict=True)))
        return rows

    def _of(self, task: Task | None) -> Samples | None:
        return self.samples.get(task.key) if task else None

    def _trials(self, task: Task | None, number: int) -> Samples | None:
        """Points that differ only in their number of trials share a task, so each takes its own share."""
        samples, most = self._of(task), self.sweep.points[number]["trials"]
        return samples and {key: values[:most] for key, values in samples.items()}

    def _bound_values(self, key: str, number: int) -> Samples | None:
        """None until the bound has been computed for every matrix."""
        values = self._of(self.sweep.bounds.get((key, number)))
        return values if values and count(values) == self.sweep.scenarios[number].source.count else None

    def bound_db(self, key: str, number: int) -> float | None:
        """None if the bound is not computed yet, does not apply, or is zero or infinite."""
        if self.sweep.limit and key == self.sweep.limit.key:
            level: float | None = (self._limit(number) or {}).get("mse_db")
            return None if level == -math.inf else level
        values = self._bound_values(key, number)
        if values is None or not 0 < (value := float(values["value"].sum()) / count(values)) < math.inf:
            return None
        return decibels(value, self.sweep.points[number])

    def floor_db(self, number: int, solver: Solver | None = None) -> float | None:
        """The highest lower bound on the MSE. The Bayes limit is left out if `solver` is told the support."""
        told = solver and self.sweep.is_told_support(solver, number)
        floors = filter(None, [self.sweep.floor, None if told else self.sweep.limit])
        return max((level for each in floors if (level := self.bound_db(each.key, number)) is not None), default=None)

    def seconds(self, name: str, number: int) -> float | None:
        """Measured CPU time per solve."""
        seconds: float | None = self.series[name].get(number, {}).get("seconds")
        return seconds

    def _parts(self, method: Method, number: int) -> tuple[Samples, Samples | None] | None:
        """The trials of a solver or the limit, and the oracle bound that they add to. None until both exist."""
        sweep = self.sweep
        task: Task | None
        oracle: Bound | None
        if isinstance(method, Limit):
            task, oracle = sweep.limit_trials.get(number), sweep.limit_oracle(number)
        else:
            task = sweep.trials.get((method.name, number))
            oracle = sweep.floor if sweep.scenarios[number].prior.has_oracle_estimate else None
        samples, known = self._trials(task, number), self._bound_values(oracle.key, number) if oracle else None
        return None if samples is None or (oracle and not known) else (samples, known)

    def _failure_chance(self, method: Method, number: int) -> float | None:
        """None until it has been computed."""
        if not (task := self.sweep.failure_chances.get((method.name, number))):
            return 0.0
        return None if (found := self._of(task)) is None else float(found["value"][0])

    def band(self, solver: Solver, number: int) -> bands.Band | None:
        if not (parts := self._parts(solver, number)):
            return None
        return bands.of_solver(parts[0], self.sweep.scenarios[number], parts[1], self._failure_chance(solver, number))

    def errors(self, method: Method, number: int) -> bands.Errors:
        """The error in each trial of a solver or the limit. Call it only once its band is known."""
        parts, chance = self._parts(method, number), self._failure_chance(method, number)
        assert parts and chance is not None
        samples, oracle = parts
        own = samples["excess" if oracle or isinstance(method, Limit) else "error"]
        return bands.Errors(own + np.resize(oracle["value"], len(own)) if oracle else own, chance)

    @cached_property
    def _where(self) -> list[Row]:
        """For each point, the settings that identify its rows."""
        sweep, known = self.sweep, parameters()
        unusual = [name for name in _SAID_IF_UNUSUAL if sweep.settings[name] != known[name].default]
        usual = sweep.problem.parameters if sweep.problem else (*sweep.model.in_rows, "snr")
        names = [*usual, *unusual, sweep.axis, *filter(None, [sweep.settings["across"]])]
        names.sort(key=lambda name: name == "snr")
        return [{"snr_db" if name == "snr" else name: point[name] for name in names} for point in sweep.points]

    def _row(self, method: Method, number: int) -> Row | None:
        if reason := self.sweep.declines(method, number):
            numbers: Row | None = {(self.sweep.metric if self.sweep.problem else MSE).columns[0]: None, "note": reason}
        else:
            numbers = self._solver(method, number) if isinstance(method, Solver) else self.bound_row(method, number)
        if numbers and numbers.get("mse_db") == -math.inf:
            numbers["note"] = "the error is zero" + (
                " in every trial" if "trials" in numbers else ", to double precision"
            )
        return numbers and {"method": method.name, **self._where[number], **numbers}

    def bound_row(self, bound: Method, number: int) -> Row | None:
        """The numbers of any bound that the sweep computes, drawn or not."""
        if isinstance(bound, Limit):
            return self._limit(number)
        if isinstance(bound, OwnBound):
            return self._own_bound(bound, number)
        if (values := self._bound_values(bound.key, number)) is None:
            return None
        if not (interval := bands.of_bound(values)).value < math.inf:
            return {"mse_db": None, "note": "not identifiable"}
        columns = _columns(MSE, interval, self.sweep.points[number])
        return {name: value for name, value in columns.items() if value is not None}

    def _own_bound(self, bound: OwnBound, number: int) -> Row | None:
        task = self.sweep.own_bound_values[bound.name, number]
        if (samples := self._of(task)) is None or count(samples) < task.units:
            return None
        if (interval := task.pooled(samples)) is None:
            return {bound.metric.columns[0]: None, "note": "it has no finite value"}
        columns = _columns(bound.metric, interval, task.point)
        return {name: value for name, value in columns.items() if value is not None}

    def _on_own_problem(self, task: OwnTrials, number: int) -> Row | None:
        if (samples := self._trials(task, number)) is None:
            return None
        row: Row = {}
        for metric in self.sweep.metrics:
            row |= _columns(metric, metric.pool(samples[metric.sample], 1), task.point)
        return row | _runs(samples) | {"told": ", ".join([_told_noise(task.point["noise_error_db"]), *task.told])}

    def _limit(self, number: int) -> Row | None:
        if not self.sweep.limit or not (parts := self._parts(self.sweep.limit, number)):
            return None
        samples, known = parts
        interval = bands.as_seen(samples["excess"], self.sweep.scenarios[number], known)
        gained = float(samples["shortfall"].mean()) / interval.value if interval.value else 0
        chain = {"sweeps": int(samples["sweeps"][0]), "still_rising_db": 10 * math.log10(1 + gained)}
        return _columns(MSE, interval, self.sweep.points[number]) | {"trials": count(samples)} | chain

    def _solver(self, solver: Solver, number: int) -> Row | None:
        sweep, point, task = self.sweep, self.sweep.points[number], self.sweep.trials[solver.name, number]
        if isinstance(task, OwnTrials):
            return self._on_own_problem(task, number)
        if (band := self.band(solver, number)) is None:
            return None
        samples, row = self._trials(task, number) or {}, _columns(MSE, band.interval, point)
        keys = sweep.own_bound(solver, number).key, sweep.model.loss_bound(sweep.target)
        own, bcrb = (self.bound_db(key, number) for key in keys)
        row |= {
            **_runs(samples),
            **_collapses(samples),
            "penalty_db": None if own is None else row["mse_db"] - own,
            "loss_db": None if bcrb is None else row["mse_db"] - bcrb,
            "gain": gain(solver, point),
        }
        for metric in sweep.metrics:
            if metric is not MSE:
                values = samples.get(metric.sample)
                row |= _columns(metric, None if values is None else metric.pool(values, task.lanes), point)
        return row | {"rare_failures": band.allows_for_failures, "told": _told(task)}
