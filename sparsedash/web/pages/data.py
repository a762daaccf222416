"""The Your data page: a strip of sources and a drop zone, over the exhibit that they choose."""

from dash import html
from dash.development.base_component import Component

from sparsedash.recovery import DEFAULT_SOLVER
from sparsedash.solvers import SOLVERS
from sparsedash.web.conditions import with_prior
from sparsedash.web.controls import aria, button, data, field, fold, when
from sparsedash.web.own.estimates import Estimates
from sparsedash.web.own.matrix import OwnMatrixSweep, experiment_parameters
from sparsedash.web.own.uploads import KEPT_SECONDS
from sparsedash.web.pages.exhibit import exhibit_layout
from sparsedash.web.panels import route
from sparsedash.web.places import COMPARE, YOUR_FILE, answers_address, upload_at
from sparsedash.web.screen import Screen
from sparsedash.web.uploading import MOST_UPLOAD_BYTES, TOO_LARGE

SOURCES = {
    YOUR_FILE: "Your file",
    "data": "Spikes",
    "data/mri": "MRI",
    "data/radar": "Radar",
    "data/deconvolution": "Seismic",
    COMPARE: "Your solver",
}


def _strip(path: str) -> Component:
    tabs = [
        route(name, answers_address(upload_at(to)) if to == COMPARE else to, **aria(current=str(to == path).lower()))
        for to, name in SOURCES.items()
    ]
    terms = (
        f"MATLAB, Octave, NumPy, Excel, Matrix Market or CSV, up to {MOST_UPLOAD_BYTES // 2**20} MB. Only this"
        f" browser can see it, no link holds it, and it is deleted after {KEPT_SECONDS // 60} minutes."
    )
    zone = [
        button("Choose files", "choose", className="primary"),
        html.P(["or drop them here. ", html.Span(terms)], id="drop-text"),
    ]
    return html.Div(
        [
            html.Nav(tabs, className="tabs", **aria(label="Data")),
            html.Div(zone, id="drop", **data(limit=MOST_UPLOAD_BYTES, refusal=TOO_LARGE)),
        ],
        className="strip",
    )


def _downloads(screen: Screen, path: str, mark: str) -> list[Component]:
    query = "&".join(filter(None, [screen.link.removeprefix("?"), mark and f"upload={mark}"]))

    def files(title: str, name: str, suffixes: tuple[str, ...], condition: str = "") -> Component:
        links = [
            html.A(f".{s}", href=f"export/{path}/{name}.{s}?{query}", download="", **data(download=f"{name}.{s}"))
            for s in suffixes
        ]
        return html.Div([html.Span(title), *links], className="downloads", **when(condition))

    solvers = (
        sorted(SOLVERS.items(), key=lambda each: each[0] != DEFAULT_SOLVER)
        if isinstance(screen.view, Estimates)
        else ()
    )
    parts = [
        files(f"{s.label} estimate", f"estimate-{key}", ("mat", "npz", "csv"), f"solvers={key}") for key, s in solvers
    ]
    if path == COMPARE:
        parts.append(files("The problems", "problems", ("mat", "npz")))
    if path == "data":
        parts.append(files("This sample", "sample", ("mat", "npz")))
    if mark:
        parts.append(button(f"Delete my {'answers' if path == COMPARE else 'file'} now", "forget", className="quiet"))
    return parts


def _experiment(screen: Screen) -> list[Component]:
    if not isinstance(screen.view, OwnMatrixSweep):
        return []
    fields = [html.Div(field(p, screen.view.settings), **when(with_prior(p))) for p in experiment_parameters()]
    return [fold("Metric, signal and noise", fields)]


def layout(screen: Screen, path: str) -> Component:
    mark = upload.mark if (upload := upload_at(path)) else ""
    parts = [_strip(path), exhibit_layout(screen, [], [*_experiment(screen), *_downloads(screen, path, mark)])]
    return html.Div(parts, className="data", **data(upload=mark))


def nothing_uploaded() -> Component:
    text = (
        "Give it A and y to get x, with the noise and the sparsity learned, or A alone to see how well it could do. If"
        " a link brought you here: uploads are never part of a link, and they expire, so the file must be dropped"
        " again."
    )
    return html.Div(
        [_strip(YOUR_FILE), html.Div([html.H1("No file yet"), html.P(text)], className="document")],
        className="data",
    )
