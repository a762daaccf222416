"""What the Your data page shows for a file with A and y: each solver's estimate of x."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import fields, replace

import numpy as np

from sparsedash.charts.lines import Line, axis_labels, lines_chart
from sparsedash.charts.spikes import Recovery, has_complex, recovery_chart, recovery_rows
from sparsedash.charts.text import duration, plural
from sparsedash.charts.theme import Look
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.task import Samples
from sparsedash.linalg.arrays import Array
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values, listed, spell
from sparsedash.recovery import Estimate
from sparsedash.solvers import SOLVERS
from sparsedash.study.views.base import Canvas, Drawing, Panel, View
from sparsedash.study.views.job import Outcome
from sparsedash.web.own import jobs
from sparsedash.web.own.jobs import PrivateJob, Selection
from sparsedash.web.own.matrix import MatrixCheck


def _first(array: Array) -> Array:
    """Of a batch, the charts show the first problem."""
    return array if array.ndim == 1 else array[:, 0]


def _as_estimate(key: str, found: Outcome) -> Estimate:
    values: Outcome = {field.name: found.get(field.name) for field in fields(Estimate)}
    return replace(Estimate(**values), solver=key, route=str(found["route"]), status=found["status"].tolist())


def _recovery(key: str, found: Outcome) -> Recovery:
    arrays = {name: _first(found[name]) for name in ("x", "centre", "deviation") if name in found}
    return Recovery(SOLVERS[key], SOLVERS[key].label, **arrays)


def _spikes(done: Mapping[str, Outcome], look: Look) -> Panel:
    truth = next((_first(found["truth"]) for found in done.values() if "truth" in found), None)
    recoveries = [_recovery(key, found) for key, found in done.items()]
    intervals = filter(None, (recovery.interval(has_complex(truth, recoveries)) for recovery in recoveries))
    # In strong noise the intervals dwarf the shrunken x. The median keeps one weak column from setting the scale.
    typical = [float(np.median(np.abs(interval).max(axis=0))) for interval in intervals]
    chart = recovery_chart(truth, recoveries, look, 1.5 * max(filter(math.isfinite, typical), default=0))
    return Panel("The estimate of x", chart, [row | axis_labels(chart) for row in recovery_rows(truth, recoveries)])


def _about_bars(done: Mapping[str, Outcome]) -> list[str]:
    with_bars = {SOLVERS[key].label: found for key, found in done.items() if "deviation" in found}
    posterior = [label for label, found in with_bars.items() if np.array_equal(found["centre"], found["x"])]
    calibrated = [label for label in with_bars if label not in posterior]
    sentences = []
    if calibrated:
        sentences.append(f"For {listed(calibrated)}, bars are 95% intervals about each entry before it is shrunk.")
    if posterior:
        sentences.append(
            f"For {listed(posterior)}, bars are the posterior's 95%, and can be too sure of a small entry."
        )
    return sentences


def _charts(done: Mapping[str, Outcome], canvas: Canvas) -> dict[str, Panel]:
    chances, residuals = [], []
    for key, found in done.items():
        solver = SOLVERS[key]
        residual = np.abs(_first(found["residual"]))
        residuals.append(Line(solver.label, range(len(residual)), residual, solver.style, "markers", 0.55))
        if "support_probability" in found:
            chance = _first(found["support_probability"])
            chances.append(Line(solver.label, range(len(chance)), chance, solver.style, "markers", 0.7))
    left, right = canvas["support"], canvas["residual"]
    return {
        "spikes": _spikes(done, canvas["spikes"]),
        "support": Panel(
            "Chance that each entry is nonzero" if chances else "These solvers give no support probabilities",
            lines_chart(chances, left, left.axis("Entry of x"), left.axis("Probability", range=[-0.06, 1.06])),
        ),
        "residual": Panel(
            "What is left of y", lines_chart(residuals, right, right.axis("Measurement"), right.axis("|y − Ax|"))
        ),
    }


def _status(found: Outcome) -> str:
    return ", ".join(np.unique(found["status"]))


def _row(key: str, found: Outcome) -> Row:
    return {
        "Solver": SOLVERS[key].label,
        "Status": _status(found),
        "Noise variance": float(np.mean(found["noise_var"])),
        "Residual": f"{found['unexplained']:.1%}",
        **({"Error": f"{found['error']:.1%}"} if "error" in found else {}),
        "Time": duration(found["seconds"]),
    }


def _finding(key: str, found: Outcome) -> str:
    if _status(found) == "diverged":
        return f"{SOLVERS[key].label} diverged."
    facts = []
    if "support_probability" in found:
        likely = int(np.sum(_first(found["support_probability"]) > 0.5))
        facts.append(f"finds {plural(likely, 'likely nonzero')}")
    facts.append(f"leaves {found['unexplained']:.1%} of y unexplained")
    if "error" in found:
        facts.append(f"is {found['error']:.1%} from the true x")
    return f"{SOLVERS[key].label} {listed(facts)}."


class Estimates(View):
    charts, tables = ("spikes", "support", "residual"), ("solvers", "matrix")
    controls = ("solvers", "noise_var", "joint")

    def __init__(self, settings: Values, selection: Selection, sizes: Values, problems: int) -> None:
        super().__init__(settings)
        self.selection, self.problems = selection, problems
        scenario = Scenario.at(resolve({**sizes, "L": 1}))
        self.jobs = {
            key: PrivateJob.of(
                SOLVERS[key].label,
                jobs.estimate,
                work=problems * SOLVERS[key].work(scenario),
                selection=selection,
                solver=key,
                noise_var=settings["noise_var"],
                joint=settings["joint"] == "yes",
            )
            for key in settings["solvers"]
        }
        self.check = MatrixCheck(selection, sizes["M"], sizes["N"])
        self.demand = dict.fromkeys([*self.jobs.values(), self.check.job], 1)

    def recipe(self) -> str:
        words = [word for role, name in self.selection.roles.items() for word in (f"--{role}", name or "")]
        words += ["--transpose"] * self.selection.transpose + ["--joint"] * (self.settings["joint"] == "yes")
        words += [] if self.settings["noise_var"] is None else ["--noise-var", spell(self.settings["noise_var"])]
        commands = (
            ["sparsedash", "solve", "YOUR_FILE", *words, "--solver", key, "-o", f"{key}.mat"] for key in self.jobs
        )
        return "".join(shlex.join(command) + "\n" for command in commands)

    def estimate(self, key: str, samples: Mapping[str, Samples]) -> Estimate:
        found = self.jobs[key].outcome(samples) if key in self.jobs else {}
        if "x" not in found:
            raise ValueError(str(found.get("fault", "that estimate has not been computed")))
        return _as_estimate(key, found)

    def _evidence(self, done: Mapping[str, Outcome]) -> str:
        sentences = _about_bars(done)
        sentences.append("The noise is learned." if self.settings["noise_var"] is None else "The noise is as given.")
        if not any("error" in found for found in done.values()):
            sentences.append("With no true x there is no MSE to show.")
        if self.problems > 1:
            sentences.append(f"The charts show the first of {self.problems} columns of y.")
        return " ".join(sentences)

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        outcomes = {key: job.outcome(samples) for key, job in self.jobs.items()}
        done = {key: found for key, found in outcomes.items() if "x" in found}
        faults = {key: str(found["fault"]) for key, found in outcomes.items() if "fault" in found}
        remarks = [f"{SOLVERS[key].label}: {fault}." for key, fault in faults.items()]
        panels = self.check.panels(samples)
        if not done and running:
            return Drawing(panels, remarks=remarks)
        panels |= _charts(done, canvas)
        panels["solvers"] = Panel("The solvers", None, [_row(key, found) for key, found in done.items()])
        if not done:
            fault = next(iter(faults.values()), "Nothing has been solved yet")
            return Drawing(panels, f"{fault.removesuffix('.')}.")
        first = next(iter(done))
        return Drawing(panels, _finding(first, done[first]), self._evidence(done), remarks)
