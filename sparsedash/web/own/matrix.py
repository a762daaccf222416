"""What can be said of a file's matrix alone: its properties, and a sweep of simulated problems on it."""

from collections.abc import Mapping

from sparsedash.bounds.bayes_limit import BAYES_LIMIT
from sparsedash.experiment.plan import on_own_matrix
from sparsedash.experiment.settings import parameters
from sparsedash.experiment.task import Samples, merged
from sparsedash.model.priors import PRIORS
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.params import Parameter, Values
from sparsedash.study.views.base import Canvas, Drawing, Panel
from sparsedash.study.views.sweeps import CurvesWithCursor
from sparsedash.web.own.jobs import PrivateJob, Selection, UploadedMatrix, examine


def experiment_parameters() -> list[Parameter]:
    """Explore's settings that still have a meaning on a given A."""
    of_priors = (parameter.name for prior in PRIORS.values() if prior.model == "sparse" for parameter in prior.reads)
    return [parameters()[name] for name in dict.fromkeys(("metric", "amplitudes", *of_priors, "T", "noise_error_db"))]


def _bounds(amplitudes: str) -> tuple[str, ...]:
    """The genie is the floor only for Gaussian amplitudes. Other priors bring their own, or leave the CRB."""
    return ("bcrb", "genie") if amplitudes == GaussianSpikes.key else (PRIORS[amplitudes].oracle or "crb",)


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
            **{name: settings[name] for name in ("snr", "trials", *(p.name for p in experiment_parameters()))},
            "support": "none",
            "L": min(settings["nonzeros"], sizes["M"], sizes["N"]),
            "methods": (*settings["solvers"], BAYES_LIMIT.key, *_bounds(settings["amplitudes"])),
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
