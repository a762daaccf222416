"""A block diagram as a view."""

from collections.abc import Mapping

from sparsedash.charts.diagram import Block, diagram_chart
from sparsedash.experiment.task import Samples
from sparsedash.params import Values
from sparsedash.study.views.base import Canvas, Drawing, Illustration, Panel


class Diagram(Illustration):
    charts = ("diagram",)

    def __init__(self, settings: Values, blocks: tuple[Block, ...], title: str = "The model") -> None:
        super().__init__(settings)
        self.blocks, self.title = blocks, title

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        rows = [
            {"block": b.name, "holds": b.detail.replace("<br>", "; "), "feeds": ", ".join(b.feeds)} for b in self.blocks
        ]
        return Drawing({"diagram": Panel(self.title, diagram_chart(self.blocks, canvas["diagram"]), rows)}, "")
