from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad

import sparsedash
from sparsedash.bounds import BOUNDS, state_evolution
from sparsedash.linalg.randomness import gaussian
from sparsedash.model.matrices import OwnMatrix
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from tests.helpers import SMALL, THESIS, as_complex, db, drawn_matrix, scenario_at

A = as_complex(SMALL["A"])


def test_crb_matches_the_reference():
    assert sparsedash.bound("crb", A, noise_var=0.01, L=2) == pytest.approx(SMALL["crb"], rel=1e-10)


def test_crb_is_infinite_when_a_support_cannot_be_identified():
    twins = drawn_matrix(N=400, M=40).copy()
    twins[:, 4] = 2j * twins[:, 3]
    assert sparsedash.bound("crb", twins, noise_var=0.01, L=2) == np.inf
    assert sparsedash.bound("crb", twins, noise_var=0.01, L=1) < 0.01
    assert sparsedash.bound("crb", A, noise_var=0.01, L=6) == np.inf


@pytest.mark.parametrize("row", SMALL["misspecified"]["rows"], ids=lambda row: row["b"])
def test_mcrb_matches_the_reference(row):
    value = sparsedash.bound("mcrb", A, noise_var=0.01, L=2, b=row["b"])
    assert db(value) == pytest.approx(db(row["mcrb"]), abs=SMALL["misspecified"]["tolerance_db"])


@pytest.mark.parametrize("row", THESIS["sweeps"]["rows"], ids=lambda r: f"N{r['N']}-b{r['b']}-{r['snr_db']}dB")
@pytest.mark.parametrize(("key", "tolerance"), [("mcrb", 0.2), ("state-evolution", 0.02)])
def test_the_reference_sweeps(row, key, tolerance):
    noise_var = row["L"] / row["M"] / 10 ** (row["snr_db"] / 10)
    value = sparsedash.bound(key, drawn_matrix(N=row["N"]), noise_var=noise_var, L=row["L"], b=row["b"])
    assert db(value) == pytest.approx(row[key], abs=tolerance)


@pytest.mark.parametrize("t", [1e-4, 0.05, 3])
def test_the_real_scalar_mmse_is_the_mean_posterior_variance(t):
    def weighted(r):
        density = sum(p * np.exp(-r * r / (2 * v)) / np.sqrt(2 * np.pi * v) for p, v in [(0.9, t), (0.1, 1 + t)])
        return 2 * density * bernoulli_gaussian(np.array(r), np.array(t), 0.1)[1]

    direct = quad(weighted, 0, 20, points=np.sqrt(t) * np.arange(1, 9))[0]
    assert state_evolution.scalar_mmse(np.array(t), 0.1, False) == pytest.approx(direct, rel=1e-5)


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize(("M", "snr", "target"), [(20_000, 40, -20), (50_000, 15, -15), (80_000, 30, -25)])
def test_the_threshold_separates_runs_of_the_recursion(is_complex, M, snr, target):
    edge = M * state_evolution.threshold(M / 100_000, snr, is_complex, target)
    under, over = (
        db(state_evolution.mse(100_000, M, L, L / M / 10 ** (snr / 10), is_complex) / L)
        for L in (round(0.99 * edge), round(1.01 * edge))
    )
    assert under <= target < over


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize(("T", "t"), [(3, 0.2), (40, 2)])
def test_the_scalar_mmse_of_snapshots_matches_a_simulation(T, t, is_complex):
    rng = np.random.default_rng(0)
    x = gaussian(rng, (20_000, T), is_complex) * (np.arange(20_000) < 4000)[:, None]
    r = x + t**0.5 * gaussian(rng, x.shape, is_complex)
    log_ratio = (np.abs(r) ** 2 * (1 / t - 1 / (1 + t)) + np.log(t / (1 + t))).sum(axis=1) / (2 - is_complex)
    estimate = r / (1 + t) / (1 + 4 * np.exp(-log_ratio))[:, None]
    simulated = np.mean(np.abs(estimate - x) ** 2)
    assert state_evolution.scalar_mmse(np.array(t), 0.2, is_complex, T) == pytest.approx(simulated, rel=0.04)


def test_there_is_no_threshold_when_the_noise_forbids_the_target():
    assert state_evolution.threshold(0.5, -10, True, -40) is None


def test_state_evolution_declines_structured_matrices():
    declines = BOUNDS["state-evolution"].declines
    assert declines(scenario_at(matrix="fourier")) and not declines(scenario_at(matrix="sign"))
    assert declines(replace(scenario_at(), source=OwnMatrix.of(A)))


@pytest.mark.parametrize("field", ["real", "complex"])
def test_gamp_is_within_0_3_db_of_state_evolution_at_N_1000(field):
    settings = {"N": 1000, "snr": [0, 10, 30], "trials": 100, "field": field, "workers": 1}
    measured, predicted = (
        [row["mse_db"] for row in sparsedash.sweep(methods=key, **settings).rows] for key in ("gamp", "state-evolution")
    )
    assert measured == pytest.approx(predicted, abs=0.3)
