"""Tells the pages where each figure's frames are."""

import json
from collections.abc import Sequence

from sparsedash.study.export import PAPER
from sparsedash.web.publishing.bundles import Files, bundled
from sparsedash.web.publishing.grid import Grid
from sparsedash.web.publishing.looks import LAYOUTS
from sparsedash.web.publishing.site import INDEX, SOURCE, Site
from sparsedash.web.static import ASSETS


def _index(grids: Sequence[Grid]) -> bytes:
    figures = {
        grid.exhibit.id: {"folder": grid.folder, "order": grid.order, "length": grid.chunk_length} for grid in grids
    }
    layouts = [layout._asdict() for layout in LAYOUTS]
    index = json.dumps({"figures": figures, "layouts": layouts, "paper": [PAPER.width, PAPER.height]})
    return f"sparsedash.source.index = {index};\n".encode()


def _with_first_chunk(html: str, path: str, grids: Sequence[Grid]) -> str:
    """Adds a script tag for the first chunk, so that it loads with the scripts and not a round trip later."""
    shown = [(place, grid) for grid in grids if (place := html.find(f' data-figure="{grid.exhibit.id}"')) >= 0]
    if not shown:
        return html
    _, grid = min(shown, key=lambda pair: pair[0])
    address = "../" * path.count("/") + grid.first_chunk.path
    return html.replace("</head>", f'<script src="{address}" defer></script>\n</head>', 1)


def with_index(site: Site, grids: Sequence[Grid]) -> Files:
    """Every file of the site but its chunks."""
    pages = {path: _with_first_chunk(html, path, grids) for path, html in site.pages.items()}
    return bundled(pages, {**site.files, SOURCE: ASSETS / SOURCE.removeprefix("assets/"), INDEX: _index(grids)})
