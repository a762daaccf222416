"""Draws the project's Plotly dicts with Matplotlib, so that a chart is designed once and exports with no browser."""

import io
import math
import threading
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FixedLocator, FuncFormatter, NullLocator, PercentFormatter

from sparsedash.charts.parts import Part
from sparsedash.charts.text import power_of_ten, with_minus, without_markup
from sparsedash.charts.theme import Chart

PIXELS_PER_INCH = 100
_POINTS = 72 / PIXELS_PER_INCH
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # A name with dollar signs is still a name.
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "pdf.fonttype": 42,  # Journals refuse the default Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "sparsedash",
    "hatch.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
}
_DASHES = {
    **{"solid": "-", "dot": (0, (1, 1.6)), "dash": (0, (3.5, 2.5)), "longdash": (0, (8, 3))},
    **{"dashdot": (0, (4, 2, 1, 2)), "longdashdot": (0, (8, 2, 1, 2))},
}
_MARKERS = {
    **{"circle": "o", "square": "s", "diamond": "d", "cross": "P", "x": "X", "star": "*", "line-ew": "_"},
    **{"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"},
    **{"pentagon": "p", "hexagon": "h"},
}
_ALIGN = {"left": "right", "right": "left", "center": "center", "top": "bottom", "bottom": "top", "middle": "center"}
_NOTE: Any = {"va": "bottom", "size": 7.5, "color": "#5B6472"}
_lock = threading.Lock()  # Matplotlib's settings are global.


def _colour(code: str) -> Any:
    if not code.startswith("rgba"):
        return code
    *channels, alpha = map(float, code[5:-1].split(","))
    return (*(channel / 255 for channel in channels), alpha)


def _each(value: Any, count: int) -> list[Any]:
    return value if isinstance(value, list) else [value] * count


def _numbers(values: list[Any]) -> Any:
    return np.array(values, float)


def _legend_name(trace: Part) -> str | None:
    return without_markup(trace.get("name", "")) if trace.get("showlegend", True) else None


def _errors(axes: Axes, trace: Part) -> None:
    for side in "xy":
        if (bars := trace.get(f"error_{side}")) and trace["x"]:
            reach = {f"{side}err": _numbers([bars.get("arrayminus", bars["array"]), bars["array"]])}
            style = {"fmt": "none", "ecolor": _colour(bars["color"]), "elinewidth": 0.7, "capsize": bars["width"] / 2}
            axes.errorbar(_numbers(trace["x"]), _numbers(trace["y"]), **reach, **style, zorder=3)


def _text(axes: Axes, trace: Part) -> None:
    count = len(trace["x"])
    looks = _each(trace["textposition"], count), _each(trace["textfont"]["color"], count)
    for x, y, text, position, colour in zip(trace["x"], trace["y"], trace["text"], *looks, strict=True):
        vertical, horizontal = (_ALIGN[word] for word in position.split())
        offset = (3, -3) if vertical == "top" else (0, 0)
        style = {"ha": horizontal, "va": vertical, "color": _colour(colour), "size": 8, "annotation_clip": False}
        axes.annotate(without_markup(text), (x, y), offset, textcoords="offset points", **style)


def _scatter(axes: Axes, trace: Part) -> Any:
    x, y, alpha = _numbers(trace["x"]), _numbers(trace["y"]), trace.get("opacity")
    if trace["mode"] == "text":
        return _text(axes, trace)
    if trace.get("fill"):
        return axes.fill(x, y, color=_colour(trace["fillcolor"]), linewidth=0)[0]
    handle = []
    if "lines" in trace["mode"]:
        line = trace["line"]
        style = {"color": _colour(line["color"]), "lw": 0.6 * line["width"], "ls": _DASHES[line.get("dash", "solid")]}
        handle += axes.plot(x, y, **style, alpha=alpha)
    if "markers" in trace["mode"]:
        marker, clipped = trace["marker"], trace.get("cliponaxis", True)
        looks = list(zip(_each(marker.get("symbol", "circle"), len(x)), _each(marker["size"], len(x)), strict=True))
        for symbol, size in dict.fromkeys(looks):
            chosen, colour = [look == (symbol, size) for look in looks], _colour(marker["color"])
            face = "none" if symbol.endswith("-open") else colour
            style = {"marker": _MARKERS[symbol.removesuffix("-open")], "ms": 0.6 * size, "mec": colour, "mfc": face}
            handle += axes.plot(x[chosen], y[chosen], ls="none", mew=0.8, alpha=alpha, clip_on=clipped, **style)
    return tuple(handle[:2])


