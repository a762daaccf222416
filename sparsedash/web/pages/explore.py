"""The Explore page. All its views are laid out at once, and `when` shows those that the state calls for."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from sparsedash.bounds.base import Bound
from sparsedash.experiment.models import MODELS
from sparsedash.experiment.settings import MODEL, THESIS_SIZES, methods
from sparsedash.method import Method
from sparsedash.params import TARGET, Choice, Values
from sparsedash.study.catalogue.claims import CLAIMS
from sparsedash.study.catalogue.explore import EXPLORE, VIEW
from sparsedash.study.views.one_draw import STEP
from sparsedash.web import panels
from sparsedash.web.controls import aria, button, checklist, data, field, fold, select, slider, slider_group, when
from sparsedash.web.screen import Screen

_FOLDS = {
    "Matrix and model": ("matrix", "condition", "field", "support", "noise", "c", "variances", "power", "noise_var"),
    "Trials, seed and scale": ("trials", "cell_trials", "success", "seed", "scale"),
}
_SHOWN_WHEN = {
    **{p.name: f"model={key}" for key, model in MODELS.items() for p in model.own()},
    "b": "model=sparse",
    "T": "model=compressible",
    **dict.fromkeys(("trials", "methods"), "view=curves"),
    **dict.fromkeys(("cell_trials", "success"), "view=phase"),
    "condition": "matrix=conditioned",
    "c": "noise=random",
    "scale": "view=curves,draw",
}
SWEEPABLE = tuple(dict.fromkeys(parameter for model in MODELS.values() for parameter in model.sliders))
_SPARSE = when("model=sparse")


def _switch(parameter: Choice, action: str, **more: Any) -> Component:
    name = parameter.name
    buttons = [
        button(label, action, value=f"{name}={key}", **data(pressed=f"{name}={key}"))
        for key, label in parameter.options.items()
    ]
    return html.Div(buttons, className="tabs", role="group", id=f"switch-{name}", **aria(label=parameter.label), **more)


def _method_boxes() -> Component:
    def condition(method: Method) -> str:
        return f"model={method.model}" + (f"&target={method.target}" if isinstance(method, Bound) else "")

    offered = {key: (method.label, condition(method)) for key, method in methods().items() if method.listed}
    return checklist("methods", "Methods", offered)


def _rail(settings: Values) -> Component:
    known = EXPLORE.parameters()

    def fields(names: Iterable[str], conditions: Mapping[str, str] = _SHOWN_WHEN) -> list[Component]:
        return [html.Div(field(known[name], settings), **when(conditions.get(name, ""))) for name in names]

    readers: dict[str, list[str]] = {}
    for method in methods().values():
        for parameter in method.reads:
            readers.setdefault(parameter.name, []).append(method.model)
    placed = {p.name for p in SWEEPABLE} | {name for names in _FOLDS.values() for name in names} | set(_SHOWN_WHEN)
    tuning = {name: f"model={','.join(sorted(set(models)))}" for name, models in readers.items() if name not in placed}
    presets = {f"N={N}&M={M}&L={L}": f"N {N}, M {M}, L {L}" for N, M, L in THESIS_SIZES}
    as_listed = button("Run SBL as listed", "set", value="update=em&tol=0.01", **_SPARSE)
    more = [
        html.Div(select("preset", "Thesis size", {"": "Custom", **presets}), **_SPARSE),
        html.Div(fold("Solvers and bounds", [_method_boxes()]), **when("view=curves")),
        *(fold(title, fields(names)) for title, names in _FOLDS.items()),
        fold("Solver settings", [*fields(tuning, tuning), as_listed]),
        button("Reset everything", "load", value="", className="quiet"),
        html.P(
            ["After Alhowaish (2019) and Prasad (2012). ", panels.route("Method and sources", "method")],
            className="caption",
        ),
    ]
    modes = [_switch(MODEL, "mode"), _switch(TARGET, "mode", **when("model=compressible"))]
    parts = [
        html.Div(modes, className="modes"),
        slider_group(SWEEPABLE, settings, _SHOWN_WHEN),
        html.Div(more, className="more"),
    ]
    return html.Aside(parts, className="rail", **aria(label="Settings"))


def _main_card(settings: Values) -> Component:
    tools = {
        "curves": [
            select("sweep", "Against", {p.name: p.label for p in SWEEPABLE}, conditions=_SHOWN_WHEN),
            button("Pin", "pin", id="pin", title="Keep these curves as ghosts"),
        ],
        "draw": [button("New draw", "draw")],
        "phase": [field(EXPLORE.parameters()["solver"], settings)],
    }
    charts = {"curves": "mse", "draw": "spikes", "phase": "phase"}
    bar = [
        _switch(VIEW, "set", **_SPARSE),
        html.Div(field(VIEW, settings), className="view-menu", **_SPARSE),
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
        panels.card("gain-loss", caption("Gain is no speed-up: labels give the time per solve."), **_SPARSE),
        panels.card("scope", is_table=True, **when("model=compressible")),
        html.Section(
            [html.Div(html.H2("Check the claim"), className="bar"), *questions], className="card claims", **_SPARSE
        ),
    ]
    return [
        html.Div(curves, className="lower", **when("view=curves")),
        html.Div([panels.card("picture"), panels.card("steps")], className="lower", **when("view=draw")),
    ]


def layout(screen: Screen) -> Component:
    settings = screen.view.settings
    # Presenter mode has no room for the lower cards, so it opens the questions as a menu.
    claims = button(
        "Check the claim", "menu", id="claims-button", **aria(expanded="false"), **when("view=curves&model=sparse")
    )
    lead = html.Div([html.H1(EXPLORE.title, id="question"), claims, panels.finding()], className="lead")
    return html.Div([lead, _rail(settings), _main_card(settings), *_lower()], className="explore")
