import numpy as np
import pytest
from scipy.integrate import quad

import sparsedash
from sparsedash.linalg.arrays import energy
from sparsedash.model.priors.denoisers import bernoulli_gaussian, gamma_normal_components, gaussian_mixture
from tests.helpers import THESIS, as_complex, db, planted, relative_error, trials_of

DENOISERS = THESIS["denoisers"]


def mse_db(methods, **settings):
    return [row["mse_db"] for row in sparsedash.sweep(methods=methods, workers=1, **settings).rows]


def test_the_gamma_normal_denoiser_matches_the_reference():
    expected = DENOISERS["gamma_normal"]
    components = gamma_normal_components(expected["b"])
    mean, variance = gaussian_mixture(as_complex(DENOISERS["r"]), np.array(DENOISERS["t"]), *components)
    assert mean == pytest.approx(as_complex(expected["mean"]), rel=5e-3)
    assert variance == pytest.approx(expected["variance"], rel=5e-3)


@pytest.mark.parametrize("r", [0.05, 0.4, -2])
def test_the_real_gamma_normal_denoiser_matches_quadrature_over_x(r):
    def moment(order):
        def weighted(x):
            return x**order * (x * x / 2 + 1e-3) ** -1.5 * np.exp(-((r - x) ** 2) / 0.04)

        return quad(weighted, -4, 4, points=[0, r])[0]

    mean, variance = gaussian_mixture(np.array([r]), np.array(0.02), *gamma_normal_components(1e-3))
    assert mean == pytest.approx(moment(1) / moment(0), rel=5e-3)
    assert variance == pytest.approx(moment(2) / moment(0) - (moment(1) / moment(0)) ** 2, rel=5e-3)


def test_gamp_gn_nears_the_genie_at_high_snr_and_pays_for_its_prior_at_low():
    assert mse_db("gamp-gn", snr=[0, 30], trials=100) == pytest.approx([3.8, -32.5], abs=0.5)


@pytest.mark.parametrize("field", ["real", "complex"])
def test_vamp_follows_state_evolution_on_a_gaussian_matrix(field):
    measured, predicted = mse_db("vamp,state-evolution", N=400, snr=10, trials=200, field=field)
    assert measured == pytest.approx(predicted, abs=0.3)


@pytest.mark.parametrize(
    ("key", "matrix"), [("auto", "steering"), ("ep", "steering"), ("auto", "conditioned"), ("vamp", "conditioned")]
)
def test_a_typical_trial_is_near_the_genie_where_gamp_is_not(key, matrix):
    def loss(key):
        trials = trials_of(key, snr=40, matrix=matrix, condition=1000)
        truth, problem, solution = trials.solve(range(20))
        genie = trials.scenario.prior.oracle_estimate(truth.signal, problem.matrix, truth.Y, problem.noise_var.item(0))
        return db(np.quantile(energy(solution.x - truth.x) / energy(genie - truth.x), 0.75))

    assert loss(key) < 1 and loss("gamp") > 10


@pytest.mark.parametrize("seed", range(6))
def test_vamp_solves_a_matrix_of_zeros_and_ones(seed):
    rng = np.random.default_rng(seed)
    A, x = rng.integers(0, 2, (50, 100)), np.zeros(100)
    x[rng.choice(100, 5, replace=False)] = 1, -2, 1.5, 1, -1
    estimate = sparsedash.solve(A, A @ x + 0.01 * rng.standard_normal(50), "vamp", noise_var=1e-4, L=5)
    assert estimate.status == "converged" and relative_error(estimate.x, x) < 0.01


@pytest.mark.parametrize("field", [float, complex])
@pytest.mark.parametrize("M", [30, 60])
@pytest.mark.parametrize("key", ["vamp", "ep"])
def test_the_fixed_point_is_that_of_the_published_equations(key, M, field):
    A, _, y = planted(M=M, N=40, noise=0.05, field=field)
    average = np.mean if key == "vamp" else np.asarray
    r2, gamma2 = np.zeros(40), np.full(40, 40 / 3)
    for _ in range(400):
        covariance = np.linalg.inv(A.conj().T @ A / 0.0025 + np.diag(gamma2))
        x2 = covariance @ (A.conj().T @ y / 0.0025 + gamma2 * r2)
        eta2 = 1 / average(covariance.diagonal().real)
        gamma1 = eta2 - gamma2
        r1 = (eta2 * x2 - gamma2 * r2) / gamma1
        x1, variance = bernoulli_gaussian(r1, 1 / gamma1, 3 / 40)
        eta1 = np.maximum(1 / average(variance), gamma1 / 0.9)
        r2, gamma2 = (r2 + (eta1 * x1 - gamma1 * r1) / (eta1 - gamma1)) / 2, 2 / (1 / gamma2 + 1 / (eta1 - gamma1))
    estimate = sparsedash.solve(A, y, key, noise_var=0.0025, L=3, rescale=False, tol=1e-11)
    assert estimate.x == pytest.approx(x1, abs=1e-8) and estimate.variance == pytest.approx(variance, abs=1e-8)
