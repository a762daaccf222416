import numpy as np
import pytest

import sparsedash
from benchmarks.coverage import held, repeats_of, students_t
from tests.helpers import drawn_matrix


@pytest.mark.parametrize(
    ("key", "repeats", "settings"),
    [
        ("gamp", 100, {"M": 20, "snr": 40}),
        ("gamp", 40, {"M": 25, "field": "real", "snr": 30}),
        ("omp", 60, {"M": 25, "snr": 40}),
        ("gamp", 60, {"snr": 40}),
    ],
    ids=str,
)
def test_a_band_holds_the_long_run_mean_where_students_t_does_not(key, repeats, settings):
    floor, values, bands = repeats_of(key, repeats, settings)
    truth = floor + values.mean()
    assert held(truth, *bands.T[1:]) >= 0.9
    assert held(truth, *students_t(floor, values)) < 0.6


def test_where_nothing_is_rare_a_band_is_no_wider_than_it_must_be():
    floor, values, bands = repeats_of("gamp", 100, {"snr": 5})
    assert 0.9 <= held(floor + values.mean(), *bands.T[1:]) <= 0.99


@pytest.mark.parametrize("seed", [1, 2])
def test_the_default_views_bands_are_within_0_6_db(seed):
    rows = [row for row in sparsedash.sweep(seed=seed, workers=1).rows if "trials" in row]
    assert len(rows) == 33 and not any(row["rare_failures"] for row in rows)
    assert max(max(row["ci_high_db"] - row["mse_db"], row["mse_db"] - row["ci_low_db"]) for row in rows) <= 0.6


def test_a_wide_band_says_why_and_the_medians_is_narrow():
    (row,) = sparsedash.sweep(M=20, snr=40, methods="gamp").rows
    assert row["rare_failures"] and row["ci_high_db"] > row["mse_db"] + 10
    assert row["median_high_db"] < row["median_low_db"] + 2


def test_a_users_function_is_run_on_its_trials_alone_and_gets_a_band_like_omps():
    calls = []

    def wrapped(A, y, noise_var):
        calls.append(y)
        return sparsedash.solve(A, y, "omp", noise_var=noise_var, rescale=False).x

    ours, theirs = sparsedash.sweep(M=25, snr=40, trials=50, methods=["omp", wrapped]).rows
    assert len(calls) == 50 and theirs["rare_failures"]
    assert theirs["ci_high_db"] == pytest.approx(ours["ci_high_db"])


def test_a_band_over_matrices_holds_the_mean_over_matrices():
    def row(**settings):
        return sparsedash.sweep(N=12, M=4, L=2, snr=20, field="real", methods="genie,mmse", **settings).rows

    truths = [each["mse_db"] for each in row(matrices=600, trials=3000, seed=0)]
    repeats = [row(matrices=10, trials=50, seed=seed) for seed in range(1, 41)]
    for truth, rows in zip(truths, zip(*repeats, strict=True), strict=True):
        assert np.mean([each["ci_low_db"] <= truth <= each["ci_high_db"] for each in rows]) >= 0.9


def test_a_matrix_of_ones_own_gets_the_band_of_the_same_one_drawn():
    drawn, own = (sparsedash.sweep(snr=40, methods="gamp", **A).rows[0] for A in ({}, {"A": drawn_matrix()}))
    assert own["ci_high_db"] == pytest.approx(drawn["ci_high_db"]) and not own["rare_failures"]
