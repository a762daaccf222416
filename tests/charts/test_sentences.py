from urllib.parse import parse_qsl

import numpy as np
import pytest

import sparsedash
from sparsedash.charts.finding import finding
from sparsedash.charts.penalty import penalty_chart
from sparsedash.charts.remarks import remarks
from sparsedash.charts.theme import Look
from sparsedash.experiment.results import Results
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE
from tests.helpers import trials_of

NOISE = {"target": "noise", "N": 40, "snr": 20, "trials": 10, "methods": "em-sbl,marginal-crb-noise"}


def test_a_collapsed_estimate_is_called_that_and_not_a_win_over_the_bound():
    result = sparsedash.sweep(**NOISE)
    truth, _, solution = trials_of("em-sbl", **NOISE).solve(range(10))
    collapsed = int((solution.noise_var < truth.noise_var / 10).sum())
    assert result.rows[0]["collapsed"] == collapsed > 5 and result.rows[0]["penalty_db"] < 0
    assert finding(result.results).endswith(f"towards zero, with under 10% of the true ξ in {collapsed} of 10 trials.")
    (remark,) = remarks(result.results)
    assert "collapses towards zero for EM-SBL at 20 dB SNR" in remark
    assert penalty_chart(result.results, Look())["data"][-1]["text"] == ["  collapsed to zero"]


def test_an_error_under_the_bound_comes_with_the_trials_that_collapsed():
    result = sparsedash.sweep(**NOISE | {"methods": "vb-sbl,marginal-crb-noise", "M": 20, "trials": 20})
    collapsed = result.rows[0]["collapsed"]
    assert f"the marginal CRB (it collapses towards zero in {collapsed} of 20 trials)" in finding(result.results)


def test_a_sound_estimate_of_the_noise_is_not_called_collapsed():
    result = sparsedash.sweep(**NOISE, M=80)
    assert result.rows[0]["collapsed"] == 0 and "the marginal CRB" in finding(result.results)


def test_a_remark_names_each_range_in_which_a_solver_is_under_a_bound():
    settings = {"N": 20, "snr": [30, -10, 0, 10, 20], "methods": "gamp,mbcrb", "trials": 4}
    result = sparsedash.sweep(**settings)
    sweep, samples = result.results.sweep, dict(result.results.samples)
    for number, point in enumerate(sweep.points):
        level = 1e9 if point["snr"] in (-10, 0, 30) else 1e-9
        samples[sweep.bounds["mbcrb", number].key] = {"value": np.array([level]), "standard_error": np.zeros(1)}
    (remark,) = (remark for remark in remarks(Results(sweep, samples)) if "MBCRB" in remark)
    assert remark.startswith("GAMP goes under the MBCRB from −10 to 0 dB SNR and at 30 dB SNR. ")


def phase(**settings):
    return EXPLORE.open(EXPLORE.complete({"view": "phase", "N": 64, "M": 32, "L": 2, "cell_trials": 4} | settings))


def outcomes(view, up_to, trials=4):
    """Results for every cell with at most `up_to` nonzeros. Those with more than 10 fail."""
    return {
        cell.key: {"error": np.full(trials, float(L > 10)), "energy": np.ones(trials), "failed": np.zeros(trials)}
        for (_, L), cell in view.cells.items()
        if up_to >= L
    }


@pytest.mark.parametrize(("up_to", "trials", "known"), [(0, 4, False), (4, 4, False), (64, 2, False), (12, 4, True)])
def test_a_phase_diagram_states_no_limit_before_the_cells_that_decide_it(up_to, trials, known):
    view = phase()
    drawing = view.draw(outcomes(view, up_to, trials), Canvas(), running=True)
    assert ("up to L = 10" in drawing.finding) == known == ("not known yet" not in drawing.finding)
    pending = sum(row["L"] > up_to for row in drawing.panels["phase"].rows)
    dots = [x for trace in drawing.panels["phase"].chart["data"] if trace.get("meta") == "pending" for x in trace["x"]]
    assert len(dots) == pending and (f"{pending} cells of 256 not run yet" in drawing.evidence) == (pending > 0)


def test_a_phase_diagram_starts_with_the_column_that_its_finding_is_about():
    assert {cell.scenario.M for cell in list(phase().demand)[:16]} == {32}


def test_cells_that_a_solver_declines_are_not_its_failures():
    view = phase(solver="l0")
    assert view.draw(outcomes(view, 64), Canvas()).finding.count("and is not run past that") == 1


def test_a_phase_cell_opens_with_the_diagrams_solver_first():
    link = phase(solver="omp").draw({}, Canvas()).panels["phase"].chart["data"][0]["customdata"][3][7]
    sweep = EXPLORE.open(EXPLORE.resolve({"N": 64, **dict(parse_qsl(link))})).sweep
    assert (sweep.solvers[0].key, sweep.settings["M"], sweep.settings["L"]) == ("omp", 32, 8)
