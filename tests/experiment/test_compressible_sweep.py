import numpy as np
import pytest

import sparsedash
from sparsedash.charts.remarks import remarks
from sparsedash.web.links import read_link
from tests.built_in import EXHIBITS, EXPLORE
from tests.helpers import db, drawn_matrix


def test_the_methods_imply_the_model_and_the_target():
    (row,) = sparsedash.sweep(methods="hcrb-noise", M=100, T=5, noise_var=1e-3, snr=0).rows
    assert row["target"] == "noise" and row["mse_db"] == pytest.approx(db(2e-6 / 500))


def test_a_sweep_and_bound_agree_and_the_penalty_is_to_the_marginal_crb():
    solver, marginal = sparsedash.sweep(methods="em-sbl,marginal-crb-x", nu=3, snr=10, trials=4).rows
    A = drawn_matrix(model="compressible")
    direct = sparsedash.bound("marginal-crb-x", A, noise_var=128e-3 / 640, nu=3, lam=3000)
    assert marginal["mse_db"] == pytest.approx(db(direct))
    assert solver["penalty_db"] == pytest.approx(solver["mse_db"] - db(direct))


def test_too_few_measurements_show_as_not_identifiable():
    result = sparsedash.sweep(methods="marginal-crb-gamma", M=[10, 60])
    assert [row.get("note") for row in result.rows] == ["not identifiable", None]
    assert "not identifiable" in remarks(result.results)[0]


def test_a_biased_estimator_under_an_unbiased_bound_is_shown_and_explained():
    result = sparsedash.sweep(methods="vb-sbl,hcrb-gamma", T=1, snr=30, trials=10)
    assert result.rows[0]["mse_db"] < result.rows[1]["mse_db"] - 3
    assert "VB-SBL goes under the HCRB" in remarks(result.results)[0] and "biased" in remarks(result.results)[0]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"nu": 2}, "nu must be from"),
        ({"model": "compressible", "L": 5}, "L = 5"),
        ({"methods": "genie,hcrb-x"}, "methods"),
    ],
)
def test_settings_that_clash_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        sparsedash.sweep(**settings)


def test_the_noise_tables_hcrb_cells_come_out_as_printed():
    rows = sparsedash.figure("slides-table-noise", trials=2).rows
    assert [row["Agreement"] for row in rows if row["Row"] == "HCRB"] == ["Agrees to the printed digits"] * 4
    marginal = [row["Agreement"].startswith("Agrees") for row in rows if row["Row"] == "Marginal CRB"]
    assert marginal == [True, True, False, True]


@pytest.mark.parametrize("address", EXHIBITS["slides-map"].links.values())
def test_each_link_of_the_map_draws_a_bound(address):
    settings, notes = read_link(address, EXPLORE)
    rows = sparsedash.figure("explore", **EXPLORE.changes(settings) | {"trials": 2, "N": 32, "M": 24}).rows
    assert notes == [] and any(np.isfinite(row["mse_db"] or np.nan) for row in rows if "crb" in row["method"])
