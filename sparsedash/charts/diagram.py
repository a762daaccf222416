"""A block diagram. It is a chart like any other, so it follows the theme and exports the same way."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparsedash.charts.parts import HIDDEN_AXIS, SILENT, Part, box, labels
from sparsedash.charts.text import text_width, wrapped
from sparsedash.charts.theme import Chart, Look

_SMALLEST_TYPE = 10
_LINE_HEIGHT = 1.3
_PADDING = 6
_HEADS = {(1, 0): "right", (-1, 0): "left", (0, 1): "down", (0, -1): "up"}

Place = tuple[float, float]


@dataclass(frozen=True)
class Block:
    name: str
    detail: str
    """`<br>` ends a line. Lines that are too long for the block are wrapped."""
    stage: int
    """Left to right, or top to bottom on a phone."""
    lane: float
    """Across the flow, from 0."""
    hue: str = "grey"
    feeds: tuple[str, ...] = ()
    address: str = ""
    """Where a click on it leads."""


def _route(start: Block, end: Block, half: Place) -> list[Place]:
    """The corners of an arrow, as (stage, lane). One that changes both turns halfway between the blocks."""
    if start.stage == end.stage:
        side = half[1] if end.lane > start.lane else -half[1]
        return [(start.stage, start.lane + side), (end.stage, end.lane - side)]
    side, turn = half[0] if end.stage > start.stage else -half[0], 0.55 * start.stage + 0.45 * end.stage
    return [(start.stage + side, start.lane), (turn, start.lane), (turn, end.lane), (end.stage - side, end.lane)]


def _arrow(corners: list[Place], pixel: Place, look: Look) -> Part:
    """`pixel` is the size of one along each axis. The head is set back, so that its tip touches the block."""
    *shaft, tip = corners
    heading = [(to > start) - (to < start) for start, to in zip(shaft[-1], tip, strict=True)]
    x, y = zip(*shaft, [end - 5 * way * size for end, way, size in zip(tip, heading, pixel, strict=True)], strict=True)
    ink = look.colour("muted")
    head = {"symbol": f"triangle-{_HEADS[heading[0], heading[1]]}", "size": [0] * len(shaft) + [9], "color": ink}
    style = {"line": {"color": ink, "width": 1.5}, "marker": head | {"opacity": 1, "line": {"width": 0}}}
    return {"x": list(x), "y": list(y), "mode": "lines+markers"} | style | SILENT


def _texts(blocks: Sequence[Block], room: Place, largest: int) -> tuple[list[str], int]:
    """What each block says, and the size of type at which all of it fits. A small diagram has the names alone."""
    sizes = range(largest, _SMALLEST_TYPE - 1, -1)
    for detailed, size in ((detailed, size) for detailed in (True, False) for size in sizes):
        # Bold type is a little wider.
        names = [wrapped(block.name, room[0] / 1.05, size) for block in blocks]
        details = [wrapped(block.detail, room[0], size) if detailed else [] for block in blocks]
        texts = [name + detail for name, detail in zip(names, details, strict=True)]
        widest = max(text_width(line, size) for lines in texts for line in lines)
        if widest <= room[0] and max(map(len, texts)) * _LINE_HEIGHT * size <= room[1]:
            break
    marked = ([*(f"<b>{line}</b>" for line in name), *detail] for name, detail in zip(names, details, strict=True))
    return ["<br>".join(lines) for lines in marked], size


def diagram_chart(blocks: tuple[Block, ...], look: Look) -> Chart:
    def at(stage: float, lane: float) -> Place:
        return (lane, stage) if look.compact else (stage, lane)

    across = any(b.stage == other.stage and other.name in b.feeds for b in blocks for other in blocks)
    half = (0.38, 0.42 if across else 0.47) if look.compact else (0.4, 0.36 if across else 0.42)
    left, top = at(-half[0] - 0.02, -half[1] - 0.02)
    right, bottom = at(max(b.stage for b in blocks) + half[0] + 0.02, max(b.lane for b in blocks) + half[1] + 0.02)
    pixel = (right - left) / max(look.width - 4, 1), (bottom - top) / max(look.height - 4, 1)

    by_name = {block.name: block for block in blocks}
    boxes = [
        box(at(b.stage - half[0], b.lane - half[1]), at(b.stage + half[0], b.lane + half[1]), b.hue, look)
        for b in blocks
    ]
    routes = [_route(block, by_name[name], half) for block in blocks for name in block.feeds]
    arrows = [_arrow([at(*corner) for corner in route], pixel, look) for route in routes]

    width, height = (2 * side / size - _PADDING for side, size in zip(at(*half), pixel, strict=True))
    # Other programs draw an export, in a typeface that may be wider.
    texts, size = _texts(
        blocks, (width * (0.92 if look.standalone else 1), height), look.font_size + (not look.compact)
    )
    x, y = zip(*(at(block.stage, block.lane) for block in blocks), strict=True)
    text = labels(x, y, texts, look.colour("ink"), "middle center")
    text["textfont"] |= {"weight": 400, "size": size}
    axes: Part = {"xaxis": HIDDEN_AXIS | {"range": [left, right]}, "yaxis": HIDDEN_AXIS | {"range": [bottom, top]}}
    data = [*arrows, text]
    if any(block.address for block in blocks):
        targets = {"x": x, "y": y, "customdata": [block.address for block in blocks], "hoverinfo": "none"}
        data.append(targets | {"mode": "markers", "marker": {"size": 70, "color": look.colour("ground", 0)}})
    return {"data": data, "layout": look.layout((2,) * 4, shapes=boxes, meta={"goes": True}, hoverdistance=40, **axes)}
