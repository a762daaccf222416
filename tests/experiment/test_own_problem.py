"""A user's own problem generator, metrics and bounds."""

import json
import shlex
from typing import Annotated

import numpy as np
import pytest
from plotly.graph_objects import Figure

import sparsedash
from sparsedash.charts.finding import evidence, finding
from sparsedash.charts.remarks import remarks
from sparsedash.cli import main
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.own_file import FileFunction
from sparsedash.experiment.statistics import root_mean_square
from sparsedash.study.files.reading import read_study
from sparsedash.study.views.base import Canvas


def level(rng, snr, T=4, offset: Annotated[float, "Offset", "V"] = 1.0):
    """A constant in noise, whose sample mean has exactly the RMSE of `crb`."""
    truth, noise_var = offset + rng.random(), 10 ** (-snr / 10)
    return np.ones((1, 1)), truth + np.sqrt(noise_var) * rng.standard_normal((1, T)), noise_var, truth


def average(A, y, noise_var):
    return y.mean()


def miss(truth, estimate):
    return estimate - truth


def crb(noise_var, T):
    return np.sqrt(noise_var / T)


RMSE = {"function": lambda *pair: abs(miss(*pair)), "label": "RMSE", "unit": "V", "pool": "rms", "scale": "log"}
USUAL = {"problem": level, "methods": [average], "metrics": {"rmse": RMSE}, "bounds": {"CRB": crb}, "trials": 10}


def run(**changes):
    return sparsedash.sweep(**USUAL | changes)


def column(rows, name, **where):
    return [row[name] for row in rows if where.items() <= row.items()]


def test_an_efficient_estimator_meets_its_bound():
    solver, bound = run(snr=20, trials=400).rows
    assert bound == {"method": "CRB", "T": 4, "offset": 1.0, "snr_db": 20.0, "rmse": pytest.approx(0.05)}
    assert solver["rmse_low"] < 0.05 < solver["rmse_high"] < 0.06
    assert (solver["trials"], solver["failed"], solver["told"]) == (400, 0, "noise_var")


def test_draws_are_seeded_and_paired_across_methods_and_points():
    def errors(**changes):
        return run(snr=[0, 20], methods={"one": average, "two": lambda *given: average(*given)}, **changes).trials

    trials = errors()
    loud, quiet = (np.array(column(trials, "rmse", method="one", snr_db=snr)) for snr in (0, 20))
    assert loud == pytest.approx(10 * quiet)
    assert column(trials, "rmse", method="one") == column(trials, "rmse", method="two")
    assert column(trials, "rmse") == column(errors(), "rmse") != column(errors(seed=2), "rmse")


def test_its_own_settings_are_swept_labelled_and_told_only_to_who_names_them():
    def shrunk(A, y, noise_var, *, offset):
        return offset + 0.5

    result = run(offset=[1, 2, 4], T=[2, 8], methods=[average, shrunk])
    assert column(result.rows, "offset", method="average", T=8) == [1, 2, 4]
    assert set(column(result.rows, "told", method="shrunk")) == {"noise_var, offset"}
    assert max(column(result.trials, "rmse", method="shrunk")) <= 0.5
    layout = result.figure().layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text, layout.yaxis.type) == ("Offset (V)", "RMSE (V)", "log")
    assert result.settings["problem"] == "level"
    assert "N" not in result.settings


def test_a_solver_cannot_ask_for_the_truth_or_spoil_the_data():
    with pytest.raises(ValueError, match="needs 'truth', which is no setting here"):
        run(methods=[lambda A, y, noise_var, truth: truth])
    A = np.eye(2)

    def spoils(A, y, noise_var):
        A *= 0
        return y

    rows = sparsedash.sweep(problem=lambda rng: (A, A[0] + 1, 1, A[0]), methods=[spoils], trials=3).rows
    assert A.any()
    assert rows[0]["squared_error"] == 2


def test_a_failed_trial_is_counted_and_scored_as_zero():
    result = run(snr=60, methods=[lambda A, y, noise_var: y.mean() if y.mean() < 1.5 else np.nan], trials=30)
    failed = column(result.trials, "rmse", failed=True)
    assert 5 < len(failed) == result.rows[0]["failed"] < 25
    assert min(failed) > 1.49
    assert f"{len(failed)} of 30 runs failed" in evidence(result.results)


