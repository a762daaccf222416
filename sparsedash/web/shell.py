"""What surrounds every page."""

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.web.controls import aria, button, data
from sparsedash.web.panels import route

DESCRIPTION = "Move a slider and see how close SBL and GAMP come to their Cramér-Rao-type bounds."
MENU = {"": "Explore", "figures": "Figures", "lessons": "Lessons", "data": "Your data", "method": "Method"}
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
<base href="PREFIX">
{%metas%}
<!--preview-->
<title>{%title%}</title>
<link rel="icon" href="assets/icon.svg">
<link rel="preload" href="assets/fonts/inter-latin.woff2" as="font" type="font/woff2" crossorigin>
{%css%}
<script id="plotly-script" defer src="PLOTLY"></script>
</head>
<body data-network="NETWORK">
<noscript>sparsedash draws its charts with JavaScript, which is turned off in this browser.</noscript>
{%app_entry%}
{%config%}
{%scripts%}
{%renderer%}
</body>
</html>"""
_FORMATS = {
    "pdf": "PDF",
    "svg": "SVG",
    "png": "PNG",
    "csv": "CSV",
    "trials.csv": "CSV of every trial",
    "tex": "LaTeX table",
}


def tab_title(name: str) -> str:
    return f"{name} · sparsedash" if name else "sparsedash"


def _export_dialog() -> Component:
    links = [html.A(name, className="button", download="", **data(format=suffix)) for suffix, name in _FORMATS.items()]
    parts = [
        html.Div([html.H2(id="export-title"), button("Close", "close", className="quiet")], className="bar"),
        html.Div(links, className="formats"),
        html.P(
            "Each file carries the seed and the version, and holds the trials done so far. The CSV has every column"
            " and every setting.",
            className="caption",
        ),
        html.H3("To make it again"),
        html.Pre(id="export-recipe", tabIndex=0),
        html.Section(
            [
                html.Div([html.H3("Copy as a study block"), button("Copy", "copyBlock")], className="bar"),
                html.Pre(id="export-block", tabIndex=0),
            ],
            id="export-study",
        ),
        html.H3("The numbers"),
        html.Div(id="export-table", className="table", tabIndex=0),
    ]
    return html.Dialog(parts, id="export", **aria(labelledby="export-title"))


def _share_dialog() -> Component:
    local = "Only this machine can open it. For phones on the same network, run: sparsedash serve --host 0.0.0.0"
    unframed = "Use the link. This page takes visitors' files, so other sites may not show it in a frame."
    parts = [
        html.Div(
            [html.H2("Share this view", id="share-title"), button("Close", "close", className="quiet")], className="bar"
        ),
        html.Img(id="share-qr", alt="A QR code of the link below"),
        html.Pre(id="share-link"),
        html.P(local, id="share-local", className="caption"),
        html.H3("Sliders to show"),
        html.Div(id="share-controls"),
        html.H3("For a course page"),
        html.Pre(id="share-embed"),
        html.P(unframed, id="share-unframed", className="caption"),
    ]
    return html.Dialog(parts, id="share", **aria(labelledby="share-title"))


def shell() -> Component:
    header = html.Header(
        [
            route([html.Img(src="assets/icon.svg", alt=""), "sparsedash"], "", className="brand"),
            html.Nav(
                [route(name, path) for path, name in MENU.items()] + [button("Share", "share")],
                id="menu",
                **aria(label="Pages"),
            ),
            button("Present", "present", id="present"),
            button("Share", "share", id="share-button"),
            button("Copy link", "copy", id="copy-link"),
            button("", "theme", id="theme", title="Light or dark", **aria(label="Switch between light and dark")),
            button("Menu", "menu", id="menu-button", **aria(controls="menu", expanded="false")),
        ]
    )
    notes = html.Div(
        [html.Div(id="note-list"), button("Dismiss", "dismiss", className="quiet")], id="notes", role="alert"
    )
    stores = [dcc.Store(id=name) for name in ("route", "opened")]
    return html.Div([header, notes, html.Main(id="page"), _export_dialog(), _share_dialog(), *stores])
