"""Sentences claim no more than the bands support, and say what the bands cover."""

import math
from dataclasses import replace

import numpy as np
import pytest

import sparsedash
from sparsedash.charts.finding import evidence, finding
from sparsedash.charts.penalty import penalty_chart
from sparsedash.charts.readings import Reading, relative
from sparsedash.charts.remarks import offers, remarks
from sparsedash.charts.theme import Look
from sparsedash.experiment.results import Results
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE

SMALL = {"N": 20, "M": 12, "L": 2, "trials": 8}


@pytest.mark.parametrize(
    ("difference", "words"),
    [
        ((2, 1.5, 2.5), "2.0 dB above it"),
        ((-2, -2.5, -1.5), "2.0 dB below it"),
        ((2, 1.5, 14), "1.5 to 14.0 dB above it"),
        ((-5, -9, -1), "1.0 to 9.0 dB below it"),
        ((2, -0.5, 4.41), "within 4.5 dB of it"),
        ((0.1, -0.1, 22), "up to 22.0 dB above it"),
        ((0.01, 0, 0.02), "level with it"),
        ((-math.inf, -math.inf, -3), "at least 3.0 dB below it"),
        ((2, -math.inf, math.inf), "not to be told from it"),
    ],
)
def test_a_difference_is_worded_by_its_band(difference, words):
    assert relative(Reading(*difference), "it") == words


def with_chance(results, chance):
    """None stands for one that is not in yet."""
    keys = {task.key for task in results.sweep.failure_chances.values()}
    samples = {key: value for key, value in results.samples.items() if key not in keys}
    return Results(
        results.sweep, samples | ({} if chance is None else {key: {"value": np.array([chance])} for key in keys})
    )


@pytest.fixture(scope="module")
def easy():
    return sparsedash.sweep(N=30, M=25, L=2, snr=[-10, 30, 40], trials=60, methods="gamp,mp,genie").results


def test_rare_failures_are_explained_once_with_the_median_on_offer(easy):
    results = with_chance(easy, 1e-3)
    (remark,) = remarks(results)
    assert remark.startswith("The band is wide for GAMP and MP from 30 to 40 dB SNR: failures too rare")
    assert offers(results) == {"Show the median": "metric=median"}
    row, genie = results.series["gamp"][2], results.series["genie"][2]["mse_db"]
    assert row["ci_high_db"] - genie > 10 and " to " in finding(results).split("above the BCRB")[0]
    assert " to " in penalty_chart(results, Look())["data"][-1]["text"][0]
    assert "too close to GAMP to call" in finding(results)

    for calm in with_chance(easy, 0), Results(replace(easy.sweep, shown="median"), results.samples):
        assert not offers(calm) and not any("wide" in remark for remark in remarks(calm))


def test_nothing_is_compared_before_the_bands_are_in(easy):
    sentence = finding(with_chance(easy, None))
    assert sentence.count("no band yet") == 2
    assert not any(word in sentence for word in ("above", "below", "behind", "ahead", "within"))


def test_the_headline_follows_the_metric(easy):
    def headline(metric):
        return finding(Results(replace(easy.sweep, shown=metric), easy.samples))

    row = easy.series["gamp"][2]
    assert f"median squared error is −{-row['median_db']:.1f} dB for GAMP" in headline("median")
    assert f"support recovery is 1.00 ({math.floor(100 * row['p_support_low']) / 100} to 1.00) for GAMP" in headline(
        "support"
    )
    assert headline("support").endswith("too close to call.")


def test_the_evidence_says_what_the_bands_cover_and_what_solvers_are_told(easy):
    assert "over one matrix." in evidence(easy) and "told" not in evidence(easy)
    words = evidence(sparsedash.sweep(**SMALL, snr=10, methods="omp", matrices=20, noise_error_db=-3).results)
    assert "over 8 matrices." in words and "a noise variance 3 dB too low." in words
    not_random = sparsedash.sweep(**SMALL, snr=10, methods="omp", matrix="steering", matrices=3)
    assert "over one matrix." in evidence(not_random.results)


def test_methods_that_are_missing_for_one_reason_share_a_remark():
    (remark,) = remarks(sparsedash.sweep(snr=10, amplitudes="unit", methods="bcrb,genie").results)
    assert remark == "BCRB and Genie are not shown: each holds only for Gaussian amplitudes."


def test_explore_draws_the_priors_own_oracle_in_place_of_the_genie():
    view = EXPLORE.open(EXPLORE.resolve({"amplitudes": "unit", "methods": "gamp,genie"}))
    assert [method.key for method in view.sweep.methods] == ["gamp", "oracle"]
    assert "stands in for the genie" in view.draw({}, Canvas()).remarks[0]


def test_one_draw_and_the_phase_diagram_say_what_the_further_settings_do():
    unusual = {"amplitudes": "unit", "matrices": 3, "noise_error_db": 3, "T": 2}
    words = sparsedash.figure("explore", **SMALL, **unusual, view="draw", draw=5).drawing.evidence
    assert all(part in words for part in ("matrix 2 of 3", "all 2 snapshots", "unit size", "3 dB too high"))
    drawing = EXPLORE.open(EXPLORE.resolve({"view": "phase", "noise_error_db": 3})).draw({}, Canvas())
    assert "3 dB too high" in drawing.evidence and "true noise variance" in drawing.remarks[0]
    assert "state-evolution" not in [trace.get("meta") for trace in drawing.panels["phase"].chart["data"]]
