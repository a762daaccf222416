"""Redraws the Figures page's thumbnails from the figures themselves: `python scripts/thumbnails.py [ID ...]`."""

import sys
from pathlib import Path

import sparsedash
from sparsedash.catalogue.index import EXHIBITS
from sparsedash.files.drawing import render
from sparsedash.files.tables import as_cells

FOLDER = Path(__file__).parents[1] / "assets" / "thumbnails"

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for key in sys.argv[1:] or EXHIBITS:
        figure = sparsedash.figure(key, progress=True)
        content = figure.panel.chart or [line[:4] for line in as_cells(figure.rows)]
        (FOLDER / f"{key}.png").write_bytes(render(content, "png", (440, 240), (figure.title, ""), bare=True))
