"""Work on a visitor's data. It runs in the pool like any other, and never reaches the shared cache."""

import json
import math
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
from sparsedash.recovery import Estimate, solve
from sparsedash.study.learned_limit import TRUSTED
from sparsedash.study.views.job import Job, Outcome
from sparsedash.web.own.uploads import Dataset

MOST_VARIABLES = 100
_SKIPPED, _NAMES = "skipped.json", "names.json"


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

    def matrix_only(self) -> Selection:
        """Work on A alone is then not done again for another y."""
        return replace(self, y=None, x=None)

    def load(self) -> tuple[Array, Array | None, Array | None]:
        return problem(self.dataset.load(self.roles.values()), self.roles, self.transpose)

    def names(self) -> list[str] | None:
        """Of the columns of A, if its file had a header."""
        try:
            return None if self.transpose else json.loads((self.dataset.folder / _NAMES).read_text()).get(self.A)
        except OSError:
            return None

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
    (folder / _NAMES).write_text(json.dumps({table: whole.names(table) for table in whole.headings}))
    Dataset.write(folder, ", ".join(names), whole.arrays)
    return {"variables": len(whole.arrays)}


def examine(selection: Selection) -> Outcome:
    return diagnose(selection.load()[0])


def _norm(values: Array) -> float:
    """In any units."""
    return float(column_norms(values.reshape(-1, 1))[0])


def first_problem(estimate: Estimate) -> Estimate:
    """Of a batch, the page describes the first. Joint snapshots are one problem."""
    if not estimate.is_batch:
        return estimate
    arrays = {name: array[:, 0] for name, array in vars(estimate).items() if getattr(array, "ndim", 0) == 2}
    each = ("noise_var", "iterations", "status", "offset", "outliers", "groups")
    return replace(estimate, **arrays, **{name: getattr(estimate, name)[0] for name in each})


def _fit(A: Array, y: Array, found: Estimate) -> Outcome:
    """Outliers show in the residual. Neither they nor the offset count as explained or unexplained."""
    y = y - found.offset
    residual = y - (A @ found.x).reshape(y.shape)
    kept = [np.delete(values, list(found.outliers), axis=0) for values in (residual, y)]
    return {"residual": residual, "unexplained": _norm(kept[0]) / (_norm(kept[1]) or 1)}


def _errors(found: Estimate, truth: Array | None) -> Outcome:
    """Lengths are for one snapshot. A column of zeros has no variance to give, as y says nothing of its entry."""
    scale = math.sqrt(found.x.size / len(found.x))
    errors = {"size": _norm(found.x) / scale, "truth": truth}
    if found.status in TRUSTED and found.variance is not None and (finite := np.isfinite(found.variance)).any():
        errors["expected_miss"] = _norm(np.sqrt(found.variance[finite])) / scale
    if truth is not None and (size := _norm(truth)):
        miss = _norm(found.x.reshape(truth.shape) - truth)
        errors |= {"miss": miss / scale, "error": miss / size, "size": size / scale}
    return errors


def estimate(selection: Selection, solver: str, noise_var: float | None, joint: bool, nonnegative: bool) -> Outcome:
    """The Estimate's arrays are apart from its other fields, so that the cache can tell how large they are."""
    A, y, truth = selection.load()
    assert y is not None
    names, started = selection.names(), time.process_time()
    found = solve(A, y, solver, noise_var=noise_var, joint=joint, nonnegative=nonnegative, names=names)
    seconds = time.process_time() - started
    if found.is_batch:
        y, truth = y[:, 0], None if truth is None else truth[:, 0]
    arrays = {name: value for name, value in vars(found).items() if isinstance(value, np.ndarray)}
    fields = {"fields": vars(found) | dict.fromkeys(arrays), "seconds": seconds}
    return arrays | fields | _fit(A, y, first := first_problem(found)) | _errors(first, truth)


def as_estimate(found: Outcome) -> Estimate:
    return Estimate(**{name: found.get(name, value) for name, value in found["fields"].items()})


@dataclass(frozen=True)
class UploadedMatrix(MatrixSource):
    selection: Selection

    private = True

    def make(self, number: int) -> Matrix:
        A = with_unit_columns(self.selection.load()[0])
        return Matrix(A.astype(complex) if self.is_complex else A)
