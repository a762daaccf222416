"""Each interval, by counting how often it holds."""

import numpy as np
import pytest
from scipy import stats

from sparsedash.experiment import statistics

REPEATS = 1000


def coverage(pool, draw, truth, matrices=1):
    rng = np.random.default_rng(0)
    intervals = [pool(draw(rng), matrices) for _ in range(REPEATS)]
    return np.mean([low <= truth <= high for _, low, high in intervals])


@pytest.mark.parametrize("trials", [3, 10, 100])
def test_the_mean_of_skewed_values(trials):
    held = coverage(statistics.positive_mean, lambda rng: rng.gamma(0.7, size=trials), 0.7)
    assert 0.92 < held < 0.995


def test_the_mean_of_signed_values():
    assert coverage(statistics.mean, lambda rng: rng.normal(-2, size=12), -2) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("trials", [6, 25, 100])
def test_the_median_of_any_distribution(trials):
    assert 0.94 < coverage(statistics.median, lambda rng: rng.standard_cauchy(trials), 0) < 0.98


@pytest.mark.parametrize("trials", [6, 17, 100, 1001])
def test_the_medians_interval_is_the_narrowest_that_is_exact(trials):
    _, low, high = statistics.median(np.arange(float(trials)))
    assert high == trials - 1 - low
    assert stats.binom.cdf(low, trials, 0.5) <= 0.025 < stats.binom.cdf(low + 1, trials, 0.5)
    assert statistics.median(np.arange(5.0)) == (2, None, None)


@pytest.mark.parametrize("hits", [0, 7, 40])
def test_a_share_has_clopper_and_pearsons_interval(hits):
    expected = stats.binomtest(hits, 40).proportion_ci()
    assert statistics.share((np.arange(40) < hits) + 0.0) == pytest.approx((hits / 40, *expected))


@pytest.mark.parametrize(
    ("pool", "values", "truth"),
    [
        (statistics.mean, lambda z: z, 0),
        (statistics.positive_mean, lambda z: np.exp(z / 2), np.exp(0.25)),
        (statistics.median, lambda z: z, 0),
        (statistics.share, lambda z: (z > 0) + 0.0, 0.5),
    ],
)
def test_with_several_matrices_an_interval_covers_their_draw_too(pool, values, truth):
    def draw(rng):
        return values(np.tile(rng.standard_normal(20), 20) + rng.standard_normal(400))

    assert coverage(pool, draw, truth, matrices=20) > 0.92
    assert coverage(pool, draw, truth, matrices=1) < 0.7


def test_a_time_lies_between_its_batches():
    assert statistics.batch_mean(np.repeat([3.0, 1.0], [4, 16])) == (1.4, 1, 3)
    assert 0.92 < coverage(statistics.batch_mean, lambda rng: np.repeat(rng.gamma(20, size=30), 5), 20) < 0.98
