"""The Explore page: its layout, and what it draws."""

from dataclasses import dataclass
from functools import lru_cache

from dash import html
from dash.development.base_component import Component

from sparsedash.compute.ledger import Snapshot
from sparsedash.experiments.cell import Demand
from sparsedash.experiments.results import Results
from sparsedash.experiments.settings import SWEEP, SWEEPABLE, parameters
from sparsedash.experiments.sweep import Sweep
from sparsedash.figures.finding import evidence, finding, remarks
from sparsedash.figures.gain_loss import gain_loss_chart
from sparsedash.figures.mse import drawable, mse_chart
from sparsedash.figures.penalty import penalty_chart
from sparsedash.figures.text import position
from sparsedash.figures.theme import Look
from sparsedash.params import Values
from sparsedash.web.controls import aria, button, data, field, fold, select, slider
from sparsedash.web.links import read_link, write_link
from sparsedash.web.screen import Drawing
from sparsedash.web.shell import chart, status_bar

THESIS_SIZES = ((10, 5, 1), (50, 25, 2), (100, 50, 5), (200, 100, 10), (500, 250, 25), (1000, 500, 50))
_SIMULATION = ("trials", "seed", "field", "support", "scale")


@dataclass(frozen=True)
class Explore:
    sweep: Sweep
    link: str
    notes: list[str]

    @property
    def settings(self) -> Values:
        return self.sweep.settings

    @property
    def demand(self) -> Demand:
        return self.sweep.demand

    def draw(self, snapshot: Snapshot, look: Look, running: bool) -> Drawing:
        results = Results(self.sweep, snapshot.samples)
        drawing = Drawing(pending=[m.key for m in self.sweep.methods if not drawable(results, m)])
        if len(drawing.pending) < len(self.sweep.methods):
            drawing.charts["mse-chart"] = mse_chart(results, look)
        if not running or all(results.cursor in results.series[m.key] for m in self.sweep.methods):
            drawing.charts["penalty-chart"] = penalty_chart(results, look)
            drawing.charts["gain-loss-chart"] = gain_loss_chart(results, look)
            where = position(self.settings, self.sweep.axis)
            drawing.content = {
                "finding": finding(results) or "Nothing is computed at this setting yet.",
                "evidence": evidence(results),
                "remarks": [html.P(remark) for remark in remarks(results)],
                "penalty-title": f"Penalty at {where}",
                "gain-loss-title": f"Gain against loss at {where}",
            }
        return drawing


@lru_cache(maxsize=128)
def open_explore(query: str) -> Explore:
    known = parameters()
    settings, notes = read_link(query, known)
    return Explore(Sweep.through(settings), write_link(settings, known), notes)


def _rail(settings: Values) -> Component:
    known = parameters()
    presets = {f"N={N}&M={M}&L={L}": f"N {N}, M {M}, L {L}" for N, M, L in THESIS_SIZES}
    placed = {"methods", SWEEP.name, *_SIMULATION, *(parameter.name for parameter in SWEEPABLE)}
    chips = [button(p.label if p.name == "snr" else p.name, "chip", value=p.name) for p in SWEEPABLE]
    sliders = html.Div(
        [html.Div(chips, className="chips"), *(slider(parameter, settings) for parameter in SWEEPABLE)],
        className="sliders",
    )
    more = html.Div(
        [
            select("preset", "Thesis size", {"": "Custom", **presets}),
            fold("Solvers and bounds", [field(known["methods"], settings)]),
            fold("Trials, support and scale", [field(known[name], settings) for name in _SIMULATION]),
            fold("Solver settings", [field(p, settings) for name, p in known.items() if name not in placed]),
            button("Reset everything", "reset", className="quiet"),
        ],
        className="more",
    )
    return html.Aside([sliders, more], className="rail", **aria(label="Settings"))


def _card(name: str, title: str, caption: str) -> Component:
    heading = html.H2(title, id=f"{name}-title", **data(live=""))
    return html.Section(
        [heading, chart(f"{name}-chart", title), html.P(caption, className="caption")], className="card"
    )


def layout(screen: Explore) -> Component:
    curves = html.Section(
        [
            html.Div([html.H2("MSE and its bounds"), field(SWEEP, screen.settings), status_bar()], className="bar"),
            chart("mse-chart", "MSE of each solver, with the bounds"),
            html.P(id="evidence", className="caption", **data(live="")),
            html.Div(id="remarks", className="remarks", **data(live="")),
        ],
        className="card main-card",
    )
    lower = [
        _card(
            "penalty",
            "Penalty",
            "Hatched: the part that no estimator can remove.",
        ),
        _card(
            "gain-loss",
            "Gain against loss",
            "Loss is to the BCRB. Gain is no speed-up: labels give the time per solve.",
        ),
    ]
    lead = html.Div(
        [
            html.H1("How close does sparse recovery get to its bound?"),
            html.P(id="finding", className="finding", **data(live="")),
        ],
        className="lead",
    )
    return html.Div([lead, _rail(screen.settings), curves, html.Div(lower, className="lower")], className="explore")
