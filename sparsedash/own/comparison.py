"""Comparing a solver that stays on its owner's machine: they download the problems, and upload the estimates."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.experiments.cell import Cell, Samples
from sparsedash.experiments.sparse_cell import SparseCell
from sparsedash.method import Method
from sparsedash.model.matrices import MATRIX_SETTINGS, matrix_at
from sparsedash.model.sparse import draw_truth, noise_variance
from sparsedash.own.cells import UploadedEstimatesCell
from sparsedash.own.uploads import Dataset
from sparsedash.params import Values
from sparsedash.solvers.base import Solution, Solver
from sparsedash.views.base import Canvas, Drawing
from sparsedash.views.sweeps import Curves

SNRS = [float(snr) for snr in range(-10, 41, 5)]
_MOST_VALUES = 4_000_000
UPLOADED = Solver(key="yours", label="Yours", compute=Solution.direct, private=True, seconds=lambda _: 2e-5)


class Comparison(Curves):
    def __init__(self, settings: Values, dataset: Dataset | None) -> None:
        super().__init__({**settings, "model": "sparse", "sweep": "snr", "snr": 20.0}, SNRS)
        self.settings, self.dataset = settings, dataset
        self.shape = (settings["N"], settings["trials"], len(SNRS))
        self.tag = zlib.crc32(repr([settings[name] for name in (*MATRIX_SETTINGS, "L", "trials")]).encode())
        self.fault = None
        if dataset and "estimates" in dataset.shapes:
            self.fault = self._fault(dataset)
            if not self.fault:
                self.sweep = replace(self.sweep, extra=(UPLOADED,), make_cell=self._cell)
                self.demand = self.sweep.demand

    def _fault(self, dataset: Dataset) -> str | None:
        if np.prod(dataset.shapes.get("tag", 0)) != 1:
            return "The upload has no “tag”. Save it with the estimates, so that they can be matched to their problems."
        if dataset.load(["tag"])["tag"].item() != self.tag:
            return (
                "The uploaded estimates are for other settings than these, so they are not shown. Go back to the"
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
        return {"A": matrix.A, "Y": Y, "noise_var": np.array(noise), "snr_db": np.array(SNRS), "tag": float(self.tag)}

    def recipe(self) -> str:
        return "sparsedash sweep --own my_solvers.py:my_solver\n"

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas, running)
        drawing.remarks += [self.fault] if self.fault else []
        return drawing


@lru_cache(maxsize=32)
def comparison_exhibit(dataset: Dataset | None) -> Exhibit:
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
    )
