"""A `figure` block."""

from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.fences import Fence
from sparsedash.study.views.sweeps import CurvesWithCursor


def figure_of(fence: Fence) -> Exhibit:
    values = dict(fence.values)
    title, caption, sliders = values.pop("title", ""), values.pop("caption", ""), values.pop("sliders", {})
    start = {name: stops[0] for name, stops in sliders.items()} | values
    return Exhibit(
        f"figure-{fence.number}",
        f"Figure {fence.number}",
        title,
        CurvesWithCursor,
        caption,
        assumed=start,
        controls=tuple(sliders),
        sliders={name: tuple(stops) for name, stops in sliders.items()},
    )
