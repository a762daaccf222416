"""What the Your data page shows for a file with A and y: each solver's estimate of x."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sparsedash.charts.lines import Line, axis_labels, lines_chart
from sparsedash.charts.spikes import Recovery, has_complex, name_entries, recovery_chart, recovery_rows
from sparsedash.charts.text import duration
from sparsedash.charts.theme import Look
from sparsedash.experiment.kernels import of_sampler, of_solver
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.task import Samples
from sparsedash.linalg.arrays import Array
from sparsedash.model.scenario import Scenario
from sparsedash.params import Values, listed, spell
from sparsedash.recovery import DEFAULT_SOLVER, Estimate, summary
from sparsedash.solvers import SOLVERS
from sparsedash.study.views.base import Canvas, Drawing, Panel, View
from sparsedash.study.views.job import Outcome
from sparsedash.web.own import jobs
from sparsedash.web.own.accuracy import Accuracy
from sparsedash.web.own.findings import finding, found_panel, troubles
from sparsedash.web.own.jobs import PrivateJob, Selection, as_estimate, first_problem
from sparsedash.web.own.matrix import MatrixCheck

_FEW = 8
"""With no more entries than this, Plotly would put ticks between them."""


def _first(array: Array) -> Array:
    """Of a batch, the charts show the first problem."""
    return array if array.ndim == 1 else array[:, 0]


def _spikes(done: Mapping[str, Outcome], look: Look) -> Panel:
    truth = next((_first(found["truth"]) for found in done.values() if "truth" in found), None)
    estimates = [as_estimate(found) for found in done.values()]
    recoveries, names = list(map(Recovery.of, estimates)), estimates[0].names if estimates else None
    intervals = filter(None, (recovery.interval(has_complex(truth, recoveries)) for recovery in recoveries))
    # In strong noise the intervals dwarf the shrunken x. The median keeps one weak column from setting the scale.
    typical = [float(np.median(np.abs(interval).max(axis=0))) for interval in intervals]
    chart = recovery_chart(truth, recoveries, look, 1.5 * max(filter(math.isfinite, typical), default=0), names=names)
    for trace in chart["data"]:
        trace["zorder"] = int(trace.get("meta") == DEFAULT_SOLVER)
    return Panel(
        "The estimate of x",
        chart,
        [
            row | ({"name": names[row["x"]]} if names else {}) | axis_labels(chart)
            for row in recovery_rows(truth, recoveries)
        ],
    )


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
    panels = {
        "spikes": _spikes(done, canvas["spikes"]),
        "support": Panel(
            "Chance that each entry is nonzero" if chances else "These solvers give no support probabilities",
            lines_chart(chances, left, left.axis("Entry of x"), left.axis("Probability", range=[-0.06, 1.06])),
        ),
        "residual": Panel(
            "What is left of y", lines_chart(residuals, right, right.axis("Measurement"), right.axis("|y − Ax|"))
        ),
    }
    for chart in (panel.chart for panel in panels.values() if panel.chart):
        if max((len(trace["x"]) for trace in chart["data"] if "name" in trace), default=0) <= _FEW:
            chart["layout"]["xaxis"]["dtick"] = 1
    spikes, support = panels["spikes"].chart, panels["support"].chart
    if spikes and support and "ticktext" in (ticks := spikes["layout"]["xaxis"]):
        panels["support"] = replace(panels["support"], rows=panels["support"].table())
        name_entries(support, ticks, left)
    return panels


def _row(key: str, found: Outcome) -> Row:
    estimate = as_estimate(found)
    return {
        "Solver": SOLVERS[key].label,
        "Status": summary.status_text(estimate),
        "Noise variance": float(np.ravel(estimate.noise_var)[0]),
        "Residual": f"{found['unexplained']:.1%}",
        **({"Error": f"{found['error']:.1%}"} if "error" in found else {}),
        "Time": duration(found["seconds"]),
    }


class Estimates(View):
    charts, tables = ("spikes", "support", "residual"), ("found", "accuracy", "solvers", "matrix")
    controls = ("solvers", "noise_var", "nonnegative", "joint")

    def __init__(self, settings: Values, selection: Selection, sizes: Values, problems: int) -> None:
        super().__init__(settings)
        self.selection, self.problems = selection, problems
        scenario = Scenario.at(resolve({**sizes, "L": 1}))
        keys = sorted(settings["solvers"], key=lambda key: key != DEFAULT_SOLVER)
        self.jobs = {key: self._job(key, scenario) for key in keys}
        self.check = MatrixCheck(selection, sizes["M"], sizes["N"])
        self.accuracy = Accuracy(settings, selection, sizes)
        self.demand = {job: 1 for job in (*self.jobs.values(), self.check.job, self.accuracy.job) if job}

    @property
    def panel_names(self) -> tuple[str, ...]:
        return "spikes", "found", "accuracy", "support", "residual", "solvers", "matrix"

    def _job(self, key: str, scenario: Scenario) -> PrivateJob:
        work = self.problems * SOLVERS[key].work(scenario)
        noise_var, nonnegative = self.settings["noise_var"], self._is_told_sign(key)
        given = {"noise_var": noise_var, "joint": self.settings["joint"] == "yes", "nonnegative": nonnegative}
        job = PrivateJob.of(SOLVERS[key].label, jobs.estimate, work, selection=self.selection, solver=key, **given)
        # Any solver may need the sampler, through the pilot run of `auto`.
        if not self.selection.dataset.is_easy or nonnegative or noise_var is not None:
            job = job.needing(of_sampler(scenario.is_complex))
        return job.needing(*of_solver(SOLVERS[key], scenario.is_complex, scenario.M * scenario.N))

    def _is_told_sign(self, key: str) -> bool:
        return self.settings["nonnegative"] == "yes" and SOLVERS[key].takes_nonnegative

    def recipe(self) -> str:
        words = [word for role, name in self.selection.roles.items() for word in (f"--{role}", name or "")]
        words += ["--transpose"] * self.selection.transpose + ["--joint"] * (self.settings["joint"] == "yes")
        words += [] if self.settings["noise_var"] is None else ["--noise-var", spell(self.settings["noise_var"])]
        commands = (
            [
                "sparsedash",
                "solve",
                "YOUR_FILE",
                *words,
                *["--nonnegative"] * self._is_told_sign(key),
                "--solver",
                key,
                "-o",
                f"{key}.mat",
            ]
            for key in self.jobs
        )
        return "".join(shlex.join(command) + "\n" for command in commands)

    def estimate(self, key: str, samples: Mapping[str, Samples]) -> Estimate:
        found = self.jobs[key].outcome(samples) if key in self.jobs else {}
        if "x" not in found:
            raise ValueError(str(found.get("fault", "that estimate has not been computed")))
        return as_estimate(found)

    def _evidence(self, done: Mapping[str, Outcome]) -> str:
        key, found = next(iter(done.items()))
        route = as_estimate(found).route
        sentences = [f"{SOLVERS[key].label}'s route: {route}."] * (key == DEFAULT_SOLVER) + _about_bars(done)
        if self.settings["nonnegative"] == "yes":
            untold = [SOLVERS[key].label for key in done if not self._is_told_sign(key)]
            sentences += [f"{listed(untold)} cannot be told that x is not negative."] if untold else []
        sentences.append("The noise is learned." if self.settings["noise_var"] is None else "The noise is as given.")
        if not any("error" in found for found in done.values()):
            sentences.append("With no true x there is no MSE to show.")
        if self.problems > 1:
            shown = "The charts and x are" if self.settings["joint"] == "yes" else "The charts, words and errors are"
            sentences.append(f"{shown} for the first of {self.problems} columns of y.")
        sentences.append("Rows and columns count from 0.")
        return " ".join(sentences)

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        outcomes = {key: job.outcome(samples) for key, job in self.jobs.items()}
        done = {key: found for key, found in outcomes.items() if "x" in found}
        faults = {key: str(found["fault"]) for key, found in outcomes.items() if "fault" in found}
        remarks = [f"{SOLVERS[key].label}: {fault}." for key, fault in faults.items()]
        panels = self.check.panels(samples)
        # The first solver words the finding, so a quicker one does not speak before it.
        if running and not next(iter(outcomes.values())):
            return Drawing(panels, remarks=remarks)
        panels |= _charts(done, canvas)
        panels["solvers"] = Panel("The solvers", None, [_row(key, found) for key, found in done.items()])
        panels["accuracy"] = self.accuracy.panel(done.get(DEFAULT_SOLVER, {}), samples, running)
        if not done:
            fault = next(iter(faults.values()), "Nothing has been solved yet")
            return Drawing(panels | {"found": Panel("Nothing was found", None, [])}, f"{fault.removesuffix('.')}.")
        estimates = [as_estimate(found) for found in done.values()]
        first = first_problem(estimates[0])
        panels["found"] = found_panel(first)
        # The finding already has the trouble of the one problem that it is about.
        remarks += troubles([estimate for estimate in estimates if estimate is not first])
        return Drawing(panels, finding(first, done[first.solver]), self._evidence(done), remarks)
