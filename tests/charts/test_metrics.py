"""The main chart for every metric, for any x axis, and for two swept settings."""

import json
import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest

import sparsedash
from sparsedash.charts.drawing import render
from sparsedash.charts.gain_loss import gain_loss_chart
from sparsedash.charts.mse import mse_chart
from sparsedash.charts.penalty import penalty_chart
from sparsedash.charts.scales import setting_axis
from sparsedash.charts.theme import Look
from sparsedash.experiment.grids import usual_values
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.results import Results
from sparsedash.experiment.settings import numeric_settings, resolve
from sparsedash.study.views.base import Canvas
from sparsedash.study.views.sweeps import GivenSweeps

SMALL = {"N": 20, "M": 12, "L": 2, "trials": 8}
LOOKS = (Look(width=1000), Look(dark=True, compact=True, width=340), Look(standalone=True))


def curves(chart):
    return [trace for trace in chart["data"] if "meta" in trace]


def shown_range(axis):
    return [10**end if axis.get("type") == "log" else end for end in axis["range"]]


def printed(chart):
    svg = ElementTree.fromstring(render(chart, "svg", (640, 420), ("", "")))
    return {node.text for node in svg.iterfind(".//{*}text")}


def drawn(result, look=LOOKS[2], metric=None):
    sweeps = [replace(sweep, shown=metric) for sweep in result.sweeps]
    drawing = GivenSweeps(result.settings, sweeps).draw(result.samples, Canvas(look))
    go.Figure(drawing.panels["mse"].chart)
    json.dumps(drawing.panels["mse"].chart, allow_nan=False)
    return drawing


@pytest.fixture(scope="module")
def result():
    own = {"bias": lambda x, estimate: float(np.sum(abs(estimate) - abs(x)))}
    return sparsedash.sweep(**SMALL, snr=[0, 10, 20], methods="gamp,omp,genie", metrics=own)


@pytest.mark.parametrize("key", [*METRICS, "bias"])
def test_the_chart_shows_its_metric_in_full_and_bounds_only_with_the_mse(result, key):
    metric = result.sweeps[0].chartable[key]
    for look in LOOKS:
        drawing = drawn(result, look, key)
        chart = drawing.panels["mse"].chart
        assert {trace["meta"] for trace in curves(chart)} == {"gamp", "omp"} | ({"genie"} if key == "mse" else set())
        for trace in curves(chart):
            rows = [row for row in result.rows if row["method"] == trace["meta"]]
            for side, column in ("y", metric.columns[0]), ("x", "seconds" if metric.against else "snr_db"):
                low, high = shown_range(chart["layout"][f"{side}axis"])
                assert trace[side] == pytest.approx([row[column] for row in rows], rel=1e-3)
                assert low < min(trace[side]) and max(trace[side]) < high
    assert (chart["layout"]["yaxis"].get("type") == "log") == (metric.unit == "seconds")
    assert sum("Bounds are on the mean" in remark for remark in drawing.remarks) == (key != "mse")
    assert {"GAMP", chart["layout"]["yaxis"]["title"]["text"]} <= printed(chart)


def test_the_band_is_that_of_the_metric(result):
    chart = drawn(result, metric="support").panels["mse"].chart
    band = next(trace for trace in chart["data"] if trace.get("fill") and trace["legendgroup"] == "omp")
    rows = [row for row in result.rows if row["method"] == "omp"]
    ends = [row["p_support_high"] for row in rows] + [row["p_support_low"] for row in rows[::-1]]
    assert band["y"] == pytest.approx(ends, rel=1e-4)


def test_each_metric_holds_its_own_axis_and_a_click_on_a_time_moves_no_setting(result):
    metas = {
        key: mse_chart(Results(replace(result.sweeps[0], shown=key), result.samples), Look())["layout"]["meta"]
        for key in METRICS
    }
    assert len({meta["axes"] for meta in metas.values()}) == len(METRICS)
    assert (metas["median"]["cursor"], metas["mse-time"]["cursor"]) == ("snr", None)


@pytest.mark.parametrize("name", numeric_settings())
def test_any_numeric_setting_is_an_axis(name):
    values = usual_values(name, resolve({}))
    axis = setting_axis(name, values, Look())
    low, high = shown_range(axis)
    assert low < min(values) and max(values) < high and 1 < len(axis.get("tickvals", "auto")) <= 10
    assert name not in ("tol", "max_iter", "condition") or axis["type"] == "log"


