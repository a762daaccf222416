"""The glossary on the Method page, and what `assets/terms.js` needs to link other pages' terms to it."""

import json

from dash import html
from dash.development.base_component import Component

from sparsedash.study.glossary import Term, terms
from sparsedash.web.controls import data
from sparsedash.web.panels import route

_ADDRESS = "method#glossary"


def _anchor(term: Term) -> str:
    return "term-" + term.name.lower().replace(" ", "-")


def definitions() -> Component:
    entries = [html.Div([html.Dt(term.name), html.Dd(term.definition)], id=_anchor(term)) for term in terms()]
    return html.Dl(entries, className="glossary")


def index() -> Component:
    """A hidden link, of which each term's is a copy. A site with no Method page leaves it out, and has no links."""
    listed = [
        {
            "anchor": _anchor(t),
            "name": t.name,
            "tip": t.definition.split(". ")[0],
            "words": t.words,
            "setting": t.setting,
        }
        for t in terms()
        if t.words or t.setting
    ]
    return route("", _ADDRESS, id="term-index", hidden=True, **data(index=json.dumps(listed, ensure_ascii=False)))


def in_rail() -> Component:
    """A chart's labels cannot be links, so its terms are listed here."""
    return html.P([route("Glossary", _ADDRESS), html.Span(className="chart-terms")], className="caption terms")
