"""Writes the dashboard's components as HTML, for pages that do not run Dash."""

from typing import Any

from dash.development.base_component import Component
from markupsafe import Markup, escape

_ATTRIBUTES = {"className": "class", "htmlFor": "for"}
_HOLD_IDS = ("id", "for", "aria-labelledby", "aria-describedby")


def markup(content: Any, prefix: str | None = None) -> Markup:
    """`content` is a component, text, Markup, None, or a list of those. Text is escaped.

    Within a figure, give a `prefix` to keep its ids apart from the next one's. Each is kept as `data-part` too.
    """
    if isinstance(content, list | tuple):
        return Markup().join(markup(child, prefix) for child in content)
    if not isinstance(content, Component):
        return escape("" if content is None else content)
    record = content.to_plotly_json()
    tag, props = record["type"].lower(), record["props"]
    children = markup(props.pop("children", None), prefix)
    attributes = {_ATTRIBUTES.get(name, name.lower()): value for name, value in props.items() if value is not False}
    if prefix is not None:
        attributes |= {"data-part": attributes["id"]} if "id" in attributes else {}
        attributes |= {name: prefix + attributes[name] for name in _HOLD_IDS if name in attributes}
    written = Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items())
    opening = Markup("<{}{}>").format(tag, written)
    return opening if tag == "img" else opening + children + Markup("</{}>").format(tag)
