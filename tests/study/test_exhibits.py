import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import integrate, stats

import sparsedash
from sparsedash.charts.theme import Look
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.scalar import Posterior, four_bounds, gamma_normal_map
from sparsedash.study.views.base import Canvas
from sparsedash.study.views.printed import BesidePrinted
from tests.built_in import EXHIBITS, EXPLORE, LIBRARY, QUESTIONS
from tests.helpers import ROOT, drawn_matrix, small_budget

IN_THE_THESIS = [
    *["1.1", "2.1", "section-2.1", "2.2", "table-2.1"],
    *(f"3.{n}" for n in range(1, 6)),
    *(f"4.{n}" for n in range(1, 13)),
    "table-4.1",
    *(f"4.{n}" for n in range(13, 18)),
]


def test_every_figure_of_the_thesis_is_there_in_order_with_a_thumbnail():
    assert [key.removeprefix("thesis-") for key in EXHIBITS if key.startswith("thesis-")] == IN_THE_THESIS
    assert {path.stem for path in (ROOT / "assets/thumbnails").iterdir()} == set(EXHIBITS)
    assert not any(exhibit.stated.keys() & exhibit.assumed.keys() for exhibit in EXHIBITS.values())


@pytest.mark.parametrize("key", EXHIBITS)
def test_each_figure_draws_valid_charts_before_and_after_its_results(key):
    figure = sparsedash.figure(key, **small_budget(key))
    for samples in ({}, figure.samples):
        drawing = figure.view.draw(samples, Canvas(Look(dark=True, compact=True)))
        assert list(drawing.panels) == [*figure.view.charts, *figure.view.tables]
    for panel in drawing.panels.values():
        assert panel.table() and (panel.chart is None or go.Figure(panel.chart).data)


def test_table_4_1_has_the_corrected_counts_beside_times():
    row = sparsedash.figure("thesis-table-4.1", trials=2).rows[2]
    assert (row["Brute force"], row["SBL operations"], row["GAMP operations"]) == ("10¹⁰", "500,000", "5,000")
    assert row["SBL time"].endswith("s")


def mse_of(claim, method, snr, curve=None):
    rows = sparsedash.figure("explore", claim=claim).rows
    return next(r["mse_db"] for r in rows if (r["method"], r["snr_db"], r.get("curve")) == (method, snr, curve))


@pytest.mark.parametrize(
    ("claim", "method", "snr", "expected"),
    [
        ("sbl-printed", "sbl-printed", 20, 7.5),
        ("sbl-start", "sbl-start", 30, -32.65),
        ("stop", "sbl", 40, -30.2),
        ("stop-2", "sbl-b", 40, -11.8),
    ],
)
def test_the_printed_forms_behave_as_the_method_page_says(claim, method, snr, expected):
    assert mse_of(claim, method, snr) == pytest.approx(expected, abs=1.2)


def test_a_claim_is_answered_from_its_chart_and_lapses_when_a_setting_moves():
    figure = sparsedash.figure("explore", claim="algorithm-2")
    at_20 = {row["method"]: row["mse_db"] for row in figure.rows if row["snr_db"] == 20 and "curve" not in row}
    assert 2 < at_20["sbl"] - at_20["sbl-b"] < 5
    assert f"{at_20['sbl'] - at_20['sbl-b']:.1f} dB better than Algorithm 1" in figure.drawing.finding
    assert EXPLORE.complete({"claim": "algorithm-2", "M": 40})["claim"] is None


@pytest.mark.parametrize("key", [key for key in QUESTIONS if key != "large"])
def test_every_question_has_a_two_sentence_answer(key):
    view = EXPLORE.open(EXPLORE.complete({"claim": key}) | {"trials": 4})
    finding = view.draw(run_demand(view.demand), Canvas()).finding
    assert finding.count(". ") == 1 and "dB" in finding


def test_every_departure_links_to_evidence():
    from_thesis, from_slides = (topic.departures for topic in LIBRARY.method if topic.departures)
    for row in from_thesis:
        assert row.evidence.removeprefix("?claim=") in QUESTIONS or row.evidence.removeprefix("figures/") in EXHIBITS
    for row in from_slides:
        assert issubclass(EXHIBITS[row.evidence.removeprefix("figures/")].kind, BesidePrinted)
    assert len({row.evidence for row in from_slides}) == len(from_slides)


def test_one_draw_steps_are_those_of_the_solver_on_the_same_problem():
    settings = {"view": "draw", "draw": 3, "step": 5}
    picture = sparsedash.figure("explore", chart="picture", **settings).rows
    x, y = (np.array([r["real"] + 1j * r["imaginary"] for r in picture if r["vector"] == name]) for name in "xy")

    options = {"noise_var": 1e-3, "support": np.flatnonzero(x), "update": "em", "max_iter": 5, "rescale": False}
    fifth = sparsedash.solve(drawn_matrix(), y, "sbl", **options)
    rows = sparsedash.figure("explore", **settings).rows
    assert [row["sbl"] for row in rows] == pytest.approx(fifth.x.real, abs=1e-5)
    assert [row["sbl_deviation"] for row in rows] == pytest.approx(np.sqrt(fifth.variance / 2), abs=1e-5)


def test_the_phase_diagram_succeeds_under_the_threshold_and_fails_over_it():
    figure = sparsedash.figure("explore", view="phase", N=64, cell_trials=4, max_iter=80)
    line = next(trace for trace in figure.panel.chart["data"] if trace.get("meta") == "state-evolution")
    margins = np.array([row["L"] / row["M"] - np.interp(row["M"] / 64, line["x"], line["y"]) for row in figure.rows])
    rates = np.array([row["success_rate"] for row in figure.rows])
    assert len(rates) == 256 and rates[margins < -0.2].mean() > 0.85 and rates[margins > 0.2].mean() < 0.1


def test_posterior_centres_match_quadrature_and_minimise_their_costs():
    posterior = Posterior.of(centre=0.3, width=0.6, observed=1.6, deviation=0.8)
    centres = posterior.centres()

    def mass(upto=12, power=0):
        return integrate.quad(
            lambda t: t**power * stats.laplace.pdf(t, 0.3, 0.6) * stats.norm.pdf(1.6, t, 0.8), -12, upto, points=[0.3]
        )[0]

    assert centres["mean"] == pytest.approx(mass(power=1) / mass(), abs=1e-4)
    assert mass(centres["median"]) / mass() == pytest.approx(0.5, abs=1e-3)
    assert centres["mode"] == pytest.approx(1.6 - 0.8**2 / 0.6, abs=4e-3)
    guesses = np.linspace(-1, 2, 301)
    for name, risk in posterior.risks(guesses, window=0.05).items():
        assert guesses[risk.argmin()] == pytest.approx(centres[name], abs=0.03)


def test_scalar_estimators_meet_their_bounds():
    values = four_bounds(noise_var=0.01, b=0.3, seed=1)
    for estimator, bound in (("ml", "crb"), ("mmse", "bcrb"), ("map", "mcrb")):
        assert values[estimator] == pytest.approx(values[bound], rel=0.05)
    assert values["mbcrb"] <= values["mcrb"]
    size = abs(gamma_normal_map(np.array([1.5j]), 0.2, 0.3)[0])
    assert (1.5 - size) / 0.2 == pytest.approx(2 * size / (size**2 + 0.3), rel=0.02)
