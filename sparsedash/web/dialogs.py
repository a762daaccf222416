"""The dialogs, notes and buttons that both the dashboard and a study's page have. See `assets/dialogs.js`."""

from dash import html
from dash.development.base_component import Component

from sparsedash.web.controls import aria, button, data

_FORMATS = {
    "pdf": "PDF",
    "svg": "SVG",
    "png": "PNG",
    "csv": "CSV",
    "trials.csv": "CSV of every trial",
    "tex": "LaTeX table",
}
_ABOUT_FILES = (
    "Each file carries the seed and the version, and holds the trials done so far. The CSV has every column"
    " and every setting."
)


def _dialog(name: str, title: str, *parts: Component) -> Component:
    bar = html.Div([html.H2(title, id=f"{name}-title"), button("Close", "close", className="quiet")], className="bar")
    return html.Dialog([bar, *parts], id=name, **aria(labelledby=f"{name}-title"))


def export_dialog(*more: Component, about_files: str = _ABOUT_FILES) -> Component:
    """`more` follows the command."""
    links = [html.A(name, className="button", download="", **data(format=suffix)) for suffix, name in _FORMATS.items()]
    return _dialog(
        "export",
        "Export",
        html.Div(links, className="formats"),
        html.P(about_files, className="caption"),
        html.H3("To make it again"),
        html.Pre(id="export-recipe", tabIndex=0),
        *more,
        html.H3("The numbers"),
        html.Div(id="export-table", className="table", tabIndex=0),
    )


def share_dialog(*more: Component) -> Component:
    local = "Only this machine can open it. For phones on the same network, run: sparsedash serve --host 0.0.0.0"
    return _dialog(
        "share",
        "Share this view",
        html.Img(id="share-qr", alt="A QR code of the link below"),
        html.Pre(id="share-link"),
        html.P(local, id="share-local", className="caption", hidden=True),
        *more,
    )


def notes() -> Component:
    parts = [html.Div(id="note-list"), button("Dismiss", "dismiss", className="quiet")]
    return html.Div(parts, id="notes", role="alert")


def theme_button() -> Component:
    return button("", "theme", id="theme", title="Light or dark", **aria(label="Switch between light and dark"))


def menu_button() -> Component:
    return button("Menu", "menu", id="menu-button", **aria(controls="menu", expanded="false"))
