"""What a researcher can ask of `sweep`, checked against loops written out here."""

import json

import numpy as np
import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.experiment.settings import resolve, unusual
from tests.helpers import db, untimed

SMALL = {"N": 30, "M": 15, "L": 2}


def ridge(A, y, noise_var):
    return A.conj().T @ np.linalg.solve(A @ A.conj().T + 15 * noise_var * np.eye(len(y)), y)


def recorded(solver=ridge, **settings):
    """The result, with each call's (A, y, noise variance) and each trial's (x, estimate), in the same order."""
    calls, pairs = [], []

    def function(*arguments):
        calls.append(arguments)
        return solver(*arguments)

    def spy(x, estimate):
        pairs.append((x, estimate))
        return 0

    return sparsedash.sweep(methods=[function], metrics={"spy": spy}, **settings), calls, pairs


def test_your_matrix_fixes_the_sizes_and_the_field_and_the_seed_draws_the_rest():
    A = np.random.default_rng(0).standard_normal((12, 20)) * np.geomspace(1e-3, 1e3, 20)
    (result, first, _), (_, second, _) = (recorded(A=A, L=2, snr=10, trials=4, seed=seed) for seed in (1, 2))
    assert first[0][0] == pytest.approx(A / np.linalg.norm(A, axis=0)) and np.array_equal(first[0][0], second[0][0])
    assert first[0][1].dtype == float and not np.allclose(first[0][1], second[0][1])
    assert (result.rows[0]["N"], result.rows[0]["M"], result.settings["A"][:5]) == (20, 12, "12x20")


def test_two_matrices_of_one_shape_are_not_confused_in_the_cache():
    noise_var, close = 2 / 20, np.array([[1, 0.6], [0, 0.8]])
    for A in np.eye(2), close:
        (row,) = sparsedash.sweep(A=A, L=2, snr=10, methods="crb").rows
        assert row["mse_db"] == pytest.approx(db(noise_var * np.trace(np.linalg.inv(A.T @ A))))


def test_snapshots_reach_a_function_at_once_and_errors_are_per_snapshot():
    result, calls, pairs = recorded(**SMALL, T=4, amplitudes="unit", snr=10, trials=4)
    assert {y.shape for _, y, _ in calls} == {(15, 4)} and {x.shape for x, _ in pairs} == {(30, 4)}
    assert result.rows[0]["mse_db"] == pytest.approx(db(np.mean([np.sum(abs(x - e) ** 2) / 4 for x, e in pairs])))


def test_the_genies_identity_holds_for_snapshots():
    result = sparsedash.sweep(**SMALL, T=3, snr=5, methods="omp", trials=1000)
    errors = np.array([trial["error"] for trial in result.trials])
    assert 10 ** (result.rows[0]["mse_db"] / 10) == pytest.approx(errors.mean(), abs=3 * errors.std() / 1000**0.5)


def test_trials_are_spread_over_the_matrices_and_bounds_are_averaged_over_the_same_ones():
    _, calls, _ = recorded(N=6, M=4, L=2, snr=10, matrices=5, trials=50)
    matrices = {A.tobytes(): A for A, _, _ in calls}
    assert [sum(A.tobytes() == key for A, _, _ in calls) for key in matrices] == [10] * 5
    values = [sparsedash.bound("genie", A, noise_var=calls[0][2], L=2) for A in matrices.values()]
    (row,) = sparsedash.sweep(N=6, M=4, L=2, snr=10, matrices=5, methods="genie").rows
    assert row["ci_low_db"] < row["mse_db"] == pytest.approx(db(np.mean(values)))


def test_a_wrong_noise_variance_changes_what_solvers_are_told_and_nothing_else():
    (_, right, _), (result, wrong, _) = (recorded(**SMALL, snr=10, trials=4, noise_error_db=e) for e in (0, 3))
    assert np.array_equal(right[0][1], wrong[0][1]) and db(wrong[0][2] / right[0][2]) == pytest.approx(3)
    assert result.rows[0]["told"] == "noise_var + 3 dB"
    genies = sparsedash.sweep(snr=10, noise_error_db=[0, 3], methods="genie").rows
    assert genies[0]["mse_db"] == genies[1]["mse_db"]