def test_a_poor_fit_is_counted_and_scored_as_it_is():
    def wrong_model(rng, stray=0.0):
        """No x explains the last measurement, since its row of A is zero."""
        return np.eye(5, 4), np.array([1, 0, 0, 0, stray]), 1e-4, np.eye(4)[0]

    result = sparsedash.sweep(problem=wrong_model, stray=[0, 1], methods="omp", trials=2)
    assert column(result.rows, "poor_fit") == [0, 2]
    assert column(result.trials, "poor_fit") == [False, False, True, True]
    assert max(column(result.rows, "squared_error")) < 1e-6
    assert "0 of 4 runs failed, 2 gave a poor fit." in evidence(result.results)
    assert "poor_fit" not in run(snr=0).rows[0]


def test_our_solvers_run_in_any_units_and_our_bounds_decline():
    def spikes(rng, gain=1e4):
        A, x = gain * rng.standard_normal((20, 40)), np.eye(40)[rng.integers(40)] / gain
        return A, A @ x + 0.01 * rng.standard_normal(20), 1e-4, x

    result = sparsedash.sweep(problem=spikes, methods=["omp", "sbl", "l0", "genie", "bayes-limit"], trials=4)
    omp, sbl, *declined = result.rows
    assert max(omp["squared_error"], sbl["squared_error"]) < 1e-2 * 1e-8
    assert ["side information" in row["note"] for row in declined] == [True, False, False]
    assert "only for the built-in problems" in remarks(result.results)[0]
    assert [trace.name for trace in result.figure().data if trace.name] == ["SBL, blind", "OMP"]


def test_the_words_give_the_metric_the_bound_and_who_goes_under_it():
    result = run(snr=[-30, -20, 10], methods={"Guess": lambda A, y, noise_var: 1.5}, trials=40)
    value = f"{result.rows[2]['rmse']:.3g}"
    assert finding(result.results).startswith(f"At 10 dB SNR, the RMSE is {value} V (")
    assert finding(result.results).endswith("for Guess. CRB: 0.158 V.")
    assert remarks(result.results) == ["Guess goes under “CRB” from −30 to −20 dB SNR."]


def test_a_bound_that_names_the_truth_is_pooled_over_the_same_draws():
    rows = run(
        snr=0, methods=[lambda A, y, noise_var: 0], bounds={"Size": lambda truth: truth, "No": lambda: None}
    ).rows
    assert [rows[0][name] for name in ("rmse", "rmse_high")] == [rows[1][name] for name in ("rmse", "rmse_high")]
    assert rows[2]["note"] == "it has no finite value"


def test_a_bound_on_our_own_problems_is_drawn_with_ours():
    def oracle(A, truth, noise_var):
        columns = A[:, truth != 0]
        return np.trace(np.linalg.inv(columns.conj().T @ columns / noise_var + np.eye(3))).real

    bounds = {"Oracle": oracle, "Orthogonal": lambda L, noise_var: L * noise_var}
    result = sparsedash.sweep(N=20, L=3, snr=[10, 20], methods="omp,genie", bounds=bounds, trials=100, scale="entry")
    for genie, own in zip(*([r for r in result.rows if r["method"] == m] for m in ("genie", "Oracle")), strict=True):
        assert own["ci_low_db"] < genie["mse_db"] < own["ci_high_db"]
    assert column(result.rows, "mse_db", method="Orthogonal") == pytest.approx(10 * np.log10([0.09 / 20, 0.009 / 20]))
    assert {"Oracle", "Orthogonal"} <= {trace.name for trace in result.figure().data}
    assert "Oracle" not in {trace.name for trace in result.figure("support").data}


