"""The limit for Gaussian amplitudes, against enumeration and against values from another implementation."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

import sparsedash
from sparsedash.bounds.bayes_limit import walk_from_truth
from sparsedash.chains.supports import walk_supports
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.sweep import Sweep
from sparsedash.model.scenario import Scenario
from tests.built_in import EXHIBITS
from tests.helpers import ROOT, trials_of

FINITE = json.loads((ROOT / "tests/reference/limit.json").read_text())["finite"]
SMALL = {"N": 12, "M": 8, "L": 2, "snr": 5}


def exact_and_chain(sweeps, trials, **settings):
    """For each trial, the posterior variance by enumeration, and what the chain makes of it."""
    task = trials_of("mmse", **settings)
    exact = task.solve(range(trials))[2].variance.sum(axis=2).mean(axis=1)
    walk = walk_from_truth(task.scenario, range(trials), sweeps)
    return exact, walk.total_spread + walk.within.sum(axis=(1, 2))


@pytest.mark.parametrize("more", [{}, {"T": 3, "snr": -2}, {"matrix": "steering"}, {"L": 1}, {"L": 3, "M": 4}])
@pytest.mark.parametrize("field", ["real", "complex"])
def test_a_long_chain_meets_the_mmse_and_the_shortest_stays_under_it(field, more):
    exact, long = exact_and_chain(2000, 150, field=field, **SMALL | more)
    assert long.mean() == pytest.approx(exact.mean(), rel=0.015)
    exact, short = exact_and_chain(2, 1500, field=field, **SMALL | more)
    gap = exact - short
    assert gap.mean() > 4 * gap.std() / len(gap) ** 0.5


def test_one_sweep_is_between_the_genie_and_the_mmse():
    exact, one = exact_and_chain(1, 2000, **SMALL)
    scenario = Scenario.at(resolve(SMALL))
    genie = sparsedash.bound("genie", scenario.matrix.A, noise_var=scenario.noise.variance, L=2)
    assert 1.02 * genie < one.mean() < 0.9 * exact.mean()


@pytest.mark.parametrize(("M", "snr"), [(6, 70), (12, 40), (12, 100)])
def test_thousands_of_updates_on_close_columns_keep_their_digits(M, snr):
    """With L = M every support fits y, so the chain moves freely and its mean must fit y too."""
    scenario = Scenario.at(resolve({"N": 100, "M": M, "L": M, "snr": snr, "matrix": "steering"}))
    truth, streams = scenario.draw(range(3)), [np.random.default_rng(n) for n in range(3)]
    walk = walk_supports(scenario.matrix, truth.Y, truth.noise_var, truth.signal.support, 400, streams)
    assert (np.sort(walk.end) != np.sort(truth.signal.support)).any()
    misfit = np.abs(truth.Y - scenario.matrix.forward(walk.mean)) ** 2
    assert misfit.mean() < 3 * scenario.noise.variance


@pytest.mark.parametrize("row", FINITE, ids=lambda row: "{matrix} {field} M={M} L={L} {snr_db} dB".format(**row))
def test_the_reference_values_are_met(row):
    settings = {name: row[name] for name in ("matrix", "field", "N", "M", "L")}
    (ours,) = sparsedash.sweep(**settings, snr=row["snr_db"], trials=600, methods="bayes-limit", workers=1).rows
    # The reference is for another draw of A, for which it allows 0.1 dB.
    slack = 2 * row["lower_se_db"] + 0.1 * (row["matrix"] == "gaussian")
    assert ours["ci_low_db"] - slack < row["lower_db"] < ours["ci_high_db"] + slack
    assert ours["ci_high_db"] - ours["ci_low_db"] < 0.6 and ours["still_rising_db"] < 0.12


def test_the_band_holds_the_mmse():
    truth = 10 * np.log10(exact_and_chain(2, 20_000, **SMALL)[0].mean())
    A = Scenario.at(resolve(SMALL)).matrix.A
    rows = [
        sparsedash.sweep(A=A, L=2, snr=5, seed=seed, trials=50, methods="bayes-limit", cache=False).rows[0]
        for seed in range(60)
    ]
    assert np.mean([row["ci_low_db"] < truth < row["ci_high_db"] for row in rows]) >= 0.9


def test_bound_takes_a_matrix_in_its_own_units():
    task = trials_of("mmse", **SMALL)
    exact = task.solve(range(5000))[2].variance.sum(axis=(1, 2)).mean()
    A, noise_var = task.scenario.matrix.A, task.scenario.noise.variance
    assert sparsedash.bound("bayes-limit", 1e3 * A, noise_var=1e6 * noise_var, L=2) == pytest.approx(exact, rel=0.08)
    with pytest.raises(ValueError, match="noise is too weak"):
        sparsedash.bound("bayes-limit", A, noise_var=1e-14, L=2)


def test_every_figure_of_an_mse_offers_the_limit_and_leaves_it_off():
    offered = 0
    for exhibit in EXHIBITS.values():
        plain = exhibit.open(settings := exhibit.complete({}))
        if "mse" in plain.charts and isinstance(getattr(plain, "sweep", None), Sweep) and settings["target"] == "x":
            assert "limit" in plain.controls and not plain.sweep.limit, exhibit.id
            assert exhibit.open(asked := exhibit.complete({"limit": "yes"})).sweep.limit, exhibit.id
            assert exhibit.title_at(asked) == exhibit.title
            offered += 1
    assert offered >= 10


def test_only_a_call_that_compiles_says_so(tmp_path):
    call = "import numpy, sparsedash; sparsedash.bound('bayes-limit', numpy.eye(3), noise_var=1, L=1)"
    options = {"env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, "capture_output": True, "check": True}
    first, second = (subprocess.run([sys.executable, "-c", call], **options).stderr for _ in range(2))
    assert first.count(b"compiling") == 1 and second == b""