def test_each_statistic_is_that_of_the_trials():
    result, _, pairs = recorded(lambda *given: (e := ridge(*given)) * (abs(e) > 0.3), **SMALL, snr=12, trials=50)
    (row,), errors = result.rows, [np.sum(abs(x - e) ** 2) for x, e in pairs]
    named = [{k for k in np.argsort(-abs(e))[:2] if e[k]} for _, e in pairs]
    true = [set(np.flatnonzero(x)) for x, _ in pairs]
    f1 = [2 * len(a & b) / (len(a) + len(b)) for a, b in zip(named, true, strict=True)]
    assert row["median_db"] == pytest.approx(db(np.median(errors)))
    assert 0 < row["p_support"] == np.mean(np.equal(named, true)) < row["f1"] == pytest.approx(np.mean(f1))
    assert [trial["error"] for trial in result.trials] == pytest.approx(errors)
    for value, ending in ("median", "_db"), ("p_support", ""), ("f1", ""), ("seconds", ""):
        assert (
            row[value + ending] - row[f"{value}_low{ending}"] > 0 and row[value + ending] < row[f"{value}_high{ending}"]
        )


def test_an_estimate_of_zero_finds_no_support():
    (row,) = sparsedash.sweep(N=2, M=2, L=2, snr=0, trials=4, methods=[lambda A, y, v: np.zeros(2)]).rows
    assert row["p_support"] == row["f1"] == 0


def test_your_metric_is_a_column_for_our_solvers_too():
    metrics = {"nonzeros": lambda x, estimate: np.count_nonzero(estimate), "bias": lambda x, e: np.sum(abs(e) - abs(x))}
    result = sparsedash.sweep(**SMALL, snr=30, methods="omp,lasso,genie", metrics=metrics, trials=40)
    omp, lasso, genie = result.rows
    assert omp["nonzeros"] == pytest.approx(2, abs=0.2) and lasso["nonzeros_low"] > 2.2 and "nonzeros" not in genie
    assert np.mean([trial["bias"] for trial in result.trials if trial["method"] == "omp"]) == pytest.approx(omp["bias"])


def test_two_lists_give_every_pair_with_the_numbers_of_each_alone():
    settings = SMALL | {"matrix": "conditioned", "methods": "omp", "trials": 10}
    rows = sparsedash.sweep(**settings, condition=[1, 10, 100], snr=[20, 40]).rows
    assert sorted((row["condition"], row["snr_db"]) for row in rows) == [(c, s) for c in (1, 10, 100) for s in (20, 40)]
    for row in rows:
        assert (
            sparsedash.sweep(**settings, condition=row["condition"], snr=row["snr_db"]).rows[0]["mse_db"]
            == row["mse_db"]
        )


@pytest.mark.parametrize(("name", "values"), [("max_iter", [1, 30]), ("T", [1, 8]), ("seed", [1, 2]), ("a", [0, 1])])
def test_any_number_can_be_swept(name, values):
    rows = sparsedash.sweep(**SMALL, snr=10, methods="sbl", trials=4, **{name: values}).rows
    assert [row[name] for row in rows] == values and rows[0]["mse_db"] != rows[1]["mse_db"]


def test_named_methods_keep_their_labels_in_rows_and_figures(tmp_path):
    named = {"Proposed, v2": ridge, "genie": "omp", "Floor": "genie"}
    result = sparsedash.sweep(**SMALL, snr=[0, 10], methods=named, trials=4)
    plain = sparsedash.sweep(**SMALL, snr=[0, 10], methods=[ridge, "omp", "genie"], trials=4)
    assert [row["method"] for row in result.rows[::2]] == list(named)
    assert [row["mse_db"] for row in result.rows] == [row["mse_db"] for row in plain.rows]
    assert set(named) <= {trace.name for trace in result.figure().data}
    result.save(tmp_path / "figure.svg")
    assert "Proposed, v2" in (tmp_path / "figure.svg").read_text()


def test_a_solver_that_knows_the_signs_beats_the_gaussian_genie_which_declines():
    settings = {"A": np.eye(8), "L": 2, "snr": 14, "trials": 100}
    knowing = {"signs": lambda A, y, v: np.sign(y) * (abs(y) > 0.5)}
    result = sparsedash.sweep(**settings, amplitudes="unit", methods=knowing | {"genie": "genie"})
    signs, genie = result.rows
    assert signs["mse_db"] == -np.inf and "zero" in signs["note"] and signs["ci_high_db"] > -30
    assert genie["mse_db"] is None and "Gaussian" in genie["note"]