def test_a_users_labels_stay_text():
    name, score = "<b>x</b> &amp; %{y} $1$", "<i>s</i>"
    result = sparsedash.sweep(**SMALL, snr=[0, 10], methods={name: "omp"}, metrics={score: lambda x, estimate: 1})
    chart = drawn(result, metric=score).panels["mse"].chart
    (trace,) = curves(chart)
    assert trace["meta"] == name and {name, score} <= printed(chart)
    for text in trace["name"], trace["hovertemplate"], chart["layout"]["yaxis"]["title"]["text"]:
        assert not any(markup in text for markup in ("<b>x", "<i>", "%{y}", "$", " &amp; "))


def test_errors_that_plunge_or_vanish_are_marked_and_do_not_flatten_the_chart():
    result = sparsedash.sweep(**SMALL, snr=[0, 10, 20], amplitudes="unit", methods="gamp,omp")
    sweep, samples = result.sweeps[0], dict(result.samples)
    for number, error in (1, 1e-200), (2, 0.0):
        key = sweep.trials["omp", number].key
        samples[key] = samples[key] | {"error": np.full(8, error)}
    results = Results(sweep, samples)
    assert results.series["omp"][2]["mse_db"] == -math.inf
    for draw in (mse_chart, penalty_chart, gain_loss_chart):
        for look in LOOKS:
            json.dumps(draw(results, look), allow_nan=False)
    chart = mse_chart(results, LOOKS[2])
    bottom = chart["layout"]["yaxis"]["range"][0]
    (marks,) = (trace for trace in chart["data"] if trace.get("cliponaxis") is False)
    assert bottom > -50 and next(t for t in curves(chart) if t["meta"] == "omp")["y"][1:] == [-2000, None]
    assert (marks["x"], marks["y"], marks["customdata"]) == ([10, 20], [bottom] * 2, ["−2000.0 dB", "zero"])
    assert "▽ Under the axis: OMP, down to zero" in printed(chart)


@pytest.mark.parametrize("rows", [[8, 12], list(range(6, 18))])
def test_two_settings_give_each_value_its_own_named_curve(rows):
    result = sparsedash.sweep(N=20, L=2, trials=4, M=rows, snr=[0, 20], sweep="snr", methods="mp,omp")
    for look in LOOKS:
        panel = drawn(result, look).panels["mse"]
        assert panel.rows == result.rows
        traces = {trace["name"]: trace for trace in curves(panel.chart)}
        assert len({trace["line"]["color"] + trace["marker"]["symbol"][0] for trace in traces.values()}) == 2 * len(
            rows
        )
        for M in rows:
            expected = [row["mse_db"] for row in result.rows if (row["method"], row["M"]) == ("omp", M)]
            assert traces[f"OMP (M = {M})"]["y"] == pytest.approx(expected, abs=1e-3)
    legend = {text for text in printed(panel.chart) if "MP" in text or "M =" in text}
    assert len(legend) <= 10 and all(any(f"M = {M}" in text for text in legend) for M in (rows[0], rows[-1]))


def test_a_method_that_the_second_setting_does_not_touch_has_one_curve():
    result = sparsedash.sweep(**SMALL, snr=[0, 10, 20], b=[0.01, 1], support="none", methods="omp,sbl")
    names = {trace["name"] for trace in curves(drawn(result).panels["mse"].chart)}
    assert names == {"OMP (b = 0.01, 1)", "SBL, blind (b = 0.01)", "SBL, blind (b = 1)"}


def test_explore_crosses_a_second_setting_and_keeps_its_pin():
    figure = sparsedash.figure("explore", **SMALL, methods="omp", across="M", metric="f1", pin="N:30;methods:omp")
    values = sorted({row["M"] for row in figure.rows if "curve" not in row})
    assert len(values) == 3 and 12 in values and "At 20 dB SNR and M = 12, the F1 score" in figure.drawing.finding
    names = {trace["name"]: trace for trace in curves(figure.panel.chart)}
    assert set(names) == {*(f"OMP (M = {M})" for M in values), "OMP (pinned)"}
    assert names["OMP (pinned)"]["y"] == pytest.approx([row["f1"] for row in figure.rows if "curve" in row], rel=1e-4)
    assert set(figure.view.draw({}, Canvas(), running=True).pending) == {f"omp M = {M}" for M in values}


def test_a_sweep_against_the_trials_tells_bounds_from_solvers():
    drawing = drawn(sparsedash.sweep(**SMALL | {"trials": [4, 8]}, methods="omp,bcrb"))
    bound = next(trace for trace in curves(drawing.panels["mse"].chart) if trace["meta"] == "bcrb")
    assert "8 trials per point" in drawing.evidence
    assert not any("trials" in words for words in bound["customdata"])
