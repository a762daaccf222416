"""The exhibit of an uploaded file, or of the sample that stands in for one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from sparsedash import params
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.task import Samples
from sparsedash.io.variables import Ambiguous, assign
from sparsedash.linalg.arrays import Array
from sparsedash.model.scenario import Scenario
from sparsedash.params import Choice, Choices, Number, Parameter, Values, switch
from sparsedash.recovery import DEFAULT_SOLVER
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.base import Canvas, Drawing, Panel, View
from sparsedash.study.views.phase import solver_choice
from sparsedash.web.own.estimates import Estimates
from sparsedash.web.own.jobs import Selection, skipped_notes
from sparsedash.web.own.matrix import OwnMatrixSweep, experiment_parameters
from sparsedash.web.own.uploads import Dataset, Variable

LONGEST_SIDE = 5000
MOST_ESTIMATED = 500_000
_ROLES = {"A": "Matrix A", "y": "Measurements y", "x": "True x"}


def sample_arrays() -> dict[str, Array]:
    scenario = Scenario.at(resolve({"N": 120, "M": 50, "L": 6, "snr": 25, "field": "real", "seed": 3}))
    truth = scenario.draw(range(1))
    return {"A": scenario.matrix.A, "y": truth.Y[0, 0], "x": truth.x[0, 0]}


class _Sample(Dataset):
    """Made afresh wherever it is needed, so it works on a server that cannot store files."""

    is_easy = True

    def load(self, names: Iterable[str | None]) -> dict[str, Array]:
        return sample_arrays()


SAMPLE = _Sample(Path(), "A few spikes", tuple(Variable.of(name, array) for name, array in sample_arrays().items()))


def _numbered(dataset: Dataset) -> dict[str, str]:
    """Variables go by number, so that not even their names are in a link."""
    return {str(number): name for number, name in enumerate(dataset.shapes, 1)}


def _spaced(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))


class _WithNotes(View):
    """Says what of the file goes unused."""

    notes: tuple[str, ...] = ()

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas, running)
        drawing.remarks = [*self.notes, *drawing.remarks]
        return drawing


class _Estimates(_WithNotes, Estimates):
    pass


class _Sweep(_WithNotes, OwnMatrixSweep):
    pass


class Unsolvable(View):
    """The file cannot be solved as its variables stand."""

    tables = ("variables",)

    def __init__(self, settings: Values, dataset: Dataset, message: str) -> None:
        super().__init__(settings)
        self.rows: list[Row] = [{"Variable": name, "Shape": _spaced(shape)} for name, shape in dataset.shapes.items()]
        self.message, self.notes = message, skipped_notes(dataset)

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        return Drawing({"variables": Panel("What the file holds", None, self.rows)}, self.message, remarks=self.notes)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileExhibit(Exhibit):
    dataset: Dataset

    def parameters(self) -> dict[str, Parameter]:
        shapes, names = self.dataset.shapes, _numbered(self.dataset)
        numbered = {number: f"{name} ({_spaced(shapes[name])})" for number, name in names.items()}
        numbers = {name: number for number, name in names.items()}
        try:
            guess = {role: "none" if name is None else numbers[name] for role, name in assign(shapes, {}).items()}
        except ValueError:
            guess = dict.fromkeys(_ROLES, "auto")
        large = max(math.prod(shape) for shape in shapes.values()) > 300_000
        usual = tuple(dict.fromkeys([DEFAULT_SOLVER, *([] if large else ["sbl", "omp"])]))
        side = min(max((min(shape) for shape in shapes.values() if len(shape) == 2), default=2), LONGEST_SIDE)
        listed = (
            *(
                Choice(
                    role,
                    label,
                    guess[role],
                    "",
                    {"auto": "Find it", **({} if role == "A" else {"none": "None"}), **numbered},
                )
                for role, label in _ROLES.items()
            ),
            switch("transpose", "Transpose A", "For a file that has A the other way round."),
            Choices(
                "solvers", "Solvers", usual, "", dict.fromkeys([DEFAULT_SOLVER], "") | dict(solver_choice().options)
            ),
            Number("noise_var", "Noise variance", None, "Left empty, it is learned.", (0, 1e300)),
            switch("nonnegative", "x is not negative", "For amounts, counts and intensities."),
            switch("joint", "One support for all of y", "Takes the columns of y as snapshots."),
            params.SNR,
            Number("nonzeros", "Nonzeros L", max(1, side // 10), params.L.help, (1, max(side, 2)), whole=True),
            replace(params.TRIALS, default=10 if large else 50),
            *experiment_parameters(),
        )
        return {parameter.name: parameter for parameter in listed}

    def _selection(self, settings: Values) -> Selection:
        names = {"none": None, **_numbered(self.dataset)}
        chosen = {role: names[settings[role]] for role in _ROLES if settings[role] != "auto"}
        roles = assign(self.dataset.shapes, chosen)
        for variable in self.dataset.variables:
            if variable.not_finite_at and variable.name in roles.values():
                raise ValueError(
                    f"{variable.name} has NaN or infinity at index {variable.not_finite_at}, counting from 0;"
                    " put a number there and upload it again"
                )
        return Selection(self.dataset, str(roles["A"]), roles["y"], roles["x"], settings["transpose"] == "yes")

    def _sizes(self, selection: Selection) -> tuple[Values, int]:
        """N, M and the field; and how many problems y holds."""
        shapes = self.dataset.shapes
        if len(shape := shapes[selection.A]) != 2:
            raise ValueError(f"{selection.A} cannot be A: it is not a matrix; choose another variable")
        M, N = shape[::-1] if selection.transpose else shape
        problems = max(1, math.prod(shapes[selection.y]) // M) if selection.y else 1
        if max(M, N) > LONGEST_SIDE or N < 2 or N * problems > MOST_ESTIMATED:
            raise ValueError(
                f"This page takes 2 to {LONGEST_SIDE:,} unknowns, as many measurements, and {MOST_ESTIMATED:,} "
                "estimated values in all; `sparsedash solve` takes more"
            )
        is_complex = any(each.is_complex for each in self.dataset.variables if each.name in (selection.A, selection.y))
        return {"N": N, "M": M, "field": "complex" if is_complex else "real"}, problems

    def open(self, settings: Values) -> View:
        try:
            selection = self._selection(settings)
            sizes, problems = self._sizes(selection)
        except Ambiguous as error:
            return Unsolvable(settings, self.dataset, f"{error}; choose one under “{_ROLES[error.role]}”.")
        except ValueError as error:
            return Unsolvable(settings, self.dataset, f"{str(error).removesuffix('.')}.")
        view = _Estimates(settings, selection, sizes, problems) if selection.y else _Sweep(settings, selection, sizes)
        view.notes = (*selection.notes(), *skipped_notes(self.dataset))
        return view


@lru_cache(maxsize=32)
def file_exhibit(dataset: Dataset) -> FileExhibit:
    is_sample = dataset is SAMPLE
    caption = (
        "A made-up problem: six spikes, 50 noisy measurements, and no hint of either to the solvers."
        if is_sample
        else "Check that the variables below are the right ones. With a y, x is estimated; without, A is tried on"
        " simulated problems."
    )
    key, label = ("sample", "Example") if is_sample else ("upload", "Your file")
    return FileExhibit(key, label, dataset.title, Estimates, caption, controls=(*_ROLES, "transpose"), dataset=dataset)
