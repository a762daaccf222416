"""The Explore page. All its views are laid out at once, and `when` shows those that the state calls for."""

from dataclasses import replace
from typing import Any

from dash import html
from dash.development.base_component import Component

from sparsedash.experiment.models import MODELS
from sparsedash.experiment.settings import MODEL, THESIS_SIZES, methods, numeric_settings
from sparsedash.params import PRECISION, TARGET, TRIALS, Choice, Parameter, Values, listed
from sparsedash.study.claim import Claim
from sparsedash.study.explore import VIEW, Explore
from sparsedash.study.library import Library
from sparsedash.study.views.one_draw import STEP
from sparsedash.web import conditions, glossary, panels
from sparsedash.web.controls import aria, both, button, checklist, data, field, fold, select, slider, slider_group, when
from sparsedash.web.screen import Screen

_SLIDERS = tuple(dict.fromkeys(parameter for model in MODELS.values() for parameter in model.sliders))
_SPARSE = when("model=sparse")


def _switch(parameter: Choice, action: str, **more: Any) -> Component:
    name = parameter.name
    buttons = [
        button(label, action, value=f"{name}={key}", **data(pressed=f"{name}={key}"))
        for key, label in parameter.options.items()
    ]
    return html.Div(buttons, className="tabs", role="group", id=f"switch-{name}", **aria(label=parameter.label), **more)


def _method_boxes() -> Component:
    offered = {key: (method.label, conditions.is_offered(method)) for key, method in methods().items() if method.listed}
    return checklist("methods", "Methods", offered)


def _axis_menu(name: str, settings: Values) -> Component:
    """Every number that has an effect, those with sliders first. The second axis leaves out the first."""
    numbers, menu = {p.name: p for p in _SLIDERS} | numeric_settings(), Explore().parameters()[name]
    assert isinstance(menu, Choice)
    shown = {key: conditions.has_effect(parameter) for key, parameter in numbers.items()}
    if name == "across":
        shown = {key: both(shown[key], "sweep=" + ",".join(each for each in numbers if each != key)) for key in shown}
    order = [*(key for key in menu.options if key not in numbers), *numbers]
    return field(replace(menu, options={key: menu.options[key] for key in order}), settings, shown)


def _folded(parameter: Parameter, settings: Values) -> Component:
    name, shown = parameter.name, conditions.has_effect(parameter)
    if name == "across":
        control = _axis_menu(name, settings)
    elif parameter in _SLIDERS:
        control, shown = (
            field(parameter, settings, key=f"{name}-folded"),
            both(shown, conditions.lacks_slider(parameter)),
        )
    elif parameter is TRIALS:
        # With no default, the box may be emptied, which hands the choice back to the precision.
        control = field(replace(TRIALS, default=None), settings)
    else:
        control = field(parameter, settings, conditions.of_metrics() if name == "metric" else {})
    return html.Div(control, **when(shown))


def _folds() -> dict[str, list[Parameter]]:
    """What a prior, a model or a method declares for itself finds its place here."""
    known = Explore().parameters()
    of_models = [p.name for model in MODELS.values() for p in model.own() if p not in (TARGET, PRECISION, *_SLIDERS)]
    scenario = ["matrix", "condition", "matrices", "T", *of_models, "noise_error_db"]
    sampling = [PRECISION.name, "trials", "cell_trials", "success"]
    names = {
        "Matrix and model": scenario,
        "Metric, trials and seed": ["metric", "scale", "across", *sampling, "seed"],
        "Solver settings": [p.name for p in known.values() if conditions.readers_of(p) and p.name not in scenario],
    }
    return {title: [known[name] for name in dict.fromkeys(listed)] for title, listed in names.items()}


def _rail(settings: Values, credits: tuple[str, ...]) -> Component:
    folds = {title: [_folded(parameter, settings) for parameter in listed] for title, listed in _folds().items()}
    folds["Solver settings"].append(button("Run SBL as listed", "set", value="update=em&tol=0.01", **_SPARSE))
    presets = {f"N={N}&M={M}&L={L}": f"N {N}, M {M}, L {L}" for N, M, L in THESIS_SIZES}
    after = f"After {listed(credits)}. " if credits else ""
    more = [
        html.Div(select("preset", "Thesis size", {"": "Custom", **presets}), **_SPARSE),
        html.Div(fold("Solvers and bounds", [_method_boxes()]), **when("view=curves")),
        *(fold(title, controls) for title, controls in folds.items()),
        button("Reset everything", "load", value="", className="quiet"),
        html.P(
            [after, panels.route("Method and sources", "method")],
            className="caption",
        ),
        glossary.in_rail(),
    ]
    modes = [_switch(MODEL, "mode"), _switch(TARGET, "mode", **when("model=compressible"))]
    parts = [
        html.Div(modes, className="modes"),
        slider_group(_SLIDERS, settings, {p.name: conditions.has_slider(p) for p in _SLIDERS}),
        html.Div(more, className="more"),
    ]
    return html.Aside(parts, className="rail", **aria(label="Settings"))


def _main_card(settings: Values) -> Component:
    tools = {
        "curves": [
            _axis_menu("sweep", settings),
            button("Pin", "pin", id="pin", title="Keep these curves as ghosts"),
        ],
        "draw": [button("New draw", "draw")],
        "phase": [field(Explore().parameters()["solver"], settings)],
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


def _lower(claims: list[Claim]) -> list[Component]:
    def caption(text: str) -> Component:
        return html.P(text, className="caption")

    questions = [
        button(claim.question, "load", value=f"claim={claim.key}", **data(pressed=f"claim={claim.key}"))
        for claim in claims
    ]
    curves = [
        panels.card("penalty", caption("Hatched: the part that no estimator can remove.")),
        panels.card("gain-loss", caption("Gain is no speed-up: labels give the time per solve."), **_SPARSE),
        panels.card("scope", is_table=True, **when("model=compressible")),
    ]
    if claims:
        heading = html.Div(html.H2("Check the claim"), className="bar")
        curves.append(html.Section([heading, *questions], className="card claims", **_SPARSE))
    return [
        html.Div(curves, className="lower", **when("view=curves")),
        html.Div([panels.card("picture"), panels.card("steps")], className="lower", **when("view=draw")),
    ]


def layout(library: Library, screen: Screen) -> Component:
    settings, claims = screen.view.settings, [claim for claim in library.claims if claim.listed]
    # Presenter mode has no room for the lower cards, so it opens the questions as a menu.
    menu = button(
        "Check the claim", "menu", id="claims-button", **aria(expanded="false"), **when("view=curves&model=sparse")
    )
    heading = html.H1(screen.exhibit.title, id="question")
    lead = html.Div([heading, *([menu] if claims else []), panels.finding()], className="lead")
    return html.Div(
        [lead, _rail(settings, library.credits), _main_card(settings), *_lower(claims)], className="explore"
    )
