"""One problem in full: the picture of y = Ax, and the solvers' estimates step by step."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sparsedash.charts.finding import wrong_noise
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.mse import SCALE_TITLES
from sparsedash.charts.spikes import Recovery, picture_chart, recovery_chart
from sparsedash.charts.support_strip import STRIP_LEGEND, ChainState, with_support_strip
from sparsedash.charts.text import db, in_sentence, plural
from sparsedash.charts.theme import Look
from sparsedash.experiment.history import ChainHistory, History
from sparsedash.experiment.models import decibels
from sparsedash.experiment.results import Row
from sparsedash.experiment.task import Samples
from sparsedash.experiment.trials import Trials
from sparsedash.linalg.arrays import Array
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.scenario import Scenario
from sparsedash.params import Number, Parameter, Values, spell
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.gibbs import GIBBS, Plan
from sparsedash.study.views.base import Canvas, Drawing, Panel, View

_USUAL_STEPS, _MOST_STEPS = 60, 500
"""Every step is kept, so there is a limit to them."""
DRAW = Number("draw", "Draw", 1, "Which trial to show.", (1, 100_000), whole=True)
STEP = Number("step", "Iteration", _USUAL_STEPS, "The iteration to show.", (1, _MOST_STEPS), whole=True)
_LISTED_TOL = 1e-2


def _columns(name: str, x: Array) -> dict[str, Array]:
    """Under `name` goes the real part."""
    return {name: x.real} | ({f"{name}_imaginary": x.imag, f"{name}_modulus": np.abs(x)} if np.iscomplexobj(x) else {})


def _rows(truth: Array, estimates: Sequence[Recovery], chain: ChainState | None) -> list[Row]:
    columns = _columns("true", truth)
    for estimate in estimates:
        key = estimate.method.key
        columns |= _columns(key, estimate.x) | {f"{key}_deviation": np.asarray(estimate.deviation)}
    columns |= {"support_probability": chain.probability} if chain else {}
    return [
        {"entry": k} | {name: float(x[k]) if math.isfinite(x[k]) else None for name, x in columns.items()}
        for k in range(len(truth))
    ]


class Picture(View):
    charts: tuple[str, ...] = ("picture",)

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        scenario, trial = Scenario.at(settings), settings["draw"] - 1
        self.scenario = scenario.on_matrix(trial % scenario.source.count)
        self.truth = self.scenario.draw(range(trial, trial + 1))

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return super().parameters() | {DRAW.name: DRAW}

    def picture(self, look: Look) -> Panel:
        matrix, x, y = self.scenario.matrix, self.truth.x[0, 0], self.truth.Y[0, 0]
        rows = [
            {"vector": name, "entry": entry, "real": float(value.real), "imaginary": float(value.imag)}
            for name, vector in (("x", x), ("y", y))
            for entry, value in enumerate(vector)
        ]
        return Panel("y = Ax + w, by magnitude", picture_chart(matrix.A, x, y, look), rows)

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        N, M, L, draw, seed = (self.settings[name] for name in ("N", "M", "L", "draw", "seed"))
        count, T = self.scenario.source.count, self.scenario.T
        which = f", on matrix {self.scenario.matrix_number + 1} of {count}" if count > 1 else ""
        which += f"; x and y are shown in the first of {T} snapshots" if T > 1 else ""
        words = f"The {M} measurements in y mix just {L} of the {N} columns of A; the task is to find out which."
        return Drawing({"picture": self.picture(canvas["picture"])}, words, f"Draw {draw} of seed {seed}{which}.")


class OneDraw(Picture):
    charts = ("spikes", "picture", "steps")

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        self.limit = min(settings["max_iter"] or _USUAL_STEPS, _MOST_STEPS)
        self.sbl_tol = _LISTED_TOL if settings["tol"] is None else settings["tol"]
        point = {**settings, "max_iter": self.limit}
        points = {"sbl": point | {"update": "em", "tol": self.sbl_tol}, "gamp": point}
        trials = [Trials.at(SOLVERS[key], each) for key, each in points.items()]
        self.declined = {task.solver: why for task in trials if (why := task.solver.declines(task.scenario))}
        self.runs = [History(task, settings["draw"]) for task in trials if task.solver not in self.declined]
        asked = settings["max_iter"] and self.limit
        self.chain = ChainHistory(Trials.at(GIBBS, {**settings, "max_iter": asked}), settings["draw"])
        self.demand = dict.fromkeys([*self.runs, self.chain], 1)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return super().parameters() | {STEP.name: STEP}

    def _conditions(self) -> list[str]:
        """Whatever makes the errors or the bars mean something else than usual."""
        prior, T = self.scenario.prior, self.scenario.T
        other = f"The amplitudes are {in_sentence(prior.label)}, which no solver is told."
        return [
            f"The solvers use all {T} snapshots, and errors are their mean." * (T > 1),
            "" if isinstance(prior, GaussianSpikes) else other,
            wrong_noise([self.settings]),
        ]

    def _about_chain(self) -> str:
        sweeps = Plan.of(self.scenario.N, self.settings["L"], self.scenario.T).sweeps
        return (
            f" The strip shows how often a Gibbs sampler has had each entry in the support, at {sweeps} sweeps an"
            " iteration. It starts from message passing's answer, and never sees the truth."
        )

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas)
        if any(task.key not in samples for task in self.runs):
            return Drawing(drawing.panels)
        arrived = (run for run in (*self.runs, self.chain) if run.key in samples)
        runs = {run.trials.solver: {k: v[0] for k, v in samples[run.key].items()} for run in arrived}
        last = max((len(run["error"]) for run in runs.values()), default=1)
        step, truth = min(self.settings["step"], last), self.truth.x[0, 0]
        estimates, lines, clauses, chain = [], [], [], None
        remarks = [f"{solver.label} is not shown: {why}." for solver, why in self.declined.items()]
        for solver, run in runs.items():
            at = min(step, len(run["error"])) - 1
            errors = [decibels(error, self.settings) for error in run["error"]]
            lines.append(Line(solver.label, range(1, len(errors) + 1), errors, solver.style))
            if solver is GIBBS:
                chain = ChainState(run["probability"][at], run["support"][at])
            else:
                means = run["mean"][at] + (1j * run["imaginary"][at] if "imaginary" in run else 0)
                estimates.append(Recovery(solver, solver.label_at(self.settings), means, means, run["deviation"][at]))
                stopped = f" (it stopped after {len(errors)})" if step > len(errors) else ""
                clauses.append(f"{solver.label}'s is {db(errors[at])} dB{stopped}" if np.isfinite(errors[at]) else "")
            if run["failed"]:
                remarks.append(f"{solver.label} diverged on this draw.")
            elif run["unsettled"]:
                remarks.append(f"{solver.label} had not settled on this draw after {plural(len(errors), 'iteration')}.")
        if last == _MOST_STEPS and self.settings["max_iter"] > _MOST_STEPS:
            remarks.append(f"One draw keeps every step, so it stops at {_MOST_STEPS} iterations.")

        look = canvas["steps"]
        axes = look.axis("Iteration"), look.axis(SCALE_TITLES[self.settings["scale"]].replace("MSE", "error"))
        spikes = recovery_chart(truth, estimates, canvas["spikes"], more_names=STRIP_LEGEND)
        spikes = with_support_strip(spikes, truth, GIBBS, chain, canvas["spikes"])
        drawing.panels = {
            "spikes": Panel("True and recovered x", spikes, _rows(truth, estimates, chain)),
            **drawing.panels,
            "steps": Panel("Squared error by iteration", lines_chart(lines, look, *axes, cursor=("step", step))),
        }
        errors_said = " and ".join(filter(None, clauses)).replace("'s is", "'s squared error is", 1)
        if errors_said:
            drawing.finding = f"After {plural(step, 'iteration')} on this draw, {errors_said}."
        drawing.evidence += " Thin bars are each solver's own 95% intervals."
        drawing.evidence += f" SBL takes the listed EM steps, to ε = {spell(self.sbl_tol)}."
        drawing.evidence += self._about_chain()
        drawing.evidence += "".join(f" {sentence}" for sentence in self._conditions() if sentence)
        drawing.remarks, drawing.tops = remarks, {"step": max(last, 2)}
        return drawing
