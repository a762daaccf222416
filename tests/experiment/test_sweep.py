import numpy as np
import pytest
from sparsedash.experiment.sparse_cell import SparseCell

import sparsedash
from sparsedash.experiment.metrics import average
from sparsedash.experiment.settings import DEFAULT_METHODS, methods, resolve
from sparsedash.experiment.sweep import Sweep
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver
from tests.helpers import THESIS, db, drawn_matrix


def cell(key, **settings):
    return SparseCell.at(methods()[key], resolve(settings))


@pytest.mark.parametrize("row", THESIS["sweeps"]["rows"], ids=lambda r: f"N{r['N']}-b{r['b']}-{r['snr_db']}dB")
def test_sweeps_agree_with_the_reference_rows(row):
    keys = [key for key in methods() if key in row]
    assert set(DEFAULT_METHODS) <= set(keys)
    sizes = {name: row[name] for name in ("N", "M", "L", "b", "trials")}
    for ours in sparsedash.sweep(**sizes, snr=row["snr_db"], methods=keys, workers=1).rows:
        assert ours["mse_db"] == pytest.approx(row[ours["method"]], abs=0.5 if "trials" in ours else 0.3), ours


def test_penalty_loss_and_gain_follow_their_definitions():
    gamp, sbl, bcrb, mbcrb = sparsedash.sweep(snr=10, methods="gamp,sbl,bcrb,mbcrb", trials=10).rows
    assert gamp["penalty_db"] == gamp["loss_db"] == pytest.approx(gamp["mse_db"] + 40)
    assert sbl["penalty_db"] == pytest.approx(sbl["mse_db"] - mbcrb["mse_db"])
    assert sbl["loss_db"] == pytest.approx(sbl["mse_db"] - bcrb["mse_db"])
    assert (sbl["gain"], gamp["gain"]) == pytest.approx((1.755, 2.703), abs=1e-3)


@pytest.mark.parametrize(("scale", "shift"), [("entry", 20), ("normalised", db(5))])
def test_the_scale_moves_solvers_and_bounds_alike(scale, shift):
    total, scaled = (sparsedash.sweep(snr=10, trials=4, scale=s).rows for s in ("total", scale))
    assert [a["mse_db"] - b["mse_db"] for a, b in zip(total, scaled, strict=True)] == pytest.approx([shift] * 6)


@pytest.mark.parametrize(("key", "field"), [("gamp", "complex"), ("gamp", "real"), ("sbl", "complex")])
def test_the_reduced_variance_average_agrees_with_the_plain_one(key, field):
    samples = cell(key, snr=15, field=field).run(range(1500))
    genie = sparsedash.bound("genie", drawn_matrix(field=field), noise_var=0.1 / 10**1.5, L=5)
    gap = samples["error"] - samples["excess"]
    assert average(samples, genie).mean == pytest.approx(samples["error"].mean(), abs=3.5 * gap.std() / 1500**0.5)


def test_intervals_cover_about_95_percent_of_the_time():
    excess = cell("gamp", snr=10).run(range(20_000))["excess"]
    intervals = np.array([average({"excess": part}, 0).interval for part in excess.reshape(200, 100)])
    assert 0.9 <= np.mean((intervals[:, 0] < excess.mean()) & (excess.mean() < intervals[:, 1])) <= 0.99


def test_results_do_not_depend_on_workers_or_on_what_was_cached():
    settings = {"snr": [5, 25], "seed": 77}
    alone = sparsedash.sweep(**settings, trials=60, workers=1, cache=False).rows
    assert sparsedash.sweep(**settings, trials=60, workers=2, cache=False).rows == alone
    few = sparsedash.sweep(**settings, trials=7).rows
    assert sparsedash.sweep(**settings, trials=60).rows == alone
    assert sparsedash.sweep(**settings, trials=7).rows == few


def test_moving_b_changes_only_the_keys_of_methods_that_read_it():
    assert {key for key in DEFAULT_METHODS if cell(key).key != cell(key, b=0.01).key} == {
        "sbl",
        "sbl-b",
        "mbcrb",
    }


def test_failed_trials_are_counted_and_scored_and_nothing_undeclared_is_told(monkeypatch):
    def fail(problem):
        assert problem.L is None and problem.support is None
        return Solution.direct(problem.blank() + np.nan)

    monkeypatch.setitem(SOLVERS, "fail", Solver(key="fail", label="Fail", compute=fail))
    (row,) = sparsedash.sweep(snr=30, methods="fail", trials=200, cache=False).rows
    assert row["failed"] == row["trials"] == 200
    assert row["ci_low_db"] < db(5) < row["ci_high_db"]


def test_against_N_the_ratios_are_those_of_table_4_1():
    sizes = {(p["N"], p["M"], p["L"]) for p in Sweep.through(resolve({"N": 1000, "sweep": "N"})).points}
    assert sizes >= {(10, 5, 1), (50, 25, 2), (100, 50, 5), (200, 100, 10), (500, 250, 25), (1000, 500, 50)}


def test_a_method_that_cannot_run_says_why():
    sbl, mbcrb = sparsedash.sweep(snr=10, field="real", methods="sbl,mbcrb", trials=4).rows
    assert mbcrb["mse_db"] is None and "complex" in mbcrb["note"]
    assert sbl["penalty_db"] is None and sbl["loss_db"] > 0
