from itertools import combinations

import numpy as np
import pytest

import sparsedash
from sparsedash.bounds import BOUNDS, misspecified, random_variances, sampling
from sparsedash.bounds.base import Sampled
from sparsedash.bounds.rare_supports import weighted_sample
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors.amplitudes import GaussianSpikes
from sparsedash.model.priors.heavy_tails import quantile_variances
from sparsedash.model.scenario import Scenario
from tests.helpers import db, drawn_matrix, scenario_at


@pytest.fixture
def reseed(monkeypatch):
    def forget():
        for cached in (sampling.plain_draws, misspecified._mixing, random_variances._stratified_variances):
            cached.cache_clear()

    def use(seed):
        monkeypatch.setattr(sampling, "generator", lambda number: np.random.default_rng((seed, number)))
        forget()

    yield use
    forget()


def case(A, L, noise_var):
    return Scenario(Ready.of(Matrix(A)), GaussianSpikes(L), Noise(noise_var))


def every_spectrum(A, L):
    S = np.array(list(combinations(range(A.shape[1]), L)))
    return np.linalg.eigvalsh((A.conj().T @ A)[S[:, :, None], S[:, None]])


def near_duplicates():
    A = drawn_matrix(N=60, M=30).copy()
    A[:, 1] = A[:, 0] + 1e-4 * A[:, 1]
    return A * np.geomspace(0.1, 10, 60)


@pytest.mark.parametrize(
    ("make", "L"),
    [
        (lambda: drawn_matrix(N=40, M=10, matrix="steering", field="real"), 4),
        (lambda: drawn_matrix(N=40, M=10, matrix="steering"), 4),
        (lambda: drawn_matrix(N=22, M=7, field="real"), 5),
        (near_duplicates, 3),
    ],
    ids=["real steering", "complex steering", "L near M", "near-duplicates"],
)
def test_rare_supports_are_counted(make, L):
    A = make()
    spectra = every_spectrum(A, L)
    for noise_var in (0.4, 4e-3, 4e-5, 4e-7):
        for key, ridge in (("genie", noise_var), ("crb", 0)):
            exact = (noise_var / (spectra + ridge)).sum(axis=1).mean()
            assert db(sparsedash.bound(key, A, noise_var=noise_var, L=L)) == pytest.approx(db(exact), abs=0.3)


@pytest.mark.parametrize("matrix", ["steering", "gaussian"])
def test_the_interval_holds_the_mean_over_every_support(matrix, reseed):
    A, scores = drawn_matrix(N=36, M=12 if matrix == "steering" else 24, matrix=matrix, field="real"), []
    exact = (1 / every_spectrum(A, 3)).sum(axis=1).mean()
    for seed in range(40):
        reseed(seed)
        value, error = BOUNDS["crb"].compute(case(A, 3, 1))
        scores.append((value - exact) / error)
    assert np.mean(np.abs(scores) < 1.96) >= 0.85 and np.std(scores) > 0.5


def test_mcrb_meets_the_crb_at_small_b_on_steering_vectors():
    A = drawn_matrix(N=40, M=10, matrix="steering")
    exact = (1e-4 / every_spectrum(A, 4)).sum(axis=1).mean()
    value, error = BOUNDS["mcrb"].compute(case(A, 4, 1e-4), b=1e-14)
    assert abs(value - exact) < 3 * error < 0.1 * exact


@pytest.mark.parametrize("key", ["mbcrb", "mcrb"])
@pytest.mark.parametrize("settings", [{}, {"N": 40, "M": 10, "L": 3, "matrix": "steering"}], ids=str)
def test_the_misspecified_bounds_vary_as_much_as_they_say(key, settings, reseed):
    A, results = drawn_matrix(**settings), []
    for seed in range(16):
        reseed(seed)
        results.append(BOUNDS[key].compute(case(A, settings.get("L", 5), 1e-3), b=1e-6))
    values, errors = np.transpose(results)
    assert 0.1 < values.std(ddof=1) / errors.mean() < 1.4


def test_only_a_sampled_value_has_an_error():
    assert isinstance(BOUNDS["genie"].compute(scenario_at()), Sampled)
    assert isinstance(BOUNDS["genie"].compute(scenario_at(N=20, M=10, L=2)), float)


def test_columns_of_unequal_norm_are_not_taken_for_clusters():
    assert weighted_sample(Matrix(drawn_matrix() * np.geomspace(1e-3, 1e3, 100)), 5) is None


def test_crb_declines_where_no_sample_can_find_it():
    assert "nearly singular" in BOUNDS["crb"].declines(scenario_at(M=10, L=9, field="real"))
    assert not BOUNDS["crb"].declines(scenario_at(M=10, L=9))
    assert not BOUNDS["crb"].declines(scenario_at(N=10, M=5, L=5, field="real"))


@pytest.mark.parametrize("noise_var", [1e-2, 1e2, 1e5])
def test_hcrb_x_counts_rare_huge_variances(noise_var):
    gamma = np.geomspace(1e-4, 1e14, 4001)
    density = np.exp(-1.005 / gamma) * gamma**-1.005
    exact = 16 * np.average(gamma * noise_var / (gamma + noise_var), weights=density)
    assert sparsedash.bound("hcrb-x", np.eye(16), noise_var=noise_var, nu=2.01, lam=1) == pytest.approx(exact, rel=1e-4)


def test_hcrb_x_is_the_mean_over_redrawn_variances():
    scenario, rng = scenario_at(model="compressible", N=32, M=16, nu=3, snr=20), np.random.default_rng(0)
    A, levels = scenario.matrix.A, quantile_variances(50_000, *scenario.prior.student())
    information = A.T @ A / scenario.noise.variance + np.eye(32) / rng.choice(levels, (3000, 32, 1))
    traces = np.linalg.inv(information).trace(axis1=1, axis2=2)
    value, error = BOUNDS["hcrb-x"].compute(scenario)
    assert abs(value - traces.mean()) < 3 * np.hypot(error, traces.std() / 3000**0.5) < 0.06 * value


def test_the_interval_of_hcrb_x_holds_where_a_few_variances_carry_it(reseed):
    scenario, results = scenario_at(model="compressible", nu=2.01, snr=-10), []
    for seed in range(40):
        reseed(seed)
        results.append(BOUNDS["hcrb-x"].compute(scenario))
    values, errors = np.transpose(results)
    assert np.mean(np.abs(values - values.mean()) < 1.96 * errors) >= 0.85
