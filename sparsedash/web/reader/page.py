"""What surrounds a page that does not run Dash, and the files that it needs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dash import html
from markupsafe import Markup

from sparsedash.web.controls import aria, button
from sparsedash.web.dialogs import export_dialog, menu_button, notes, share_dialog, theme_button
from sparsedash.web.reader.markup import markup
from sparsedash.web.static import ASSETS, PLOTLY_PATH

_STYLES = ("base.css", "controls.css", "documents.css", "explore.css", "teaching.css", "reader/reader.css")
_EARLY = ("0-namespace.js", "look.js")
"""These run before the page shows, so that it never flashes in the wrong theme."""
_ALWAYS = ("dialogs.js", "files.js", "tables.js", "reader/source.js", "reader/place.js", "reader/share.js")
_FOR_FIGURES = (
    "charts.js",
    "steering.js",
    "terms.js",
    *(f"reader/{name}.js" for name in ("figures", "sliders", "links", "presenter", "export")),
)
_FOR_MATHEMATICS = ("reader/mathematics.js",)
_ON_DEMAND = {"qr": "vendor/qrcode-generator-2.0.4", "mathematics": "vendor/katex-0.19.16"}
_DOCUMENT = Markup("""<!DOCTYPE html>
<html lang="en" data-root="{root}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<meta property="og:title" content="{title}">
<link rel="icon" href="{root}assets/icon.svg">
{head}
</head>
<body data-network="{network}">
<noscript>The charts and equations need JavaScript, which is turned off in this browser.</noscript>
{body}
</body>
</html>
""")


# An author's quotation marks are escaped, so their text cannot pass for either of these.
def _has_figures(body: str) -> bool:
    return ' data-figure="' in body


def _has_mathematics(body: str) -> bool:
    return '<span class="math' in body


def _scripts(body: str) -> tuple[str, ...]:
    return _ALWAYS + _FOR_FIGURES * _has_figures(body) + _FOR_MATHEMATICS * _has_mathematics(body)


def _header(root: str, menu: Mapping[str, str], current: str | None, has_figures: bool) -> Any:
    buttons = [
        button("Present", "present", id="present") if has_figures else None,
        button("Share", "share", id="share-button"),
        theme_button(),
    ]
    if not menu:
        return html.Header(buttons)
    links = [
        html.A(name, href=root + address, **(aria(current="page") if address == current else {}))
        for address, name in menu.items()
    ]
    icon = html.Img(src=f"{root}assets/icon.svg", alt="")
    brand = html.A([icon, "sparsedash"], href=root + next(iter(menu)), className="brand")
    pages = html.Nav([*links, button("Share", "share")], id="menu", **aria(label="Pages"))
    return html.Header([brand, pages, *buttons, menu_button()])


def _surroundings() -> list[Any]:
    local = "Only this machine can open it. Once the site is on the web, the link and the code work for anyone."
    unpublished = html.P(local, id="share-unpublished", className="caption", hidden=True)
    return [
        export_dialog(about_files="These are of the figure as it stands, with its sliders where they are now."),
        share_dialog(unpublished, html.P(button("Copy link", "copy"))),
    ]


def page(
    title: str,
    body: Any,
    root: str = "",
    menu: Mapping[str, str] = {},
    scripts: Sequence[str] = (),
    *,
    current: str | None = None,
    description: str = "",
    network_address: str = "",
) -> str:
    """A whole HTML document around `body`, which is Markup or components.

    `root` is the way from the page to the site's root: "", or such as "../../". `menu` has the name of each address,
    the home page first, and `current` is one of them. `scripts` run last, and one must set `sparsedash.source` if the
    body has figures. Those addresses are all from the site's root.
    """
    body = markup(body)
    head = [Markup('<link rel="stylesheet" href="{}assets/{}">').format(root, name) for name in _STYLES]
    if description:
        head.append(Markup('<meta name="description" property="og:description" content="{}">').format(description))
    if _has_figures(body):
        # Not deferred, or the scripts after it could not ask for frames while it loads.
        head.append(Markup('<script id="plotly-script" async src="{}{}"></script>').format(root, PLOTLY_PATH))
    head += [Markup('<script src="{}assets/{}"></script>').format(root, name) for name in _EARLY]
    later = [*(f"assets/{name}" for name in _scripts(body)), *scripts]
    head += [Markup('<script defer src="{}{}"></script>').format(root, address) for address in later]
    parts = [_header(root, menu, current, _has_figures(body)), notes(), html.Main(body, id="page"), *_surroundings()]
    return str(
        _DOCUMENT.format(
            root=root, title=title, head=Markup("\n").join(head), network=network_address, body=markup(parts)
        )
    )


def asset_files(document: str) -> dict[str, Path]:
    """What a document from `page` needs, by address from the site's root, apart from its extra `scripts`."""
    folders = ["fonts", _ON_DEMAND["qr"], *[_ON_DEMAND["mathematics"]] * _has_mathematics(document)]
    plotly = [PLOTLY_PATH.removeprefix("assets/"), "vendor/LICENSE.txt"] * _has_figures(document)
    files = [ASSETS / name for name in ("icon.svg", *_STYLES, *_EARLY, *_scripts(document), *plotly)]
    files += [file for folder in folders for file in sorted((ASSETS / folder).rglob("*")) if file.is_file()]
    return {f"assets/{file.relative_to(ASSETS).as_posix()}": file for file in files}
