"""Redraws the Figures page's thumbnails from the figures themselves: `python scripts/thumbnails.py [ID ...]`."""

import sys
from pathlib import Path

import sparsedash
from sparsedash.charts.drawing import render
from sparsedash.charts.theme import Look
from sparsedash.io.tables import as_cells
from sparsedash.study.built_in import built_in
from sparsedash.study.views.base import Canvas
from sparsedash.study.views.diagram import Diagram
from sparsedash.study.views.printed import ZeroBlocks

FOLDER = Path(__file__).parents[1] / "assets" / "thumbnails"
WIDTH, HEIGHT = 440, 240


def thumbnail(key: str) -> bytes:
    """Curves go without their text. Blocks say nothing without it, so they are laid out for this size."""
    figure = sparsedash.figure(key, progress=True)
    panel, worded = figure.panel, isinstance(figure.view, Diagram | ZeroBlocks)
    if worded:
        small = Canvas(Look(standalone=True, width=WIDTH, height=HEIGHT))
        panel = figure.view.draw(figure.samples, small).panels[figure.view.charts[0]]
    content = panel.chart or [line[:4] for line in as_cells(figure.rows)]
    return render(content, "png", (WIDTH, HEIGHT), (figure.title, ""), bare=not worded)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for key in sys.argv[1:] or built_in().exhibits:
        (FOLDER / f"{key}.png").write_bytes(thumbnail(key))
