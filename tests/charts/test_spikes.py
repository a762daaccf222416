import numpy as np
import pytest

import sparsedash
from sparsedash.charts.spikes import Recovery, recovery_chart, recovery_rows
from sparsedash.charts.theme import Look
from sparsedash.solvers import SOLVERS


def recoveries(x, count=1, **more):
    return [Recovery(solver, solver.label, x, **more) for solver in list(SOLVERS.values())[:count]]


def traces(chart):
    return {trace["meta"]: trace for trace in chart["data"] if "meta" in trace}


def test_many_estimates_stay_at_their_own_entries_in_the_chart_its_hover_and_its_rows():
    found = recoveries(np.array([0, 0, 0, 2e-9]), 8)
    for trace in traces(recovery_chart(None, found, Look())).values():
        assert trace["x"] == pytest.approx(range(4), abs=0.21) and trace["customdata"] == [0, 1, 2, 3]
        assert "entry %{customdata}" in trace["hovertemplate"] and "%{y:.4~g}" in trace["hovertemplate"]
    assert [(row["x"], row["y"]) for row in recovery_rows(None, found) if row["y"]] == [(3, 2e-9)] * 8


def test_an_imaginary_spike_shows_as_its_modulus():
    x = np.array([0, 2j, -3 + 4j])
    chart = recovery_chart(x, recoveries(x), Look())
    truth, estimate = traces(chart).values()
    assert (truth["x"], truth["y"], estimate["y"]) == ([1, 2], [2, 5], [0, 2, 5])
    assert recovery_rows(x, [])[1] == {"series": "True x", "x": 2, "y": 5, "real": -3, "imaginary": 4}


@pytest.mark.parametrize(("true", "most"), [(0j, 0.96), (0.5j, 1), (3 - 4j, 0.995)])
def test_the_bars_on_a_modulus_cover_it(true, most):
    centre = true + 0.3 * np.random.default_rng(0).standard_normal((20_000, 2)) @ [1, 1j]
    (recovery,) = recoveries(centre, centre=centre, deviation=np.full(len(centre), 0.3))
    low, high = recovery.interval(is_complex=True)
    assert 0.945 < np.mean((low <= abs(true)) & (abs(true) <= high)) <= most and low.min() >= 0


def test_one_draw_shows_the_modulus_and_exports_both_parts():
    figure = sparsedash.figure("explore", view="draw", N=40)
    moduli = [abs(complex(row["gamp"], row["gamp_imaginary"])) for row in figure.rows]
    assert traces(figure.panel.chart)["gamp"]["y"] == pytest.approx(moduli, rel=1e-4)
    assert [row["gamp_modulus"] for row in figure.rows] == pytest.approx(moduli)


def one_draw(**settings):
    figure = sparsedash.figure("explore", view="draw", chart="steps", N=20, **settings)
    return {row["series"]: row["x"] for row in figure.rows}, figure.drawing


def test_one_draw_obeys_its_iteration_limit_and_tolerance():
    assert one_draw(max_iter=2)[0] == {"SBL": 2, "GAMP": 2, "Gibbs sampler": 2}
    usual, tight = one_draw()[0], one_draw(tol=1e-6)[0]
    assert all(tight[name] > usual[name] for name in ("SBL", "GAMP"))
    steps, drawing = one_draw(tol=0, max_iter=90, step=80)
    assert steps["SBL"] == 90 and "After 80 iterations" in drawing.finding and "ε = 0." in drawing.evidence
    steps, drawing = one_draw(tol=0, max_iter=5000)
    assert steps["SBL"] == 500 and "stops at 500" in drawing.remarks[-1]
