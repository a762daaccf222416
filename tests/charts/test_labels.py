from itertools import pairwise

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib.textpath import TextPath

import sparsedash
from sparsedash.charts.diagram import diagram_chart
from sparsedash.charts.gain_loss import gain_loss_chart
from sparsedash.charts.mse import Overlay, mse_chart
from sparsedash.charts.theme import Look
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.plan import plan
from sparsedash.experiment.results import Results
from sparsedash.experiment.settings import methods
from sparsedash.study.views.base import Canvas
from tests.built_in import EXHIBITS, EXPLORE

EVERY = [key for key, method in methods().items() if method.listed and method.model == "sparse"]
TIGHT = 66 + 12 * len(EVERY)
"""A height at which every name only just fits."""
PHONE = Look(compact=True, width=340, height=350)
DIAGRAMS = ("thesis-2.1", "thesis-3.1", "thesis-4.2", "slides-map")


def crowd(**settings):
    """Every method, with made-up results that end close together."""
    (sweep,) = plan({"N": 20, "L": 1, "snr": [0, 20], "methods": EVERY} | settings)
    rng, names = np.random.default_rng(sweep.settings["M"]), ("value", "error", "excess", "shortfall", "sweeps")
    samples = {}
    for task in sweep.demand:
        size = 2 if task.is_trials else 1
        quiet = dict.fromkeys(("failed", "unsettled", "standard_error"), np.zeros(size))
        samples[task.key] = dict.fromkeys(names, rng.uniform(1, 2, size)) | quiet
    return Results(sweep, samples)


def curves(chart):
    return [trace for trace in chart["data"] if "meta" in trace]


@pytest.mark.parametrize(
    "look", [Look(width=1000, height=TIGHT), Look(presenting=True, width=1050, height=TIGHT + 100)]
)
def test_many_names_stay_apart_inside_the_chart_and_each_is_joined_to_its_curve(look):
    chart = mse_chart(crowd(), look, cursor=False)
    go.Figure(chart)
    names, layout = chart["data"][-1], chart["layout"]
    low, high = layout["yaxis"]["range"]
    pixels = (look.height - layout["margin"]["t"] - layout["margin"]["b"]) / (high - low)
    assert len(names["y"]) == len(EVERY) and low < min(names["y"]) and max(names["y"]) < high
    assert min(b - a for a, b in pairwise(sorted(names["y"]))) * pixels > names["textfont"]["size"]
    ends = {trace["name"]: trace["y"][-1] for trace in curves(chart)}
    joined = [(ends[text.strip()], y) for text, y in zip(names["text"], names["y"], strict=True)]
    assert [(leader["y0"], leader["y1"]) for leader in layout["shapes"]] == joined


@pytest.mark.parametrize("look", [PHONE, Look(width=1000, height=330)])
def test_a_crowded_legend_leaves_room_for_the_plot_and_still_says_who_is_told_what(look):
    chart = mse_chart(crowd(support="partial"), look, [Overlay(crowd(M=12, support="partial"), "pinned")])
    go.Figure(chart)
    layout = chart["layout"]
    entries = [trace["name"] for trace in curves(chart) if trace.get("showlegend", True)]
    words = " ".join([*entries, layout["legend"]["title"]["text"]])
    assert layout["showlegend"] and look.height - layout["margin"]["b"] > look.height / 4 and len(entries) >= len(EVERY)
    assert "told a partial support" in words and "pinned" in words


@pytest.mark.parametrize("claim", ["support", "algorithm-2"])
def test_ghosts_are_named_and_show_from_behind_a_curve(claim):
    view = EXPLORE.open(EXPLORE.complete({"claim": claim}) | {"trials": 2})
    samples = run_demand(view.demand)
    wide, narrow = (view.draw(samples, Canvas(look)).panels["mse"].chart for look in (Look(width=1000), PHONE))
    ghosts, solid = ([t for t in curves(wide) if ("opacity" in t) == pale] for pale in (True, False))
    assert "SBL, told the support (pinned)" in [text.strip() for text in wide["data"][-1]["text"]]
    assert [t.get("showlegend", True) for t in curves(narrow) if "opacity" in t] == [True] * len(ghosts)
    for part, size in (("line", "width"), ("marker", "size")):
        assert min(ghost[part][size] for ghost in ghosts) > 1.5 * max(curve[part][size] for curve in solid)


@pytest.mark.parametrize(
    ("settings", "marked"),
    [({"M": 60, "snr": 20}, [True]), ({"M": [10, 60]}, [False, True]), ({"M": [10, 40, 60]}, None)],
)
def test_a_bound_with_one_point_is_drawn_as_a_bar(settings, marked):
    (bound,) = curves(mse_chart(sparsedash.sweep(methods="marginal-crb-gamma", **settings).results, Look()))
    assert ([size >= 16 for size in bound["marker"]["size"]] if "markers" in bound["mode"] else None) == marked


def test_the_three_diagrams_of_the_thesis_share_no_block():
    names = [block.name for key in DIAGRAMS[:3] for block in EXHIBITS[key].options["blocks"]]
    assert len(set(names)) == len(names) and {"Nonparametric", "Gamma-Normal", "Output channel"} <= set(names)


@pytest.mark.parametrize("look", [PHONE, Look(width=700, height=224), Look(standalone=True, width=440, height=240)])
@pytest.mark.parametrize("key", DIAGRAMS)
def test_the_text_of_a_diagram_fits_its_blocks(key, look):
    chart = diagram_chart(EXHIBITS[key].options["blocks"], look)
    text, layout = next(trace for trace in chart["data"] if trace["mode"] == "text"), chart["layout"]
    size, block = text["textfont"]["size"], layout["shapes"][0]
    width, height = (
        whole * (block[f"{side}1"] - block[f"{side}0"]) / np.ptp(layout[f"{side}axis"]["range"])
        for side, whole in (("x", look.width), ("y", look.height))
    )
    for words in text["text"]:
        lines = words.replace("<b>", "").replace("</b>", "").split("<br>")
        assert len(lines) * 1.3 * size <= height
        assert max(np.ptp(TextPath((0, 0), line, size).vertices[:, 0]) for line in lines) <= width


def test_the_usual_legend_has_two_columns_on_a_phone():
    names = ["GAMP", "SBL-b, told the support"]
    assert PHONE.legend_size(names)[1] == PHONE.legend_size(names[:1])[1]


def test_gain_against_loss_drops_names_that_would_overlap():
    def names(methods):
        results = sparsedash.sweep(N=20, snr=20, trials=2, methods=methods).results
        return gain_loss_chart(results, Look(height=150))["data"][-1]["text"]

    assert len(names("gamp,omp")) == 2
    assert "point at one" in "".join(names("gamp,sbl,sbl-b,vamp,mmse,l0,mp,omp,bp,lasso"))
