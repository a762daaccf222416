"""What surrounds every page, and the pieces that all live pages use."""

from dash import dcc, html
from dash.development.base_component import Component

from sparsedash.web.controls import aria, button, data

DESCRIPTION = "Move a slider and see how close SBL and GAMP come to their Cramér-Rao-type bounds."
INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}
<title>{%title%}</title>
<link rel="icon" href="PREFIXassets/icon.svg">
<link rel="preload" href="PREFIXassets/fonts/inter-latin.woff2" as="font" type="font/woff2" crossorigin>
{%css%}
<script id="plotly-script" defer src="PLOTLY"></script>
</head>
<body data-prefix="PREFIX">
<noscript>sparsedash draws its charts with JavaScript, which is turned off in this browser.</noscript>
{%app_entry%}
{%config%}
{%scripts%}
{%renderer%}
</body>
</html>"""


def chart(element_id: str, description: str) -> Component:
    """`assets/charts.js` draws into it."""
    return html.Div(id=element_id, className="chart", role="group", **aria(label=description), **data(live=""))


def status_bar() -> Component:
    return html.Div(
        [
            html.Span(id="status-text", role="status"),
            button("Run", "run", id="run", className="primary"),
            button("Stop", "stop", id="stop"),
            html.Div(id="progress"),
        ],
        id="status",
        **data(state="running"),
    )


def shell(prefix: str) -> Component:
    header = html.Header(
        [
            html.A(
                [html.Img(src=f"{prefix}assets/icon.svg", alt=""), "sparsedash"],
                href=prefix,
                className="brand",
            ),
            html.Span("After Alhowaish (2019), MS thesis, Arizona State University", className="credit"),
            button("Copy link", "copy", id="copy-link"),
            button("", "theme", id="theme", title="Light or dark", **aria(label="Switch between light and dark")),
        ]
    )
    notes = html.Div(
        [html.Div(id="note-list"), button("Dismiss", "dismiss", className="quiet")], id="notes", role="alert"
    )
    stores = [dcc.Store(id=name) for name in ("route", "opened", "request", "reply")]
    return html.Div([header, notes, html.Main(id="page"), *stores])
