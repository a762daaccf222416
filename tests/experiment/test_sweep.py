import numpy as np
import pytest

import sparsedash
from sparsedash.experiment.settings import DEFAULT_METHODS, methods, resolve
from sparsedash.experiment.sweep import Sweep
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver
from tests.helpers import THESIS, db, drawn_matrix, trials_of, untimed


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
    samples = trials_of(key, snr=15, field=field).run(range(1500))
    genie = sparsedash.bound("genie", drawn_matrix(field=field), noise_var=0.1 / 10**1.5, L=5)
    gap = samples["error"] - samples["excess"]
    assert genie + samples["excess"].mean() == pytest.approx(samples["error"].mean(), abs=3.5 * gap.std() / 1500**0.5)


def test_results_do_not_depend_on_workers_or_on_what_was_cached():
    settings = {"snr": [5, 25], "seed": 77}

    def rows(**more):
        return untimed(sparsedash.sweep(**settings, **more).rows)

    alone = rows(trials=60, workers=1, cache=False)
    assert rows(trials=60, workers=2, cache=False) == alone
    few = rows(trials=7)
    assert rows(trials=60) == alone
    assert rows(trials=7) == few


def test_moving_b_changes_only_the_keys_of_methods_that_read_it():
    before, after = ({task.key for task in Sweep.through(resolve({"b": b})).demand} for b in (1e-6, 0.01))
    moved = {task.label for task in Sweep.through(resolve({})).demand if task.key in before - after}
    assert moved == {"SBL", "SBL-b", "MBCRB"}


def test_failed_trials_are_counted_and_scored_and_nothing_undeclared_is_told(monkeypatch):
    def fail(problem):
        assert problem.L is None and problem.support is None
        return Solution.direct(problem.zeros() + np.nan)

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
