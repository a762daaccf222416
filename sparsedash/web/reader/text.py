"""An author's Markdown as HTML. Their own HTML stays text, and TeX is left for KaTeX to set in the browser."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

IMAGES = "images/"
"""Where a study's own images are, from the site's root."""
_SCHEMES = ("", "http", "https", "mailto")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return (url.partition(":")[0].lower() if re.match(r"[^/?#]*:", url) else "") in _SCHEMES


def _is_remote(address: str) -> bool:
    return bool(re.match(r"\w+:|//", address))


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """A page asks nothing of other sites, so an image from one becomes a link."""
    token = tokens[index]
    address, words = str(token.attrs["src"]), renderer.renderInlineAsText(token.children, options, env)
    if _is_remote(address):
        return Markup('<a href="{}">{}</a>').format(address, words or address)
    return Markup('<img src="{}" alt="{}">').format(env["root"] + IMAGES + address.removeprefix("./"), words)


def _math(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    if token.type == "math_inline":
        return Markup('<span class="math">{}</span>').format(token.content)
    # A long equation scrolls, which a keyboard can do only where it has the focus.
    return Markup('<span class="math display" tabindex="0">{}</span>').format(token.content.strip())


def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # With these, "$5 and $10" is money.
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _math)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("table_open", lambda *_: '<div class="table prose" tabindex="0"><table>')
    parser.add_render_rule("table_close", lambda *_: "</table></div>")
    return parser


_PARSER = _parser()


def markdown(text: str, root: str = "", anchors: dict[str, Markup | None] | None = None) -> Markup:
    """Blocks of text, to go in an element of class `text`. `root` is the way from the page to the site's root.

    Each heading gets an id that is not yet in `anchors`, and is added there, with its words if it starts a section.
    """
    anchors = {} if anchors is None else anchors
    env = {"root": root}
    tokens = _PARSER.parse(text, env)
    for token, words in pairwise(tokens):
        if token.type == "heading_open":
            # The title is the page's only heading of the first rank.
            is_section = token.tag in ("h1", "h2")
            anchor = stem = "-".join(re.findall(r"\w+", plain(words.content).lower())) or "section"
            copies = 1
            while anchor in anchors:
                anchor = f"{stem}-{(copies := copies + 1)}"
            anchors[anchor] = inline(words.content, root) if is_section else None
            token.attrSet("id", anchor)
        if token.tag == "h1":
            token.tag = "h2"
    html = _PARSER.renderer.render(tokens, _PARSER.options, env)
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))


def inline(text: str, root: str = "") -> Markup:
    """One line, such as a title."""
    return Markup(_PARSER.renderInline(text, {"root": root}))


def plain(text: str) -> str:
    """One line without its marks, for a tab's title."""
    return inline(text).striptags()


def images_in(text: str) -> Iterator[str]:
    """The files that the text shows, as paths from the study's folder."""
    for block in _PARSER.parse(text):
        for token in block.children or ():
            if token.type == "image" and not _is_remote(address := str(token.attrs["src"])):
                yield unquote(urlsplit(address).path).removeprefix("./")
