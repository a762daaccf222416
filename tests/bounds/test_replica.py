import json
from pathlib import Path

import numpy as np
import pytest
import scipy

import sparsedash
from sparsedash.bounds import BOUNDS, replica, state_evolution
from tests.helpers import db, scenario_at

LARGE = json.loads((Path(__file__).parents[1] / "reference" / "limit.json").read_text())["large"]


@pytest.mark.parametrize("row", LARGE, ids=lambda row: f"{row['field']}-{row['M']}-{row['snr_db']}")
def test_both_predictions_meet_the_reference(row):
    scenario = scenario_at(snr=row["snr_db"], **{name: row[name] for name in ("field", "N", "M", "L")})
    assert db(BOUNDS["replica"].compute(scenario)) == pytest.approx(row["replica_db"], abs=0.02)
    assert db(BOUNDS["state-evolution"].compute(scenario)) == pytest.approx(row["state_evolution_db"], abs=0.02)


def least_information(delta, rate, noise_var, T):
    """The m that minimises the mutual information of complex data, which takes entropies and no denoiser."""
    m = np.geomspace(1e-7, rate, 1500)
    t, energy = (noise_var + m / delta)[:, None], np.geomspace(1e-13, 80, 700)
    parts = np.array([np.log(p) - T * np.log(v) - energy / v for p, v in ((1 - rate, t), (rate, 1 + t))])
    log_density = np.logaddexp(*parts)
    entropy = -np.trapezoid(np.exp(log_density) * log_density * energy**T / scipy.special.gamma(T), np.log(energy))
    t = t[:, 0]
    return m[np.argmin(entropy - T * np.log(np.e * t) + T * delta * (np.log(t / noise_var) + noise_var / t))]


@pytest.mark.parametrize(("M", "T", "hard"), [(245, 1, False), (260, 1, True), (205, 2, False), (230, 2, True)])
def test_it_is_where_the_mutual_information_is_least(M, T, hard):
    case = 1000, M, 200, 200 / M * 1e-4, True, T
    assert db(replica.mse(*case)) == pytest.approx(db(1000 * least_information(M / 1000, 0.2, case[3], T)), abs=0.05)
    assert (state_evolution.mse(*case) > 10 * replica.mse(*case)) == hard


@pytest.mark.parametrize("noise_var", [1e-12, 1e-3, 1, 1e12])
@pytest.mark.parametrize("M", [50, 200])
def test_a_dense_signal_has_the_error_of_the_marchenko_pastur_law(M, noise_var):
    # m = t/(1 + t) with t = σ² + m/δ is a quadratic in m.
    a, b, c = 100 / M, 1 + noise_var - 100 / M, -noise_var
    root = np.sqrt(b * b - 4 * a * c)
    m = -2 * c / (b + root) if b > 0 else (root - b) / (2 * a)
    assert replica.mse(100, M, 100, noise_var, False) == pytest.approx(100 * m, rel=1e-6, abs=0)


@pytest.mark.parametrize("T", [1, 3])
@pytest.mark.parametrize("predictor", [replica, state_evolution])
def test_the_error_crosses_the_target_at_the_threshold(predictor, T):
    edge = predictor.threshold(0.25, 30, False, -15, T)
    under, over = (predictor.mse(4, 1, L, L / 1000, False, T) / L for L in (0.99 * edge, 1.01 * edge))
    assert db(under) < -15 < db(over)


def test_it_declines_as_state_evolution_does_but_ignores_what_solvers_are_told():
    declines = BOUNDS["replica"].declines
    assert "independent entries" in declines(scenario_at(matrix="steering"))
    assert "Gaussian amplitudes" in declines(scenario_at(amplitudes="unit"))
    right, wrong = (sparsedash.sweep(methods="replica", noise_error_db=error).rows for error in (0, 6))
    assert [row["mse_db"] for row in right] == [row["mse_db"] for row in wrong]
