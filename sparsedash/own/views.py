"""What the Your data page shows for a file: estimates if it has y, and a sweep if it has only A."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sparsedash.estimate import Estimate
from sparsedash.experiments.cell import Samples, merged
from sparsedash.experiments.results import Row
from sparsedash.experiments.settings import resolve
from sparsedash.figures.lines import Line, lines_chart
from sparsedash.figures.spikes import recovery_chart
from sparsedash.figures.text import duration, plural
from sparsedash.own import cells
from sparsedash.own.cells import Job, OwnMatrixCell
from sparsedash.params import Values, spell
from sparsedash.solvers import SOLVERS
from sparsedash.views.base import Canvas, Drawing, Panel, View
from sparsedash.views.sweeps import CurvesWithCursor

Found = dict[str, Any]


def _found(job: Job, samples: Mapping[str, Samples]) -> Found:
    return {name: column[0] for name, column in samples.get(job.key, {}).items()}


def _first(array: Any) -> Any:
    """Of a batch, the charts show the first problem."""
    return array if array.ndim == 1 else array[:, 0]


def _examination(source: Values, M: int, N: int) -> Job:
    only_A = {"roles": {**source["roles"], "y": None, "x": None}}
    return Job.of("The matrix check", cells.examine, 0.01 + 4e-10 * M * N * max(M, N), **{**source, **only_A})


def _matrix_panel(found: Found, M: int, N: int) -> dict[str, Panel]:
    if "coherence" not in found:
        return {}
    facts = {
        "Size": f"{M} × {N}",
        "Coherence": f"{found['coherence']:.3f}; no matrix of this size goes under {found['welch_bound']:.3f}",
        "Condition number": f"{found['condition']:.3g}, with unit columns",
        "Suits GAMP": f"{'Yes' if found['suits_gamp'] else 'No'}. {found['why']}",
    }
    return {"matrix": Panel("The matrix", None, [{"Property": name, "Value": fact} for name, fact in facts.items()])}


class Question(View):
    """The file cannot be solved as its variables stand."""

    tables = ("variables",)

    def __init__(self, settings: Values, shapes: Mapping[str, tuple[int, ...]], message: str) -> None:
        super().__init__(settings)
        self.rows: list[Row] = [
            {"Variable": name, "Shape": " × ".join(map(str, shape))} for name, shape in shapes.items()
        ]
        self.message = message

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        return Drawing({"variables": Panel("What the file holds", None, self.rows)}, self.message)


class Estimates(View):
    charts, tables = ("spikes", "support", "residual"), ("solvers", "matrix")
    controls = ("solvers", "noise_var", "joint")

    def __init__(self, settings: Values, source: Values, sizes: Values, problems: int) -> None:
        super().__init__(settings)
        self.source, self.sizes, self.problems = source, sizes, problems
        point = resolve({**sizes, "support": "none"})
        asked = {"noise_var": settings["noise_var"], "joint": settings["joint"] == "yes"}
        self.jobs = {
            key: Job.of(
                SOLVERS[key].label,
                cells.estimate,
                min(problems * SOLVERS[key].seconds(point), 1e5),
                **source,
                **asked,
                solver=key,
            )
            for key in settings["solvers"]
        }
        self.examination = _examination(source, sizes["M"], sizes["N"])
        self.demand = dict.fromkeys([*self.jobs.values(), self.examination], 1)

    def recipe(self) -> str:
        words = [word for role, name in self.source["roles"].items() for word in (f"--{role}", name or "")]
        words += ["--transpose"] * self.source["transpose"] + ["--joint"] * (self.settings["joint"] == "yes")
        words += [] if self.settings["noise_var"] is None else ["--noise-var", spell(self.settings["noise_var"])]
        commands = (
            ["sparsedash", "solve", "YOUR_FILE", *words, "--solver", key, "-o", f"{key}.mat"] for key in self.jobs
        )
        return "".join(shlex.join(command) + "\n" for command in commands)

    def estimate(self, key: str, samples: Mapping[str, Samples]) -> Estimate:
        found = _found(self.jobs[key], samples) if key in self.jobs else {}
        if "x" not in found:
            raise ValueError(str(found.get("fault", "that estimate has not been computed")))
        fields: Found = {name: found.get(name) for name in Estimate.__dataclass_fields__}
        return replace(Estimate(**fields), solver=key, status=found["status"].tolist())

    def _charts(self, done: dict[str, Found], canvas: Canvas) -> dict[str, Panel]:
        truth = next((_first(found["truth"]).real for found in done.values() if "truth" in found), None)
        estimates, chances, residuals = [], [], []
        for key, found in done.items():
            solver, x = SOLVERS[key], _first(found["x"])
            variance = _first(found["variance"]) if "variance" in found else np.zeros(len(x))
            estimates.append((solver, solver.label, x.real, np.sqrt(variance / (2 if np.iscomplexobj(x) else 1))))
            residual = np.abs(_first(found["residual"]))
            residuals.append(Line(solver.label, range(len(residual)), residual, solver.style, "markers", 0.55))
            if "support_probability" in found:
                chances.append(
                    Line(
                        solver.label, range(len(x)), _first(found["support_probability"]), solver.style, "markers", 0.7
                    )
                )
        left, right = canvas["support"], canvas["residual"]
        return {
            "spikes": Panel("The estimate of x", recovery_chart(truth, estimates, canvas["spikes"])),
            "support": Panel(
                "Chance that each entry is nonzero" if chances else "These solvers give no support probabilities",
                lines_chart(chances, left, left.axis("Entry of x"), left.axis("Probability", range=[-0.06, 1.06])),
            ),
            "residual": Panel(
                "What is left of y", lines_chart(residuals, right, right.axis("Measurement"), right.axis("|y − Ax|"))
            ),
        }

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        results = {key: found for key, job in self.jobs.items() if (found := _found(job, samples))}
        done = {key: found for key, found in results.items() if "x" in found}
        faults = [f"{SOLVERS[key].label}: {found['fault']}." for key, found in results.items() if "fault" in found]
        drawing = Drawing(
            _matrix_panel(_found(self.examination, samples), self.sizes["M"], self.sizes["N"]), remarks=faults
        )
        if not done and running:
            return drawing
        rows: list[Row] = [
            {
                "Solver": SOLVERS[key].label,
                "Status": ", ".join(sorted(set(np.atleast_1d(found["status"]).tolist()))),
                "Noise variance": float(np.mean(found["noise_var"])),
                "Residual": f"{found['unexplained']:.1%}",
                **({"Error": f"{found['error']:.1%}"} if "error" in found else {}),
                "Time": duration(found["seconds"]),
            }
            for key, found in done.items()
        ]
        drawing.panels |= self._charts(done, canvas) | {"solvers": Panel("The solvers", None, rows)}
        if not done:
            fault = next((str(found["fault"]) for found in results.values()), "Nothing has been solved yet")
            return replace(drawing, finding=f"{fault.removesuffix('.')}.", remarks=[])
        first, found = rows[0], next(iter(done.values()))
        likely = "support_probability" in found and int(np.sum(_first(found["support_probability"]) > 0.5))
        facts = [f"finds {plural(likely, 'likely nonzero')}"] if "support_probability" in found else []
        facts += [
            f"leaves {first['Residual']} of y unexplained",
            *([f"is {first['Error']} from the true x"] if "Error" in first else []),
        ]
        outcome = " and ".join(filter(None, [", ".join(facts[:-1]), facts[-1]]))
        drawing.finding = f"{first['Solver']} {'diverged' if first['Status'] == 'diverged' else outcome}."
        drawing.evidence = (
            "Bars are 1.96 posterior deviations, and can be too sure of a small entry. "
            + ("The noise is learned. " if self.settings["noise_var"] is None else "The noise is as given. ")
            + ("" if "Error" in first else "With no true x there is no MSE to show. ")
            + (f"The charts show the first of {self.problems} columns of y." if self.problems > 1 else "")
        )
        return drawing


class OwnMatrixSweep(CurvesWithCursor):
    controls = ("snr", "nonzeros", "trials", "solvers")

    def __init__(self, settings: Values, source: Values, sizes: Values) -> None:
        chosen = {name: settings[name] for name in ("snr", "trials")} | {"support": "none"}
        chosen |= {
            "L": min(settings["nonzeros"], sizes["M"], sizes["N"]),
            "methods": (*settings["solvers"], "bcrb", "genie"),
        }
        own = {"matrix": "own", "own_matrix": (source["dataset"], source["roles"]["A"], source["transpose"])}
        super().__init__(resolve({**sizes, **chosen}) | own)
        self.settings, self.charts, self.tables = settings, ("mse", "penalty"), ("matrix",)
        self.sweep, self.sizes = replace(self.sweep, make_cell=OwnMatrixCell.at), sizes
        self.examination = _examination(source, sizes["M"], sizes["N"])
        self.demand = merged({self.examination: 1}, self.sweep.demand)

    def recipe(self) -> str:
        return "This sweep runs on the uploaded matrix; upload it again to repeat it.\n"

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        found = _found(self.examination, samples)
        if "fault" in found:
            return Drawing(finding=f"{found['fault']}.")
        drawing = super().draw(samples, canvas, running)
        drawing.panels |= _matrix_panel(found, self.sizes["M"], self.sizes["N"])
        drawing.evidence += (
            f" With no y, x and the noise are simulated: L = {self.sweep.settings['L']}, columns scaled to norm 1."
        )
        return drawing