@pytest.mark.parametrize("outliers", [0, 0.05])
def test_the_interval_of_a_root_mean_square_covers(outliers):
    rng, runs = np.random.default_rng(0), 2000
    errors = rng.standard_normal((runs, 200)) + (rng.random((runs, 200)) < outliers) * rng.uniform(-60, 60, (runs, 200))
    true = np.sqrt(1 + outliers * 60**2 / 3)
    covered = sum(low <= true <= high for _, low, high in map(root_mean_square, errors))
    assert 0.94 * runs < covered < 0.995 * runs


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"problem": lambda rng, snr, T: (1, 2)}, "must return four things"),
        ({"problem": lambda rng, snr, T: (np.eye(2), np.ones(3), 1, 0)}, r"shapes are \(2, 2\) and \(3,\)"),
        ({"problem": lambda rng, snr, T: (np.eye(2), np.ones(2), -1, 0)}, "noise variance must be one number"),
        ({"problem": lambda rng, snr, T: 1 / 0}, r"^the problem raised ZeroDivisionError at test_own_problem.py:\d+"),
        ({"problem": lambda rng, snr, width: 0}, "needs a default for 'width'"),
        ({"problem": lambda rng, c=343: 0}, "cannot call a setting 'c'"),
        ({"L": 3}, "'L' does not apply to your own problem, which takes snr, T, offset"),
        ({"offset": "far"}, "offset must be a number"),
        ({"A": np.eye(3)}, "makes its own"),
        ({"metric": "mse"}, "metric"),
        ({"metrics": {"rmse": RMSE | {"function": miss}}}, "has a logarithmic scale"),
        ({"metrics": {"rmse": RMSE | {"pool": "max"}}}, "pool must be one of mean, rms"),
        ({"metrics": {"offset": miss}}, "a metric cannot be called 'offset'"),
        ({"bounds": {"CRB": lambda sigma: 1}}, "the bound 'CRB' needs 'sigma'"),
        ({"bounds": {"CRB": lambda: [1, 2]}}, "must return one real number"),
        ({"bounds": {"CRB": lambda: -3}}, "not in dB"),
        ({"bounds": {"average": crb}}, "two methods are called"),
    ],
)
def test_a_mistake_gives_one_line(changes, message):
    with pytest.raises((ValueError, RuntimeError), match=message) as caught:
        run(snr=0, **changes)
    assert "\n" not in str(caught.value)


CODE = """
from __future__ import annotations
from typing import Annotated
import numpy as np

def level(rng, snr, offset: Annotated[float, "Offset", "V"] = 1.0):
    return np.eye(1), offset + 10 ** (-snr / 20) * rng.standard_normal(1), 10 ** (-snr / 10), offset
def first(A, y, noise_var): return 0.9 * y[0]
def miss(truth, estimate): return abs(estimate - truth)
def crb(*, noise_var): return noise_var ** 0.5
"""
STUDY = """# A level
```figure
problem = "own.py:level"
snr = [0, 20]
trials = 6
methods = { First = "own.py:first" }
metrics.rmse = { function = "own.py:miss", label = "RMSE", unit = "V", pool = "rms", scale = "log" }
bounds = { CRB = "own.py:crb" }
sliders = { offset = [1, 2.5] }
show = ["mse", "penalty", "numbers"]
```
"""


def test_a_block_and_its_command_give_the_same_numbers(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(CODE)
    (tmp_path / "study.md").write_text(STUDY, encoding="utf-8")
    (block,) = read_study(tmp_path / "study.md").parts
    assert (block.parameters()["offset"].label, block.parameters()["offset"].unit) == ("Offset", "V")
    view = block.open(block.resolve({"offset": 2.5}))
    panels = view.draw(run_demand(view.demand, 1), Canvas()).panels
    assert Figure(panels["penalty"].chart).layout.yaxis.ticktext == ("First", "CRB")
    main([*shlex.split(view.recipe().splitlines()[-1])[1:], "--format", "json"])
    rows = json.loads(capsys.readouterr().out)["rows"]
    assert column(rows, "rmse", offset=2.5) == column(panels["numbers"].rows, "rmse") != []


def test_a_sentence_on_many_solvers_gives_a_range_only_where_the_band_is_wide():
    methods = {"Far": lambda A, y, noise_var: 100, "Zero": lambda A, y, noise_var: 0, "Mean": average}
    result = run(snr=0, offset=[1, 2], methods=methods, bounds={"Ten": lambda: 10})
    far, _, mean = (row for row in result.rows if row["offset"] == 2 and "trials" in row)
    said = finding(result.results)
    assert said.startswith(f"At offset = 2 V and 0 dB SNR, the RMSE is {far['rmse']:.3g} V for Far,")
    assert f" and {mean['rmse_low']:.3g} to {mean['rmse_high']:.3g} V for Mean." in said
    assert remarks(result.results) == ["Zero and Mean go under “Ten” from offset = 1 V to 2 V."]


@pytest.mark.parametrize("from_file", [False, True])
def test_an_annotation_may_name_what_only_a_type_checker_imports(from_file, tmp_path):
    code = CODE.replace("from __future__ import annotations", "").replace("(rng,", "(rng: Generator,")
    (file := tmp_path / "own.py").write_text(code)
    exec(code, names := {})
    result = run(problem=FileFunction(file, "level") if from_file else names["level"], bounds={}, snr=0, offset=[1, 2])
    assert finding(result.results).startswith("At offset = 2 V")
