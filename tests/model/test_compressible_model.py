import numpy as np
import pytest
from scipy import special, stats

from sparsedash.model.noise import log_likelihood_without_noise
from sparsedash.model.priors import heavy_tails
from tests.helpers import db, scenario_at
from tests.reference import COMPRESSIBLE, compressible_point


def modulus_cdf(v, nu, lam, tau):
    u = lam * v**tau / nu
    return special.betainc(1 / tau, nu / tau, u / (1 + u))


@pytest.mark.parametrize("name", [name for name in COMPRESSIBLE if name.startswith("marginal_x_gcp")])
def test_the_gcp_matches_quadrature_and_its_sampler_the_cdf(name):
    given, expected = COMPRESSIBLE[name]["inputs"], COMPRESSIBLE[name]["expected"]
    prior = given["nu"], given["lambda"], given["tau"]
    assert heavy_tails.gcp_density(np.array(0), *prior) == pytest.approx(expected["normaliser"], 1e-8)
    assert heavy_tails.gcp_information(*prior) == pytest.approx(expected["prior_information"], 1e-8)
    grid = np.linspace(-1, 1, 20_001)
    assert np.trapezoid(heavy_tails.gcp_density(grid, *prior), grid) == pytest.approx(
        expected["prob_abs_x_below_1"], 1e-5
    )
    if power := expected.get("second_moment"):
        assert heavy_tails.gcp_power(*prior) == pytest.approx(power, 1e-8)
        assert heavy_tails.scale_for_power(given["nu"], given["tau"], power) == pytest.approx(given["lambda"], 1e-8)
    x = heavy_tails.sample_gcp(np.random.default_rng(0), 20_000, *prior)
    assert stats.kstest(x, lambda v: (1 + np.sign(v) * modulus_cdf(abs(v), *prior)) / 2).pvalue > 0.001


def test_draws_follow_their_priors():
    truth = scenario_at(**compressible_point(N=8, M=4, nu=3, noise="random", noise_var=0.2)).draw(range(1000))
    assert stats.kstest(truth.x.ravel(), stats.t(3, scale=3000**-0.5).cdf).pvalue > 0.001
    assert stats.kstest(truth.noise_var.ravel(), stats.invgamma(3, scale=0.4).cdf).pvalue > 0.001
    assert stats.invgamma(1.5, scale=0.75).cdf(heavy_tails.quantile_variances(2, 3, 2)) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("tau", [1, 2])
def test_a_trial_is_the_same_in_any_block_and_at_any_snr(tau):
    scenarios = [scenario_at(**compressible_point(tau=tau, snr=snr)) for snr in (40, 0)]
    whole, part = scenarios[0].draw(range(5)), scenarios[1].draw(range(3, 5))
    noise = [truth.Y[-2:] - scenarios[0].matrix.forward(truth.x[-2:]) for truth in (whole, part)]
    assert np.array_equal(whole.x[3:], part.x) and 100 * noise[0] == pytest.approx(noise[1], abs=1e-10)
    assert (whole.signal.gamma is None) == (tau != 2)


def test_the_likelihood_with_the_noise_integrated_out():
    case = COMPRESSIBLE["noise_marginalised_likelihood"]
    given = case["inputs"]
    value = log_likelihood_without_noise(given["y"] - np.array(given["A"]) @ given["x"], given["c"], given["d"])
    assert np.exp(value) == pytest.approx(case["expected"]["density"], 1e-8)


@pytest.mark.parametrize(("nu", "expected"), [(2.01, 24.5), (2.05, 31.4)])
def test_the_typical_snr_is_far_under_the_nominal_one(nu, expected):
    scenario = scenario_at(**compressible_point(nu=nu))
    assert db(scenario.prior.median_energy(128) / (64 * scenario.noise.variance)) == pytest.approx(expected, abs=0.6)


def test_an_infinite_power_cannot_be_scaled():
    with pytest.raises(ValueError, match="above 2"):
        heavy_tails.scale_for_power(2, 2, 1e-3)
