"""What surrounds every page."""

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.web import glossary
from sparsedash.web.controls import aria, button
from sparsedash.web.dialogs import export_dialog, menu_button, notes, share_dialog, theme_button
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


def tab_title(name: str) -> str:
    return f"{name} · sparsedash" if name else "sparsedash"


def _export_dialog() -> Component:
    bar = html.Div([html.H3("Copy as a study block"), button("Copy", "copyBlock")], className="bar")
    return export_dialog(html.Section([bar, html.Pre(id="export-block", tabIndex=0)], id="export-study"))


def _share_dialog() -> Component:
    unframed = "Use the link. This page takes visitors' files, so other sites may not show it in a frame."
    return share_dialog(
        html.H3("Sliders to show"),
        html.Div(id="share-controls"),
        html.H3("For a course page"),
        html.Pre(id="share-embed"),
        html.P(unframed, id="share-unframed", className="caption"),
    )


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
            theme_button(),
            menu_button(),
        ]
    )
    stores = [dcc.Store(id=name) for name in ("route", "opened")]
    return html.Div(
        [header, notes(), html.Main(id="page"), _export_dialog(), _share_dialog(), glossary.index(), *stores]
    )
