"""Work on a visitor's data. It runs in the pool like any other, and never reaches the shared cache."""

import json
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sparsedash.diagnosis import diagnose
from sparsedash.io.arrays import read_files
from sparsedash.io.columns import with_y_apart
from sparsedash.io.contents import Contents
from sparsedash.io.size_limit import MOST_BYTES
from sparsedash.io.unused import sentences, unused
from sparsedash.io.variables import Ambiguous, problem
from sparsedash.linalg.arrays import Array, column_norms, with_unit_columns
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import MatrixSource
from sparsedash.recovery import solve
from sparsedash.study.views.job import Job, Outcome
from sparsedash.web.own.uploads import Dataset

MOST_VARIABLES = 100
_SKIPPED = "skipped.json"


@dataclass(frozen=True, eq=False)
class PrivateJob(Job):
    """A ValueError is the visitor's to read, and comes back as "fault"."""

    @property
    def private(self) -> bool:
        return True

    def call(self) -> Outcome:
        try:
            return super().call()
        except ValueError as error:
            return {"fault": str(error)}


@dataclass(frozen=True)
class Selection:
    """The variables of a file that stand for A, y and the true x."""

    dataset: Dataset
    A: str
    y: str | None
    x: str | None
    transpose: bool

    @property
    def roles(self) -> dict[str, str | None]:
        return {"A": self.A, "y": self.y, "x": self.x}

    def matrix_only(self) -> "Selection":
        """Work on A alone is then not done again for another y."""
        return replace(self, y=None, x=None)

    def load(self) -> tuple[Array, Array | None, Array | None]:
        return problem(self.dataset.load(self.roles.values()), self.roles, self.transpose)

    def notes(self) -> list[str]:
        """What goes unused, and why."""
        return [f"{note}." for note in sentences(unused(self.dataset.shapes, self.roles, self.transpose))]


def skipped_notes(dataset: Dataset) -> list[str]:
    """What the upload held and could not be read, and why."""
    try:
        return [f"{note}." for note in json.loads((dataset.folder / _SKIPPED).read_text())]
    except OSError:
        return []


def _make_room(contents: Contents) -> None:
    """A struct of many settings must not cost the file its place, so its smallest fields go."""
    fields = [name for name in contents.arrays if "." in name and name not in contents.headings]
    fields.sort(key=lambda name: contents.arrays[name].size)
    for name in fields[: max(0, len(contents.arrays) - MOST_VARIABLES)]:
        del contents.arrays[name]
        contents.skipped[name] = f"an upload may hold {MOST_VARIABLES} variables"


def unpack(folder: Path, names: list[str]) -> Outcome:
    """Readers parse untrusted bytes, so a crash in one must cost no more than a pool process."""
    whole = Contents()
    for place, found in read_files([(folder / f"upload-{place}", name) for place, name in enumerate(names)]):
        (folder / f"upload-{place}").unlink()
        if clash := whole.arrays.keys() & found.arrays.keys():
            raise ValueError(f"two of the files have a variable called {min(clash)}; rename one, or leave its file out")
        whole = Contents(whole.arrays | found.arrays, whole.headings | found.headings, whole.skipped | found.skipped)
        _make_room(whole)
        if len(whole.arrays) > MOST_VARIABLES or sum(array.nbytes for array in whole.arrays.values()) > MOST_BYTES:
            raise ValueError(
                f"an upload may hold {MOST_VARIABLES} variables and {MOST_BYTES // 2**20} MB of numbers; "
                "save only A, y and x"
            )
    try:
        whole, _ = with_y_apart(whole)
    except Ambiguous as error:
        raise ValueError(f"{error}; give only one of them that heading") from None
    (folder / _SKIPPED).write_text(json.dumps(sentences(whole.skipped)[:MOST_VARIABLES]))
    Dataset.write(folder, ", ".join(names), whole.arrays)
    return {"variables": len(whole.arrays)}


def examine(selection: Selection) -> Outcome:
    return diagnose(selection.load()[0])


def _norm(values: Array) -> float:
    """In any units."""
    return float(column_norms(values.reshape(-1, 1))[0])


def estimate(selection: Selection, solver: str, noise_var: float | None, joint: bool) -> Outcome:
    A, y, truth = selection.load()
    assert y is not None
    started = time.process_time()
    found = solve(A, y, solver, noise_var=noise_var, joint=joint)
    seconds = time.process_time() - started
    residual = y - (A @ found.x).reshape(y.shape)
    size = None if truth is None else _norm(truth)
    return vars(found) | {
        "status": np.array(found.status, str),
        "seconds": seconds,
        "residual": residual,
        "unexplained": _norm(residual) / (_norm(y) or 1),
        "truth": truth,
        "error": _norm(found.x.reshape(truth.shape) - truth) / size if truth is not None and size else None,
    }


@dataclass(frozen=True)
class UploadedMatrix(MatrixSource):
    selection: Selection

    private = True

    def make(self, number: int) -> Matrix:
        A = with_unit_columns(self.selection.load()[0])
        return Matrix(A.astype(complex) if self.is_complex else A)
