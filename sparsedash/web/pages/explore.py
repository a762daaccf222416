"""The Explore page. All its views are laid out at once, and `when` shows those that the state calls for."""

from dash import html
from dash.development.base_component import Component

from sparsedash.catalogue.claims import CLAIMS
from sparsedash.catalogue.explore import EXPLORE, VIEW
from sparsedash.experiments.settings import SWEEP, SWEEPABLE, THESIS_SIZES, methods
from sparsedash.params import Values
from sparsedash.views.one_draw import STEP
from sparsedash.web import panels
from sparsedash.web.controls import aria, button, data, field, fold, select, slider, slider_group, when
from sparsedash.web.screen import Screen

_MODEL = ("matrix", "condition", "field", "support")
_SAMPLING = ("trials", "cell_trials", "success", "seed", "scale")
_SHOWN_WHEN = {
    **dict.fromkeys(("trials", "methods"), "view=curves"),
    **dict.fromkeys(("cell_trials", "success"), "view=phase"),
    "condition": "matrix=conditioned",
    "scale": "view=curves,draw",
}


def _rail(settings: Values) -> Component:
    known = EXPLORE.parameters()

    def fields(*names: str) -> list[Component]:
        return [html.Div(field(known[name], settings), **when(_SHOWN_WHEN.get(name, ""))) for name in names]

    presets = {f"N={N}&M={M}&L={L}": f"N {N}, M {M}, L {L}" for N, M, L in THESIS_SIZES}
    tuning = dict.fromkeys(p.name for method in methods().values() for p in method.reads if p not in SWEEPABLE)
    more = [
        select("preset", "Thesis size", {"": "Custom", **presets}),
        html.Div(fold("Solvers and bounds", fields("methods")), **when("view=curves")),
        fold("Matrix, data and support", fields(*_MODEL)),
        fold("Trials, seed and scale", fields(*_SAMPLING)),
        fold("Solver settings", [*fields(*tuning), button("Run SBL as listed", "set", value="update=em&tol=0.01")]),
        button("Reset everything", "load", value="", className="quiet"),
    ]
    parts = [slider_group(SWEEPABLE, settings), html.Div(more, className="more")]
    return html.Aside(parts, className="rail", **aria(label="Settings"))


def _main_card(settings: Values) -> Component:
    tabs = [
        button(label, "set", value=f"view={key}", **data(pressed=f"view={key}")) for key, label in VIEW.options.items()
    ]
    tools = {
        "curves": [field(SWEEP, settings), button("Pin", "pin", id="pin", title="Keep these curves as ghosts")],
        "draw": [button("New draw", "draw")],
        "phase": [field(EXPLORE.parameters()["solver"], settings)],
    }
    charts = {"curves": "mse", "draw": "spikes", "phase": "phase"}
    bar = [
        html.Div(tabs, className="tabs", role="group", **aria(label="View")),
        field(VIEW, settings),
        *(html.Div(tools[view], className="tools", **when(f"view={view}")) for view in charts),
        panels.status_bar(),
        *(html.Div(panels.export_button(name), **when(f"view={view}")) for view, name in charts.items()),
    ]
    stages = [
        html.Div([panels.title(name), panels.chart(name)], className="stage", **when(f"view={view}"))
        for view, name in charts.items()
    ]
    scrubber = html.Div(
        [button("Play", "play", id="play"), slider(STEP, settings)], className="scrubber", **when("view=draw")
    )
    return html.Section(
        [html.Div(bar, className="bar"), *stages, scrubber, *panels.evidence()], className="card main-card"
    )


def _lower() -> list[Component]:
    def caption(text: str) -> Component:
        return html.P(text, className="caption")

    questions = [
        button(claim.question, "load", value=f"claim={claim.key}", **data(pressed=f"claim={claim.key}"))
        for claim in CLAIMS
    ]
    curves = [
        panels.card("penalty", caption("Hatched: the part that no estimator can remove.")),
        panels.card("gain-loss", caption("Gain is no speed-up: labels give the time per solve.")),
        html.Section([html.Div(html.H2("Check the claim"), className="bar"), *questions], className="card claims"),
    ]
    return [
        html.Div(curves, className="lower", **when("view=curves")),
        html.Div([panels.card("picture"), panels.card("steps")], className="lower", **when("view=draw")),
    ]


def layout(screen: Screen) -> Component:
    settings = screen.view.settings
    lead = html.Div([html.H1(EXPLORE.title, id="question"), panels.finding()], className="lead")
    return html.Div([lead, _rail(settings), _main_card(settings), *_lower()], className="explore")
