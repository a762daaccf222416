"""What can be said of a file's matrix alone: its properties, and a sweep of simulated problems on it."""

from collections.abc import Mapping

from sparsedash.experiment.plan import on_own_matrix
from sparsedash.experiment.task import Samples, merged
from sparsedash.params import Values
from sparsedash.study.views.base import Canvas, Drawing, Panel
from sparsedash.study.views.sweeps import CurvesWithCursor
from sparsedash.web.own.jobs import PrivateJob, Selection, UploadedMatrix, examine


class MatrixCheck:
    def __init__(self, selection: Selection, M: int, N: int) -> None:
        self.size = f"{M} × {N}"
        self.job = PrivateJob.of("The matrix check", examine, M * N * max(M, N), selection=selection.matrix_only())

    def panels(self, samples: Mapping[str, Samples]) -> dict[str, Panel]:
        found = self.job.outcome(samples)
        if "coherence" not in found:
            return {}
        facts = {
            "Size": self.size,
            "Coherence": f"{found['coherence']:.3f}; no matrix of this size goes under {found['welch_bound']:.3f}",
            "Condition number": f"{found['condition']:.3g}, with unit columns",
            "Suits GAMP": f"{'Yes' if found['suits_gamp'] else 'No'}. {found['why']}",
        }
        rows = [{"Property": name, "Value": fact} for name, fact in facts.items()]
        return {"matrix": Panel("The matrix", None, rows)}


class OwnMatrixSweep(CurvesWithCursor):
    controls = ("snr", "nonzeros", "trials", "solvers")

    def __init__(self, settings: Values, selection: Selection, sizes: Values) -> None:
        chosen = {
            "snr": settings["snr"],
            "trials": settings["trials"],
            "support": "none",
            "L": min(settings["nonzeros"], sizes["M"], sizes["N"]),
            "methods": (*settings["solvers"], "bcrb", "genie"),
        }
        source = UploadedMatrix(sizes["M"], sizes["N"], sizes["field"] == "complex", 1, selection.matrix_only())
        super().__init__(on_own_matrix(chosen, source))
        self.settings, self.charts, self.tables = settings, ("mse", "penalty"), ("matrix",)
        self.check = MatrixCheck(selection, sizes["M"], sizes["N"])
        self.demand = merged({self.check.job: 1}, self.sweep.demand)

    def recipe(self) -> str:
        return "This sweep runs on the uploaded matrix; upload it again to repeat it.\n"

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        if fault := self.check.job.outcome(samples).get("fault"):
            return Drawing(finding=f"{fault}; choose another variable, or upload a corrected file.")
        drawing = super().draw(samples, canvas, running)
        drawing.panels |= self.check.panels(samples)
        drawing.finding = f"With no y, these curves are simulated. {drawing.finding}".strip()
        drawing.evidence += (
            f" x and the noise are drawn at random: L = {self.sweep.settings['L']}, columns scaled to norm 1."
        )
        return drawing