def test_any_solver_runs_on_any_prior_that_it_can():
    em, omp, genie = sparsedash.sweep(methods="em-sbl,omp,genie", snr=20, trials=10).rows
    assert em["L"] == 5 and genie["mse_db"] < omp["mse_db"] < em["mse_db"] < genie["mse_db"] + 8
    gamp, mmse, oracle = sparsedash.sweep(methods="gamp,mmse,hcrb-x", snr=30, trials=20).rows
    assert gamp["told"] == "noise_var" and gamp["p_support"] is None and "exactly sparse" in mmse["note"]
    assert oracle["mse_db"] < gamp["mse_db"] < oracle["mse_db"] + 6


@pytest.mark.parametrize(
    ("given", "model"),
    [
        ({"T": 10}, "compressible"),
        ({"methods": "em-sbl"}, "compressible"),
        ({"methods": "gamp", "nu": 3}, "compressible"),
        ({"T": 10, "L": 5}, "sparse"),
        ({"T": 10, "amplitudes": "unit"}, "sparse"),
        ({"T": 10, "model": "sparse"}, "sparse"),
        ({"methods": "em-sbl,omp"}, "sparse"),
        ({"methods": "em-sbl", "model": "sparse"}, "sparse"),
    ],
    ids=str,
)
def test_the_model_is_implied_and_survives_being_written_down(given, model):
    assert (settings := resolve(given))["model"] == model and resolve(unusual(settings)) == settings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"N": [10, 20], "L": [1, 2], "snr": [0, 10]}, "two settings"),
        ({"snr": range(50), "seed": range(50)}, "2500 pairs"),
        ({"condition": [1, 10]}, "unless matrix = conditioned"),
        ({"A": np.eye(4), "N": 5}, "4×4"),
        ({"A": np.eye(4), "matrices": 3}, "matrices does not apply"),
        ({"A": np.eye(4), "sweep": "M"}, "cannot be swept"),
        ({"A": np.eye(4), "L": 5}, "L must not exceed"),
        ({"A": np.full((3, 4), np.nan)}, "NaN"),
        ({"metrics": {"f1": len}}, "already have"),
        ({"metrics": [len]}, "dict"),
        ({"methods": {"Mine": "magic"}}, "magic"),
        ({"nu": 3, "metric": "support"}, "does not apply"),
    ],
    ids=str,
)
def test_bad_experiments_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        sparsedash.sweep(**settings)


def test_a_function_or_a_metric_with_the_wrong_answer_is_named():
    with pytest.raises(RuntimeError, match="30×2, one column a snapshot"):
        sparsedash.sweep(**SMALL, T=2, snr=0, methods=[lambda A, y, v: np.zeros((2, 30))])
    with pytest.raises(RuntimeError, match="'gap' must return one finite real number"):
        sparsedash.sweep(**SMALL, snr=0, methods="omp", metrics={"gap": np.subtract})


def test_the_command_line_does_the_same(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.savetxt("A.csv", A := np.random.default_rng(0).standard_normal((10, 16)), delimiter=",")
    (tmp_path / "mine.py").write_text("def matched(A, y, v): return A.T @ y\ndef peak(x, e): return abs(e).max()\n")
    words = "sweep --A A.csv -L 2 -T 1,3 --snr 0,10,20 --trials 4 --methods MF=mine.py:matched,omp"
    assert main([*words.split(), "--own-metric", "mine.py:peak", "--format", "json", "-o", "figure.pdf"]) == 0
    methods, metrics = {"MF": lambda A, y, v: A.T @ y, "omp": "omp"}, {"peak": lambda x, e: abs(e).max()}
    result = sparsedash.sweep(A=A, L=2, T=[1, 3], snr=[0, 10, 20], trials=4, methods=methods, metrics=metrics)
    assert untimed(json.loads(capsys.readouterr().out)["rows"]) == untimed(result.rows)
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert main([*words.split(), "--per-trial", "--format", "csv"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 1 + 2 * 6 * 4


def test_a_sweep_over_the_trials_gives_each_point_its_own_number():
    swept = sparsedash.sweep(N=20, snr=10, trials=[4, 8, 30], methods="omp")
    alone = [sparsedash.sweep(N=20, snr=10, trials=trials, methods="omp").rows[0] for trials in (4, 8, 30)]
    assert [(row["trials"], row["mse_db"]) for row in swept.rows] == [(row["trials"], row["mse_db"]) for row in alone]
