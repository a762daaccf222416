"""Reads back what Matplotlib was given to plot, for each kind of trace."""

from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import sparsedash
from sparsedash.charts.drawing import _draw_chart, render
from sparsedash.charts.lines import Line, lines_chart
from sparsedash.charts.parts import area, cursor_line, labels, stems
from sparsedash.charts.theme import Look
from sparsedash.method import Style

LOOK = Look(standalone=True)
X, Y = [1, 2, 4], [30, 10, 20]


@pytest.fixture
def plotted(monkeypatch):
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))

    def axes_of(chart):
        render(chart, "svg", (640, 420), ("", ""))
        return saved[-1].axes[0]

    return axes_of


def chart_of(*traces, **layout):
    return {
        "data": traces,
        "layout": LOOK.layout((0,) * 4, **{"xaxis": LOOK.axis("x"), "yaxis": LOOK.axis("y")} | layout),
    }


def svg_text(content):
    return {
        node.text
        for node in ElementTree.fromstring(render(content, "svg", (640, 420), ("", ""))).iterfind(".//{*}text")
    }


def test_each_curve_of_a_figure_runs_through_its_rows_under_its_own_name(plotted):
    figure = sparsedash.figure("thesis-4.3", N=20, trials=3, methods="gamp,bcrb")
    axes = plotted(figure.panel.chart)
    (legend,) = axes.figure.legends
    keys = dict(zip((text.get_text() for text in legend.texts), legend.legend_handles, strict=True))
    for key, name in (("gamp", "GAMP"), ("bcrb", "BCRB")):
        line = next(line for line in axes.lines if line.get_linestyle() == keys[name].get_linestyle())
        expected = [(row["snr_db"], row["mse_db"]) for row in figure.rows if row["method"] == key]
        assert_allclose(line.get_xydata(), expected, atol=1e-3)


def test_lines_keep_their_gaps_and_markers_their_looks(plotted):
    trace = Line("a", X, [30, np.nan, 20], Style(), "lines+markers").trace(LOOK)
    trace["marker"]["symbol"] = ["square", "square", "square-open"]
    line, full, hollow = plotted(chart_of(trace)).lines
    assert_allclose(line.get_xydata(), [[1, 30], [2, np.nan], [4, 20]])
    assert_allclose(full.get_xydata(), [[1, 30], [2, np.nan]])
    assert hollow.get_xydata().tolist() == [[4, 20]] and hollow.get_markerfacecolor() == "none"


def test_stems_bands_and_labels(plotted):
    axes = plotted(chart_of(stems(X[:2], Y[:2], "red"), area(X, Y, [3, 1, 2], "red"), labels(X, Y, list("abc"), "red")))
    assert_allclose(axes.lines[0].get_xydata(), [[1, 0], [1, 30], [np.nan] * 2, [2, 0], [2, 10], [np.nan] * 2])
    assert axes.patches[0].get_xy()[:-1].tolist() == [[1, 30], [2, 10], [4, 20], [4, 2], [2, 1], [1, 3]]
    assert [(text.get_text(), *text.xy) for text in axes.texts] == list(zip("abc", X, Y, strict=True))


@pytest.mark.parametrize(("orientation", "across", "along"), [("v", "x", "y"), ("h", "y", "x")])
def test_bars_and_their_uneven_errors(plotted, orientation, across, along):
    errors = {"array": [1, 2, 3], "arrayminus": [4, 5, 6], "color": "black", "width": 3}
    bars = {"type": "bar", "orientation": orientation, "width": 0.5, "marker": {"color": "red"}}
    axes = plotted(chart_of(bars | {across: X, along: Y, f"error_{along}": errors}))
    order = slice(None, None, 1 if along == "y" else -1)
    boxes = [bar.get_bbox().get_points()[:, order] for bar in axes.patches]
    assert_allclose(boxes, [[[x - 0.25, 0], [x + 0.25, y]] for x, y in zip(X, Y, strict=True)])
    whiskers = [segment[:, order] for segment in axes.collections[0].get_segments()]
    assert_allclose(whiskers, [[[1, 26], [1, 31]], [[2, 5], [2, 12]], [[4, 14], [4, 23]]])


def test_a_heatmap_has_each_value_in_its_own_cell(plotted):
    tiles = {"type": "heatmap", "z": [[0, 0.2, 0.4], [0.6, None, 1]], "x0": 1, "dx": 2, "y0": 10, "dy": 4}
    (mesh,) = plotted(chart_of(tiles | {"zmin": 0, "zmax": 2, "colorscale": [[0, "white"], [1, "red"]]})).collections
    corners = mesh.get_coordinates()
    assert (corners[0, :, 0].tolist(), corners[:, 0, 1].tolist()) == ([0, 2, 4, 6], [8, 12, 16])
    assert mesh.get_array().tolist() == tiles["z"] and mesh.get_clim() == (0, 2)


def test_shapes_and_axes(plotted):
    box = {"type": "rect", "x0": 1, "x1": 3, "y0": 2, "y1": 7, "fillcolor": "red", "line": {"width": 0}}
    sides = {"xaxis": LOOK.axis("N", type="log", range=[0, 2]), "yaxis": LOOK.axis("dB", range=[9, -1])}
    axes = plotted(chart_of(shapes=[box, cursor_line(5, LOOK)], **sides))
    assert axes.patches[0].get_bbox().get_points().tolist() == [[1, 2], [3, 7]]
    assert list(axes.lines[0].get_xdata()) == [5, 5]
    assert (axes.get_xscale(), axes.get_xlim(), axes.get_ylim()) == ("log", (1, 100), (9, -1))
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("N", "dB")


def test_names_are_never_mathematics_and_powers_of_ten_still_are():
    name = r"$\broken{$ and $x_1$"
    chart = lines_chart([Line(name, X, [1e-3, 1, 100], Style())], LOOK, LOOK.axis("x"), LOOK.axis("y", type="log"))
    assert {name, "10⁻³", "10²"} <= svg_text(chart)
    assert name in svg_text([["Variable"], [name]])


@pytest.mark.parametrize("name", ["M = 1", "VAMP (20 dB SNR) "])
def test_a_legend_stays_within_the_figure(plotted, name):
    lines = [Line(f"{name}{rank}", X, Y, Style()) for rank in range(10)]
    figure = plotted(lines_chart(lines, LOOK, LOOK.axis("x"), LOOK.axis("y"))).figure
    (legend,) = figure.legends
    assert len(legend.texts) == 10 and figure.bbox.width / 2 < legend.get_window_extent().width < figure.bbox.width


def test_a_trace_on_a_second_y_axis_is_drawn_in_a_strip_under_the_plot():
    figure = Figure()
    _draw_chart(figure, sparsedash.figure("explore", view="draw").panel.chart, bare=False)
    plot, strip = figure.axes
    assert strip.get_position().y1 < plot.get_position().y0 and not plot.patches
    assert sum(bar.get_height() for bar in strip.patches) == pytest.approx(5, abs=0.05)
