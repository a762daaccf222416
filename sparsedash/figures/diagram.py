"""A block diagram. It is a chart like any other, so it follows the theme and exports the same way."""

from dataclasses import dataclass

from sparsedash.figures.parts import HIDDEN_AXIS, SILENT, Part, labels
from sparsedash.figures.theme import Chart, Look


@dataclass(frozen=True)
class Block:
    name: str
    detail: str
    stage: int
    """Left to right, or top to bottom on a phone."""
    lane: float
    """Across the flow, from 0."""
    hue: str = "grey"
    feeds: tuple[str, ...] = ()
    address: str = ""
    """Where a click on it leads."""


def diagram_chart(blocks: tuple[Block, ...], look: Look) -> Chart:
    def at(stage: float, lane: float) -> tuple[float, float]:
        return (lane, stage) if look.compact else (stage, lane)

    half_along, half_across = (0.36, 0.46) if look.compact else (0.41, 0.36)
    by_name, boxes, arrows = {block.name: block for block in blocks}, [], []
    for block in blocks:
        x0, y0 = at(block.stage - half_along, block.lane - half_across)
        x1, y1 = at(block.stage + half_along, block.lane + half_across)
        paint = {"fillcolor": look.colour(block.hue, 0.1), "line": {"color": look.colour(block.hue), "width": 1.5}}
        boxes.append({"type": "rect", "x0": x0, "y0": y0, "x1": x1, "y1": y1, "layer": "below"} | paint)
        for target in (by_name[name] for name in block.feeds):
            lane = block.lane + 0.6 * (target.lane - block.lane)
            start, end = at(block.stage + half_along, lane), at(target.stage - half_along - 0.03, lane)
            arrows.append({"x": [start[0], end[0]], "y": [start[1], end[1]]})
    ink = look.colour("muted")
    head = {"symbol": "triangle-down" if look.compact else "triangle-right", "size": [0, 10], "color": ink}
    style = {"mode": "lines+markers", "line": {"color": ink, "width": 1.5}, "marker": head | {"opacity": 1}} | SILENT
    x, y = zip(*(at(block.stage, block.lane) for block in blocks), strict=True)
    text = labels(x, y, [f"<b>{b.name}</b><br>{b.detail}" for b in blocks], look.colour("ink"), "middle center")
    text["textfont"] |= {"weight": 400, "size": look.font_size - 1}
    (left, top), (right, bottom) = (
        at(-0.45, -0.5),
        at(max(block.stage for block in blocks) + 0.45, max(block.lane for block in blocks) + 0.5),
    )
    axes: Part = {"xaxis": HIDDEN_AXIS | {"range": [left, right]}, "yaxis": HIDDEN_AXIS | {"range": [bottom, top]}}
    data = [*(arrow | style for arrow in arrows), text]
    if any(block.address for block in blocks):
        targets = {"x": x, "y": y, "customdata": [block.address for block in blocks], "hoverinfo": "none"}
        data.append(targets | {"mode": "markers", "marker": {"size": 70, "color": look.colour("ground", 0)}})
    return {"data": data, "layout": look.layout((2,) * 4, shapes=boxes, meta={"goes": True}, hoverdistance=40, **axes)}
