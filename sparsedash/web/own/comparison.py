"""Comparing a solver that stays on its owner's machine: they download the problems, and upload the estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

import numpy as np

from sparsedash.experiment.metrics.base import Metric
from sparsedash.experiment.task import Samples
from sparsedash.experiment.trials import Trials
from sparsedash.model.problem import Problem
from sparsedash.params import Values, spell
from sparsedash.solvers.base import Solution, Solver
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.base import Canvas, Drawing
from sparsedash.study.views.sweeps import Curves
from sparsedash.web.own.tags import draws_in, draws_of, is_tag_of, tag_for
from sparsedash.web.own.uploads import Dataset

SNRS = [float(snr) for snr in range(-10, 41, 5)]
_FIXED = {"model": "sparse", "sweep": "snr", "snr": 20.0, "across": None} | {
    "amplitudes": "gaussian",
    "T": 1,
    "matrices": 1,
    "noise_error_db": 0.0,
}
"""A problems file holds one kind of experiment, and its tag records no other."""
_MOST_VALUES = 4_000_000
UPLOADED = Solver(
    key="yours", label="Yours", compute=Solution.direct, stand_in="omp", work=lambda scenario: scenario.N * scenario.M
)


@dataclass(frozen=True, eq=False)
class UploadedAnswers(Trials):
    """Scores estimates that a visitor computed elsewhere, for the same draws. `options` says where they are."""

    @cached_property
    def private(self) -> bool:
        return True

    def answer(self, problem: Problem, trials: range) -> Solution:
        estimates = self.options["dataset"].load(["estimates"])["estimates"]
        # A block may reach past the last trial that was asked for; those rows are never shown.
        columns = np.minimum(trials, estimates.shape[1] - 1)
        return Solution.direct(np.ascontiguousarray(estimates[:, columns, self.options["page"]].T + 0.0)[:, None])

    def run(self, block: range) -> Samples:
        """They were timed elsewhere, if at all."""
        return {name: column for name, column in super().run(block).items() if name != "seconds"}


def _listed(settings: Values) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in settings.items())


class Comparison(Curves):
    def __init__(self, settings: Values, dataset: Dataset | None) -> None:
        super().__init__({**settings, **_FIXED}, SNRS)
        self.settings, self.dataset = settings, dataset
        self.shape = (settings["N"], settings["trials"], len(SNRS))
        self.fault = None
        if dataset and dataset.holds_answers:
            self.fault = self._fault(dataset)
            if not self.fault:
                self.sweep = replace(self.sweep, chosen=(UPLOADED, *self.sweep.methods), make_trials=self._trials)
                self.demand = self.sweep.demand

    def _fault(self, dataset: Dataset) -> str | None:
        if "tag" not in dataset.shapes:
            return "The upload has no “tag”. Save it with the estimates, so that they can be matched to their problems."
        if not is_tag_of(dataset, self.settings):
            if needed := {name: value for name, value in draws_of(dataset).items() if value != self.settings[name]}:
                return f"Your answers are for other settings, so they are not shown. They need {_listed(needed)}."
            return (
                "Your answers are for other settings than these, and their “tag” does not say which. Go back to the"
                " settings of your download, or download these problems and solve them."
            )
        if dataset.shapes["estimates"] != self.shape:
            return f"“estimates” has shape {dataset.shapes['estimates']}. Save it as N × trials × SNRs, {self.shape}."
        return None

    def _trials(self, solver: Solver, point: Values, metrics: tuple[Metric, ...]) -> Trials:
        if solver is not UPLOADED:
            return Trials.at(solver, point, metrics)
        where = {"dataset": self.dataset, "page": SNRS.index(point["snr"])}
        return replace(UploadedAnswers.at(solver, point, metrics), options=where)

    def problems(self) -> dict[str, Any]:
        """Everything a solver may know. The true x stays here."""
        if np.prod(self.shape) > _MOST_VALUES:
            raise ValueError(
                f"N × trials may be at most {_MOST_VALUES // len(SNRS):,} here; `sparsedash sweep --own` takes more"
            )
        scenarios = self.sweep.scenarios
        matrix, noise = scenarios[0].matrix, [scenario.noise.variance for scenario in scenarios]
        Y = np.stack([scenario.draw(range(self.shape[1])).Y[:, 0].T for scenario in scenarios], axis=2)
        about = {"settings": _listed(draws_in(self.settings)), "tag": tag_for(self.settings)}
        return {"A": matrix.A, "Y": Y, "noise_var": np.array(noise), "snr_db": np.array(SNRS), **about}

    def recipe(self) -> str:
        return "sparsedash sweep --own my_solvers.py:my_solver\n"

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas, running)
        drawing.remarks += [self.fault] if self.fault else []
        return drawing


@lru_cache(maxsize=32)
def comparison_exhibit(dataset: Dataset | None) -> Exhibit:
    draws = {name: spell(value) for name, value in draws_of(dataset).items()}
    return Exhibit(
        "compare",
        "Your solver",
        "On the same draws as ours",
        Comparison,
        "This server never runs your code. Download the problems, and solve each Y[:, trial, k] with A and"
        " noise_var[k]. Save the answers as “estimates” (N × trials × 11) along with “tag”, and drop that file here.",
        options={"dataset": dataset},
        assumed={"trials": 50, "support": "none", "methods": ("gamp", "sbl", "genie")},
        controls=("N", "M", "L", "trials", "seed", "matrix", "field"),
        shortcuts={"Use the settings of my answers": urlencode(draws)} if draws else {},
    )
