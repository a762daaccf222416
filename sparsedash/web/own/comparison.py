"""Comparing a solver that stays on its owner's machine: they download the problems, and upload the estimates."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

import numpy as np

from sparsedash.experiment.cell import Cell, Samples
from sparsedash.experiment.sparse_cell import SparseCell
from sparsedash.method import Method
from sparsedash.model.matrices import matrix_at
from sparsedash.model.sparse import draw_truth, noise_variance
from sparsedash.params import Values, spell
from sparsedash.solvers.base import Solution, Solver
from sparsedash.study.catalogue.exhibit import Exhibit
from sparsedash.study.views.base import Canvas, Drawing
from sparsedash.study.views.sweeps import Curves
from sparsedash.web.own.cells import UploadedEstimatesCell
from sparsedash.web.own.tags import draws_in, draws_of, is_tag_of, tag_for
from sparsedash.web.own.uploads import Dataset

SNRS = [float(snr) for snr in range(-10, 41, 5)]
_MOST_VALUES = 4_000_000
UPLOADED = Solver(key="yours", label="Yours", compute=Solution.direct, private=True, seconds=lambda _: 2e-5)


def _listed(settings: Values) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in settings.items())


class Comparison(Curves):
    def __init__(self, settings: Values, dataset: Dataset | None) -> None:
        super().__init__({**settings, "model": "sparse", "sweep": "snr", "snr": 20.0}, SNRS)
        self.settings, self.dataset = settings, dataset
        self.shape = (settings["N"], settings["trials"], len(SNRS))
        self.fault = None
        if dataset and dataset.holds_answers:
            self.fault = self._fault(dataset)
            if not self.fault:
                self.sweep = replace(self.sweep, extra=(UPLOADED,), make_cell=self._cell)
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

    def _cell(self, method: Method, point: Values) -> Cell:
        if method is not UPLOADED:
            return SparseCell.at(method, point)
        return UploadedEstimatesCell.at(method, {**point, "dataset": self.dataset, "page": SNRS.index(point["snr"])})

    def problems(self) -> dict[str, Any]:
        """Everything a solver may know. The true x stays here."""
        if np.prod(self.shape) > _MOST_VALUES:
            raise ValueError(
                f"N × trials may be at most {_MOST_VALUES // len(SNRS):,} here; `sparsedash sweep --own` takes more"
            )
        points = self.sweep.points
        matrix, truth = matrix_at(points[0]), draw_truth(points[0], range(self.shape[1]))
        noise = [noise_variance(point) for point in points]
        Y = np.stack([truth.measure(matrix, noise_var).T for noise_var in noise], axis=2)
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