def _bar(axes: Axes, trace: Part) -> Any:
    marker = trace["marker"]
    style: Part = {"color": _colour(marker["color"]), "linewidth": 0}
    if "pattern" in marker:
        style |= {
            "hatch": "////",
            "edgecolor": _colour(marker.get("line", {}).get("color", "#8A919C")),
            "linewidth": 0.6,
        }
    if trace.get("orientation") == "h":
        return axes.barh(trace["y"], trace["x"], trace["width"], **style)
    return axes.bar(_numbers(trace["x"]), _numbers(trace["y"]), trace["width"], **style)


def _heatmap(axes: Axes, trace: Part) -> None:
    z = _numbers(trace["z"])
    x, y = (
        trace[f"{side}0"] + trace[f"d{side}"] * (np.arange(n + 1) - 0.5)
        for side, n in zip("xy", z.shape[::-1], strict=True)
    )
    shades = LinearSegmentedColormap.from_list("", [(stop, _colour(code)) for stop, code in trace["colorscale"]])
    mesh = axes.pcolormesh(x, y, z, cmap=shades, vmin=trace["zmin"], vmax=trace["zmax"], rasterized=z.size > 2000)
    if "colorbar" in trace:
        axes.figure.colorbar(mesh, format=PercentFormatter(1), pad=0.02)


def _shape(axes: Axes, shape: Part) -> None:
    line = shape["line"]
    if shape["type"] == "line":
        axes.axvline(shape["x0"], color=_colour(line["color"]), lw=0.6, ls=":")
        return
    box = (shape["x0"], shape["y0"]), shape["x1"] - shape["x0"], shape["y1"] - shape["y0"]
    paint = {"fc": _colour(shape["fillcolor"]), "ec": _colour(line.get("color", "none")), "lw": _POINTS * line["width"]}
    frame = axes.get_yaxis_transform() if shape.get("xref") == "paper" else axes.transData
    axes.add_patch(Rectangle(*box, **paint, transform=frame, zorder=0.5 if shape.get("layer") == "below" else 2))


def _axis(axes: Axes, side: str, spec: Part) -> None:
    axis, logarithmic = getattr(axes, f"{side}axis"), spec.get("type") == "log"
    if logarithmic:
        axes.set(**{f"{side}scale": "log"})
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: power_of_ten(value)))
    if "tickvals" in spec:
        axis.set_major_locator(FixedLocator(spec["tickvals"]))
        texts = spec.get("ticktext") or [with_minus(f"{value:g}") for value in spec["tickvals"]]
        names = dict(zip(spec["tickvals"], map(without_markup, texts), strict=True))
        axis.set_major_formatter(FuncFormatter(lambda value, _: names.get(value, "")))
    if "range" in spec:
        axes.set(**{f"{side}lim": [10**end if logarithmic else end for end in spec["range"]]})
    if not spec.get("visible", True):
        axes.set_axis_off()
        return
    axis.set_label_text(without_markup(spec["title"]["text"]))
    if spec.get("showgrid", True):
        axis.grid(color=_colour(spec["gridcolor"]), lw=0.6)
    if "scaleanchor" in spec:
        axes.set_aspect("equal")


