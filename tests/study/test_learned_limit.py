from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.special import softmax

from sparsedash import bound, solve
from sparsedash.study.learned_limit import learned_limit, least_error


def enumerated_error(A, L, strength, deviation, draws=20_000):
    """The RMS error of the exact posterior mean, which sums over every support."""
    rng, (M, N) = np.random.default_rng(0), A.shape
    sizes = strength / np.linalg.norm(A, axis=0)
    x = sizes * rng.standard_normal((draws, N)) * (rng.random((draws, N)).argsort(axis=1) < L)
    y = x @ A.T + deviation * rng.standard_normal((draws, M))
    scores, means = [], []
    for support in combinations(range(N), L):
        prior = np.isin(range(N), support) * sizes**2
        covariance = (A * prior) @ A.T + deviation**2 * np.eye(M)
        whitened = y @ np.linalg.inv(covariance)
        scores.append(-0.5 * (np.sum(whitened * y, axis=1) + np.linalg.slogdet(covariance)[1]))
        means.append(whitened @ A * prior)
    estimate = np.einsum("sd,sdn->dn", softmax(scores, axis=0), means)
    return np.sqrt(np.sum((estimate - x) ** 2, axis=1).mean())


def test_the_limit_is_the_error_of_the_exact_posterior_mean_in_the_users_units():
    A = np.random.default_rng(1).standard_normal((5, 7)) * [1, 2, 4, 1, 3, 0.5, 2] * 100
    limit, exact = least_error(A, 2, 30.0, 4.0), enumerated_error(A, 2, 30.0, 4.0)
    assert limit.standard_error < 0.04 * exact
    assert limit.error == pytest.approx(exact, abs=3 * limit.standard_error)


@pytest.fixture(scope="module")
def easy():
    rng = np.random.default_rng(2)
    A, x = rng.standard_normal((120, 40)), np.zeros(40)
    A *= 7 / np.linalg.norm(A, axis=0)
    x[[3, 17, 30]] = 500, -400, 600
    return A, solve(A, A @ x + 0.2 * rng.standard_normal(120))


def test_on_an_easy_problem_the_learned_limit_is_the_genies(easy):
    limit, power = learned_limit(*easy), np.mean(np.square([500, 400, 600]))
    assert limit.L == 3 and limit.size == pytest.approx(power**0.5, rel=1e-3)
    genie = power * bound("genie", easy[0], noise_var=easy[1].noise_var / power, L=3)
    assert limit.error == pytest.approx(genie**0.5, rel=0.03)


def test_outliers_are_no_measurements(easy):
    A, estimate = easy
    fewer = learned_limit(A, replace(estimate, outliers=tuple(range(60))))
    assert fewer.error == pytest.approx(2**0.5 * learned_limit(A, estimate).error, rel=0.1)


def test_with_an_offset_the_means_of_the_columns_tell_nothing(easy):
    A, estimate = easy
    shifted = learned_limit(A + 100, replace(estimate, offset=5.0))
    assert shifted.error == pytest.approx(learned_limit(A, estimate).error, rel=0.03)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"status": "poor fit"}, "trusted"),
        ({"noise_var": 0.0}, "too weak"),
        ({"support_probability": np.zeros(40)}, "no nonzero"),
    ],
)
def test_it_says_why_it_does_not_apply(easy, change, words):
    with pytest.raises(ValueError, match=words):
        learned_limit(easy[0], replace(easy[1], **change))


def test_a_limit_that_would_take_long_is_refused():
    with pytest.raises(ValueError, match="too long"):
        least_error(np.ones((2, 3000)), 500, 1.0, 0.1)
