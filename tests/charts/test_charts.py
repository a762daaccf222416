from itertools import pairwise

import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparsedash
from sparsedash.charts.finding import finding
from sparsedash.charts.gain_loss import gain_loss_chart
from sparsedash.charts.mse import mse_chart
from sparsedash.charts.penalty import penalty_chart
from sparsedash.charts.remarks import remarks
from sparsedash.charts.theme import Look, spread


def traces(chart):
    return {trace["meta"]: trace for trace in chart["data"] if "meta" in trace}


@pytest.mark.parametrize("look", [Look(), Look(dark=True, compact=True), Look(standalone=True)])
@pytest.mark.parametrize("axis", ["snr", "N", "M", "L", "b"])
def test_charts_are_valid_and_show_every_row_unclipped(axis, look):
    result = sparsedash.sweep(sweep=axis, N=30, trials=2)
    for draw in (mse_chart, penalty_chart, gain_loss_chart):
        go.Figure(draw(result.results, look))
    chart = mse_chart(result.results, look)
    low, high = chart["layout"]["yaxis"]["range"]
    for key, trace in traces(chart).items():
        assert trace["y"] == pytest.approx([r["mse_db"] for r in result.rows if r["method"] == key], abs=1e-3)
        assert low < min(trace["y"]) and max(trace["y"]) < high


def test_penalty_bars_mark_the_part_up_to_the_genie():
    result = sparsedash.sweep(snr=20, trials=10)
    rows = {row["method"]: row["mse_db"] for row in result.rows}
    chart = penalty_chart(result.results, Look())
    assert traces(chart)["sbl"]["x"] == pytest.approx([rows["sbl"] - rows["mbcrb"]], abs=1e-3)
    hatched = [trace["x"][0] for trace in chart["data"] if "pattern" in trace.get("marker", {})]
    assert hatched[:2] == pytest.approx([rows["genie"] - rows[b] for b in ("bcrb", "mbcrb")], abs=1e-3)


def test_the_finding_is_worded_from_the_numbers():
    result = sparsedash.sweep(snr=10, trials=100, support="none")
    gamp, sbl = result.rows[:2]
    sentence = finding(result.results)
    assert f"At 10 dB SNR, GAMP is {gamp['penalty_db']:.1f} dB above the BCRB" in sentence
    assert f"SBL, blind, is {sbl['penalty_db']:.1f} dB above the MBCRB" in sentence
    assert f"{sbl['mse_db'] - gamp['mse_db']:.1f} dB behind GAMP" in sentence


def test_a_curve_under_a_bound_is_explained():
    (remark,) = remarks(sparsedash.sweep(snr=20, b=0.1, methods="gamp,mbcrb", trials=20).results)
    assert remark.startswith("GAMP goes under the MBCRB")


def test_an_axis_holds_still_until_it_would_clip():
    look = Look(held={"y": (-80, 20)})
    assert look.steady_range("y", [-68, 9], 10) == [-80, 20]
    assert look.steady_range("y", [-81, 9], 10) == [-90, 10]


@given(st.lists(st.floats(0, 100), min_size=1, max_size=8))
def test_labels_never_overlap(positions):
    placed = sorted(spread(positions, 5, 0, 100))
    assert all(b - a > 5 - 1e-9 for a, b in pairwise(placed))
    assert placed[0] > -1e-9 and placed[-1] < 100 + 1e-9


def test_a_lesson_speaks_only_of_the_bounds_that_it_draws():
    lesson = sparsedash.figure("noise", trials=5).drawing.finding
    assert "genie" in lesson and "BCRB" not in lesson
    assert "BCRB" in sparsedash.figure("explore", methods="gamp,genie", trials=5).drawing.finding
