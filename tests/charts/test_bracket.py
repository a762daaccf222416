"""What the page makes of the Bayes limit. The trials are made up, so that every case can be reached at no cost."""

import re

import numpy as np
import plotly.graph_objects as go
import pytest

from sparsedash.charts.bracket import Bracket, Score
from sparsedash.experiment import bands
from sparsedash.experiment.results import Results
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE
from tests.helpers import db, scenario_at

TRIALS = 400
LUCK = np.random.default_rng(0).exponential(size=TRIALS)
LUCK /= LUCK.mean()
LEVELS = {"genie": 1.0, "oracle": 1.0, "bcrb": 0.01, "mbcrb": 0.1}


def made_up(mses, shortfall=0.0, **settings):
    """A view, and samples in which each method named has that MSE at every point. All share their luck."""
    given = {"snr": 20.0, "trials": TRIALS, "methods": ("gamp", "sbl", "bayes-limit", "bcrb", "genie")}
    view, samples = EXPLORE.open(EXPLORE.complete(given | settings)), {}
    for task in view.demand:
        if not task.is_trials:
            level = LEVELS.get(task.bound.key, 1.0) if task.comes_first else 0.0
            samples[task.key] = {"value": np.array([level]), "standard_error": np.zeros(1)}
        elif (mse := mses.get(task.kind)) is not None:
            known = LEVELS["genie"] * (task.kind == "bayes-limit" or task.scenario.prior.has_oracle_estimate)
            samples[task.key] = {"error": mse * LUCK, "excess": (mse - known) * LUCK, "shortfall": shortfall * LUCK}
            samples[task.key] |= {"sweeps": np.full(TRIALS, 40), "failed": 0 * LUCK, "unsettled": 0 * LUCK}
    return view, samples


def drawn(mses, running=False, **settings):
    view, samples = made_up({"bayes-limit": 10, "gibbs": 10, "gamp": 10, "sbl": 40} | mses, **settings)
    drawing = view.draw(samples, Canvas(), running)
    for panel in drawing.panels.values():
        go.Figure(panel.chart)
    return drawing


def captions(drawing):
    return " ".join(note["text"] for note in drawing.panels["mse"].chart["layout"]["annotations"])


def test_a_closed_bracket_gives_each_distance_and_sets_the_floor_of_every_chart():
    drawing = drawn({})
    assert drawing.finding == (
        "At 20 dB SNR, GAMP is within 0.1 dB of the best possible; SBL, told the support, is 6.0 dB above it."
    )
    assert drawing.remarks == [] and captions(drawing) == "Shaded: out of reach for a solver not told the support"
    main, penalty, loss = (drawing.panels[name].chart for name in ("mse", "penalty", "gain-loss"))
    assert max(main["data"][0]["y"]) == 10 and loss["layout"]["shapes"][0]["y1"] == pytest.approx(30)
    lowest, *others = (trace for trace in main["data"] if "meta" in trace)
    assert lowest["meta"] == "bayes-limit" and all(lowest["line"]["width"] > t["line"]["width"] for t in others)
    # SBL is told the support, so only the genie limits it.
    assert [bar["x"][0] for bar in penalty["data"] if "pattern" in bar.get("marker", {})] == pytest.approx([30, 10])


def test_the_solvers_are_drawn_and_spoken_of_before_the_limit_is_in():
    drawing = drawn({"bayes-limit": None, "gibbs": None}, running=True)
    assert drawing.pending == ["bayes-limit"] and list(drawing.panels) == ["mse", "penalty", "gain-loss"]
    assert drawing.finding.startswith("At 20 dB SNR, GAMP is 10.0 dB above the genie; SBL")
    view, _ = made_up({})
    first = {task.kind: units for task, units in view.demand_first.items()}
    assert (first["gamp"], first["bayes-limit"]) == (TRIALS, TRIALS / 10) and "gibbs" not in first
    assert [task.follows_curves for task in view.demand if task.kind == "gibbs"] == [True]


def test_only_a_solver_told_the_support_is_said_to_be_under_the_limit():
    drawing = drawn({"gamp": 9.5, "sbl": 5})
    assert drawing.finding.endswith(
        "GAMP is within 0.3 dB of the best possible; SBL, told the support, is 3.0 dB below the Bayes limit."
    )
    assert drawing.remarks == [
        "SBL goes under the Bayes limit from −10 to 40 dB SNR, as only a solver that is told the support can."
    ]
    blind = drawn({"sbl": 5}, support="none")
    assert blind.remarks == [] and "below" not in blind.finding


@pytest.mark.parametrize(
    ("settings", "why"),
    [({}, "hard for the sampler"), ({"shortfall": 1.0}, "cut short at 40 sweeps"), ({"amplitudes": "unit"}, "law")],
)
def test_an_open_bracket_is_a_range_with_its_reason(settings, why):
    drawing = drawn({"gibbs": 100, "gamp": 100, "sbl": 1000}, **settings)
    assert re.search(r"GAMP is at most 10\.\d dB above the best possible; SBL.* is 10\.0 to 20\.\d dB", drawing.finding)
    assert drawing.finding.endswith("The best possible lies between about 10.0 and 20.0 dB.")
    assert any("only as a range at 20 dB SNR" in remark and why in remark for remark in drawing.remarks)
    assert captions(drawing).startswith("Bar:")


def test_a_bracket_is_open_only_where_the_blind_chain_has_tried():
    waiting = drawn({"gibbs": None, "gamp": 100})
    assert "GAMP is at most" in waiting.finding and "between" not in waiting.finding and waiting.remarks == []
    assert "GAMP is 10.0 dB above the best possible" in drawn({"gamp": 100}).finding
    along = drawn({"gibbs": 100}, methods=("gibbs", "bayes-limit"))
    tint = along.panels["mse"].chart["data"][1]
    assert set(tint["y"]) == {10, 20} and (min(tint["x"]), max(tint["x"])) == (-10, 40)


def test_a_limit_that_the_trials_cannot_place_is_not_measured_from(monkeypatch):
    monkeypatch.setitem(LEVELS, "oracle", 1e-200)
    drawing = drawn({"bayes-limit": 1}, amplitudes="unit")
    assert "GAMP is 2010.0 dB above the oracle" in drawing.finding and "possible" not in drawing.finding


def test_shared_draws_narrow_a_gap():
    view, samples = made_up({"bayes-limit": 10, "gamp": 11})
    results = Results(view.sweep, samples)
    gamp, limit = Score(results, view.sweep.solvers[0], results.cursor), Bracket.at(results, results.cursor).limit
    assert 0.3 < (gamp - limit).low < db(1.1) < (gamp - limit).high < 0.5
    assert not (gamp.reading - limit.reading).excludes_zero


def test_a_paired_interval_covers_the_true_ratio_of_skewed_errors():
    rng, scenario, covered = np.random.default_rng(1), scenario_at(snr=40), 0
    for _ in range(400):
        limit = rng.gamma(0.3, size=100)
        interval = bands.ratio(bands.Errors(limit * rng.gamma(0.5, 3, 100)), bands.Errors(limit), scenario)
        covered += interval.low < 1.5 < interval.high
    assert 0.9 < covered / 400 < 0.995, covered
