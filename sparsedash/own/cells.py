"""Work on a visitor's data. It runs in the pool like any other, and never reaches the shared cache."""

import time
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from sparsedash.diagnosis import diagnose
from sparsedash.estimate import solve
from sparsedash.experiments.cell import Cell, Samples
from sparsedash.experiments.sparse_cell import SparseCell
from sparsedash.files.arrays import MOST_BYTES, read_arrays
from sparsedash.files.variables import problem
from sparsedash.method import Method
from sparsedash.model.matrix import Array, Matrix
from sparsedash.own.uploads import Dataset
from sparsedash.params import Values
from sparsedash.solvers.base import Problem, Solution

MOST_VARIABLES = 100


def _arrays(point: Values) -> tuple[Array, Array | None, Array | None]:
    roles = point["roles"]
    return problem(point["dataset"].load(roles.values()), roles, point["transpose"])


@dataclass(frozen=True, eq=False)
class Job(Cell):
    """A method called once with the point. A ValueError is the visitor's to read, and comes back as "fault"."""

    def run(self, trials: range) -> Samples:
        try:
            outcome = self.method.compute(self.point)
        except ValueError as error:
            outcome = {"fault": str(error)}
        return {name: np.asarray(value)[None] for name, value in outcome.items() if value is not None}

    @classmethod
    def of(cls, label: str, compute: Any, seconds: float, **point: Any) -> "Job":
        return cls(Method(key=label, label=label, compute=compute, seconds=lambda _: seconds, private=True), point)


def unpack(point: Values) -> dict[str, Any]:
    """Readers parse untrusted bytes, so a crash in one must cost no more than a pool process."""
    folder, arrays = Path(point["folder"]), dict[str, Array]()
    for place, name in enumerate(point["names"]):
        found = read_arrays(folder / f"upload-{place}", name)
        (folder / f"upload-{place}").unlink()
        if clash := arrays.keys() & found.keys():
            raise ValueError(f"two of the files have a variable called {min(clash)}")
        arrays |= found
        if len(arrays) > MOST_VARIABLES or sum(array.nbytes for array in arrays.values()) > MOST_BYTES:
            raise ValueError(f"an upload may hold {MOST_VARIABLES} variables and {MOST_BYTES // 2**20} MB of numbers")
    Dataset.write(folder, ", ".join(point["names"]), arrays)
    return {"variables": len(arrays)}


def examine(point: Values) -> dict[str, Any]:
    return diagnose(_arrays(point)[0])


def estimate(point: Values) -> dict[str, Any]:
    A, y, truth = _arrays(point)
    assert y is not None
    started = time.process_time()
    found = solve(A, y, point["solver"], noise_var=point["noise_var"], joint=point["joint"])
    seconds = time.process_time() - started
    residual = y - (A @ found.x).reshape(y.shape)
    size = None if truth is None else np.linalg.norm(truth)
    return vars(found) | {
        "status": np.array(found.status, str),
        "seconds": seconds,
        "residual": residual,
        "unexplained": np.linalg.norm(residual) / (np.linalg.norm(y) or 1),
        "truth": truth,
        "error": np.linalg.norm(found.x.reshape(truth.shape) - truth) / size if truth is not None and size else None,
    }


@lru_cache(maxsize=1)
def _unit_columns(dataset: Dataset, name: str, transpose: bool) -> Matrix:
    A = _arrays({"dataset": dataset, "roles": {"A": name, "y": None, "x": None}, "transpose": transpose})[0]
    norms = np.linalg.norm(A, axis=0)
    return Matrix(np.ascontiguousarray(A / np.where(norms > 0, norms, 1)))


@dataclass(frozen=True, eq=False)
class OwnMatrixCell(SparseCell):
    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        return (*SparseCell.depends_on(method), "own_matrix")

    @cached_property
    def private(self) -> bool:
        return True

    def matrix(self) -> Matrix:
        return _unit_columns(*self.point["own_matrix"])


@dataclass(frozen=True, eq=False)
class UploadedEstimatesCell(SparseCell):
    """Scores estimates that a visitor computed elsewhere, for the same draws."""

    @staticmethod
    def depends_on(method: Method) -> tuple[str, ...]:
        return (*SparseCell.depends_on(method), "dataset", "page")

    def answer(self, problem: Problem, trials: range) -> Solution:
        estimates = self.point["dataset"].load(["estimates"])["estimates"]
        # A block may reach past the last trial that was asked for; those rows are never shown.
        columns = np.minimum(trials, estimates.shape[1] - 1)
        return Solution.direct(np.ascontiguousarray(estimates[:, columns, self.point["page"]].T + 0.0))
