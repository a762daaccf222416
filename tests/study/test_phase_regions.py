import numpy as np
import pytest
import scipy

import sparsedash
from sparsedash.bounds import donoho_tanner, replica, state_evolution
from sparsedash.charts.drawing import render
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE, find


@pytest.mark.parametrize(("rate", "risk"), [(0.01, 0.061), (0.05, 0.204), (0.1, 0.329), (0.2, 0.511)])
def test_the_real_l1_threshold_is_at_the_published_minimax_risk_of_soft_thresholding(rate, risk):
    found = scipy.optimize.brentq(lambda delta: delta * donoho_tanner.threshold(delta, False) - rate, 0.01, 1)
    assert found == pytest.approx(risk, abs=5e-4)


@pytest.mark.parametrize("tau", [0.1, 0.6, 1.5])
def test_the_complex_l1_threshold_is_on_the_parametric_curve_of_maleki_and_others(tau):
    def moment(power):
        return scipy.integrate.quad(lambda w: w * (tau - w) ** power * np.exp(-w * w), tau, np.inf)[0]

    first, second = moment(1), moment(2)
    both = (1 + tau**2) * first - tau * second
    assert donoho_tanner.threshold(4 * both / (4 * first - 2 * tau), True) == pytest.approx(first / both, abs=1e-4)


@pytest.mark.parametrize(("field", "half"), [("real", 0.386), ("complex", 0.458)])
def test_basis_pursuit_stops_recovering_at_the_l1_threshold(field, half):
    assert donoho_tanner.threshold(0.5, field == "complex") == pytest.approx(half, abs=1e-3)
    rng, errors = np.random.default_rng(0), []
    A, x = (rng.normal(size=(*shape, 2)) @ [1, 1j if field == "complex" else 0] for shape in ((150, 300), (300,)))
    for load in half - 0.07, half + 0.07:
        sparse = x * (np.arange(300) < 150 * load)
        errors.append(np.linalg.norm(sparsedash.solve(A, A @ sparse, "bp").x - sparse))
    assert errors[0] < 0.01 and errors[1] > 0.1


def drawn(**settings):
    drawing = EXPLORE.open(EXPLORE.resolve({"view": "phase", "model": "sparse", "snr": 40} | settings)).draw(
        {}, Canvas()
    )
    return drawing, {trace.get("meta"): trace for trace in drawing.panels["phase"].chart["data"]}


def height(trace, x):
    return np.interp(x, trace["x"], trace["y"])


def test_each_line_is_for_the_diagrams_own_settings():
    _, traces = drawn(snr=35, success=-20, field="real", T=2)
    for key, theory in ("replica", replica), ("state-evolution", state_evolution):
        assert height(traces[key], 0.25) == pytest.approx(theory.threshold(0.25, 35, False, -20, 2), abs=1e-4)
    assert height(drawn(field="real")[1]["l1"], 0.5) == pytest.approx(0.386, abs=1e-3)


def test_each_name_lies_in_its_region_and_is_exported():
    drawing, traces = drawn()
    names = traces["regions"]
    for name, x, y in zip(names["text"], names["x"], names["y"], strict=True):
        passed = sum(y > height(traces[key], x) for key in ("state-evolution", "replica"))
        assert name == ["Easy", "Hard", "Impossible"][passed]
    picture = render(drawing.panels["phase"].chart, "svg", (700, 440), ("", "")).decode()
    assert all(f">{name}<" in picture for name in ("Easy", "Hard", "Impossible", "ℓ1, noiseless"))


@pytest.mark.parametrize(
    ("settings", "lines", "names"),
    [
        ({"snr": 10}, "state-evolution replica l1", "Easy Impossible"),
        ({"snr": -10, "success": -40}, "l1", "Impossible"),
        ({"T": 2}, "state-evolution replica", "Easy Impossible Hard"),
        ({"noise_error_db": 3}, "replica l1", "Impossible"),
        ({"amplitudes": "unit"}, "l1", ""),
        ({"matrix": "steering"}, "", ""),
    ],
    ids=str,
)
def test_theory_is_drawn_only_where_it_holds(settings, lines, names):
    drawing, traces = drawn(**settings)
    assert [key for key in ("state-evolution", "replica", "l1") if key in traces] == lines.split()
    assert traces.get("regions", {"text": []})["text"] == names.split()
    assert ("hard" in traces) == ("Hard" in names) == ("Hard:" in drawing.evidence)
    assert bool(drawing.remarks) == ("snr" not in settings)


def test_a_cell_runs_the_trials_that_it_shows_in_one_block():
    view = EXPLORE.open(EXPLORE.resolve({"view": "phase"}))
    assert {cell.block_from(0) for cell in view.demand} == {range(view.settings["cell_trials"])}


def test_the_lessons_answer_agrees_with_its_chart():
    lesson = find("hard")
    first, last = (int(word.strip(",")) for word in lesson.answer.split("From L = ")[1].split()[:3:2])
    for L, region in (first - 1, "easy"), (first, "hard"), (last, "hard"), (last + 1, "impossible"):
        assert f"recovery is {region}" in sparsedash.figure("hard", L=L, trials=2, max_iter=5).drawing.finding
