"""Tells the pages where each figure's frames are."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from sparsedash.study.export import PAPER
from sparsedash.web.publishing.grid import Grid
from sparsedash.web.publishing.looks import LAYOUTS
from sparsedash.web.publishing.site import INDEX, SOURCE, Site
from sparsedash.web.static import ASSETS


def with_index(site: Site, grids: Sequence[Grid]) -> dict[str, Path | bytes]:
    """Every file of the site but its chunks. The index is named by content, so no page meets another build's."""
    figures = {
        grid.exhibit.id: {"folder": grid.folder, "order": grid.order, "length": grid.chunk_length} for grid in grids
    }
    layouts = [layout._asdict() for layout in LAYOUTS]
    known = json.dumps({"figures": figures, "layouts": layouts, "paper": [PAPER.width, PAPER.height]})
    index = f"sparsedash.source.index = {known};\n".encode()
    name = INDEX.replace(".js", f"-{hashlib.sha256(index).hexdigest()[:12]}.js")
    pages = {
        path: html.replace(f'{INDEX}"></script>', f'{name}"></script>').encode() for path, html in site.pages.items()
    }
    return {**site.files, SOURCE: ASSETS / SOURCE.removeprefix("assets/"), name: index, **pages}
