"""The Your data page: a strip of sources and a drop zone, over the exhibit that they choose."""

from dash import html
from dash.development.base_component import Component

from sparsedash.own.comparison import Comparison
from sparsedash.own.estimates import Estimates
from sparsedash.own.uploads import KEPT_SECONDS
from sparsedash.solvers import SOLVERS
from sparsedash.web.controls import aria, button, data, when
from sparsedash.web.pages.exhibit import exhibit_layout
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen
from sparsedash.web.uploading import MOST_UPLOAD_BYTES, TOO_LARGE

SOURCES = {
    "data/upload": "Your file",
    "data": "Spikes",
    "data/mri": "MRI",
    "data/radar": "Radar",
    "data/compare": "Your solver",
}


def _strip(path: str) -> Component:
    tabs = [route(name, address, **aria(current=str(address == path).lower())) for address, name in SOURCES.items()]
    terms = (
        f".mat, .npz, .npy or CSV, up to {MOST_UPLOAD_BYTES // 2**20} MB. Only this browser can see it, no link holds"
        f" it, and it is deleted after {KEPT_SECONDS // 60} minutes."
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


def _files(title: str, name: str, suffixes: tuple[str, ...], condition: str = "") -> Component:
    links = [
        html.A(f".{s}", href=f"export/data/{name}.{s}", download="", **data(download=f"{name}.{s}")) for s in suffixes
    ]
    return html.Div([html.Span(title), *links], className="downloads", **when(condition))


def _downloads(screen: Screen, path: str) -> list[Component]:
    if isinstance(screen.view, Comparison):
        return [_files("The problems", "problems", ("mat", "npz"))]
    solvers = SOLVERS.items() if isinstance(screen.view, Estimates) else ()
    files = [
        _files(f"{s.label} estimate", f"estimate-{key}", ("mat", "npz", "csv"), f"solvers={key}") for key, s in solvers
    ]
    if path == "data/upload":
        return [*files, button("Delete my file now", "forget", className="quiet")]
    return [*files, _files("This sample", "sample", ("mat", "npz"))] if path == "data" else files


def layout(screen: Screen, path: str) -> Component:
    return html.Div([_strip(path), exhibit_layout(screen, [], _downloads(screen, path))], className="data")


def nothing_uploaded() -> Component:
    text = (
        "Give it A and y to get x, with the noise and the sparsity learned, or A alone to see how well it could do. If"
        " a link brought you here: uploads are never part of a link, and they expire, so the file must be dropped"
        " again."
    )
    return html.Div(
        [_strip("data/upload"), html.Div([html.H1("No file yet"), html.P(text)], className="document")],
        className="data",
    )