def _legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """In the fewest rows that fit the figure's width."""
    style: Any = {"loc": "outside lower center", "frameon": False, "fontsize": 8, "handlelength": 3}
    for columns in dict.fromkeys(math.ceil(len(names) / rows) for rows in range(1, len(names) + 1)):
        legend = figure.legend(handles, names, ncols=columns, columnspacing=1.4, **style)
        if columns == 1 or legend.get_window_extent().width <= 0.98 * figure.bbox.width:
            return
        legend.remove()


def _stacked(figure: Figure, layout: Part, bare: bool) -> dict[str, Axes]:
    """The plot, and the strip that a second y axis puts under it, by Plotly's names."""
    if "yaxis2" not in layout:
        return {"y": figure.subplots()}
    heights = [np.ptp(layout[name]["domain"]) for name in ("yaxis", "yaxis2")]
    plot, strip = figure.subplots(2, sharex=True, height_ratios=heights)
    _axis(strip, "y", layout["yaxis2"] | {"visible": not bare})
    return {"y": plot, "y2": strip}


def _draw_chart(figure: Figure, chart: Chart, bare: bool) -> None:
    layout, entries = chart["layout"], []
    plots = _stacked(figure, layout, bare)
    for trace in chart["data"]:
        if bare and trace.get("mode") == "text":
            continue
        axes = plots[trace.get("yaxis", "y")]
        handle = {"bar": _bar, "heatmap": _heatmap}.get(trace.get("type"), _scatter)(axes, trace)
        _errors(axes, trace)
        if handle and (name := _legend_name(trace)):
            entries.append((trace.get("legendrank", 1000), handle, name))
    axes = plots["y"]
    for shape in layout.get("shapes", ()):
        _shape(axes, shape)
    _axis(plots.get("y2", axes), "x", layout["xaxis"])
    _axis(axes, "y", layout["yaxis"])
    if bare:
        axes.set_axis_off()
        return
    for note in layout.get("annotations", ()):
        axes.text(note["x"], note["y"], without_markup(note["text"]), transform=axes.transAxes, **_NOTE)
    if layout["showlegend"] and entries:
        _, handles, names = zip(*sorted(entries, key=lambda entry: entry[0]), strict=True)
        _legend(figure, handles, names)


def _draw_table(figure: Figure, lines: list[list[str]]) -> None:
    axes = figure.subplots()
    axes.set_axis_off()
    widths = np.array([2 + max(map(len, column)) for column in zip(*lines, strict=True)])
    table = axes.table(lines, colWidths=list(widths / widths.sum()), cellLoc="right", edges="open", bbox=(0, 0, 1, 1))  # type: ignore[arg-type]
    table.auto_set_font_size(False)
    table.set_fontsize(min(9, 115 * figure.get_figwidth() / widths.sum()))
    for (row, _), cell in table.get_celld().items():
        cell.PAD, cell.visible_edges = 0.02, "TB" if row == 0 else "B" if row == len(lines) - 1 else "open"
        cell.set_linewidth(0.6)


def render(
    content: Chart | list[list[str]], suffix: str, size: tuple[float, float], about: tuple[str, str], bare: bool = False
) -> bytes:
    """A chart or a table as SVG, PDF or PNG. `about` is a title and a description, kept in the file's metadata."""
    title, description = about
    metadata = {
        "svg": {"Title": title, "Description": description, "Date": None},
        "pdf": {"Title": title, "Subject": description, "CreationDate": None},
        "png": {"Title": title, "Description": description},
    }[suffix]
    with _lock, mpl.rc_context(_STYLE):
        figure = Figure((size[0] / PIXELS_PER_INCH, size[1] / PIXELS_PER_INCH), layout="constrained")
        if isinstance(content, list):
            figure.set_figheight(0.25 * len(content) + 0.1)
            _draw_table(figure, content)
        else:
            _draw_chart(figure, content, bare)
        output = io.BytesIO()
        figure.savefig(output, format=suffix, dpi=100 if bare else 300, metadata=metadata)
    return output.getvalue()
