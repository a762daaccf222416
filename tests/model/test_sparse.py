import numpy as np
import pytest
from scipy import stats

from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.model.side_information import assumed_support
from tests.helpers import THESIS, as_complex, db, scenario_at


@pytest.mark.parametrize("field", ["complex", "real"])
@pytest.mark.parametrize(("amplitudes", "T"), [("gaussian", 1), ("gaussian", 3), ("unit", 2), ("spread", 2)])
def test_draws_have_the_stated_sparsity_and_snr(field, amplitudes, T):
    scenario = scenario_at(field=field, snr=7, amplitudes=amplitudes, T=T)
    truth = scenario.draw(range(2000))
    signal = truth.x @ scenario.matrix.A.T
    assert truth.x.shape == (2000, T, 100) and np.iscomplexobj(truth.x) == (field == "complex")
    assert (np.count_nonzero(truth.x, axis=2) == 5).all() and (truth.x.any(axis=1).sum(axis=1) == 5).all()
    assert np.linalg.norm(scenario.matrix.A, axis=0) == pytest.approx(1)
    assert db(np.sum(abs(signal) ** 2) / np.sum(abs(truth.Y - signal) ** 2)) == pytest.approx(7, abs=0.15)


@pytest.mark.parametrize("field", ["complex", "real"])
def test_unit_and_spread_amplitudes_follow_their_laws(field):
    draws = (
        scenario_at(field=field, **law).draw(range(400)).x
        for law in ({"amplitudes": "unit"}, {"amplitudes": "spread", "range_db": 30})
    )
    unit, spread = (x[x != 0] for x in draws)
    assert abs(unit) == pytest.approx(1) and abs(unit.mean()) < 0.07 and abs(np.sign(spread).mean()) < 0.07
    sizes = db(abs(spread) ** 2)
    assert stats.kstest(sizes, stats.uniform(sizes.min(), 30).cdf).pvalue > 0.001


def test_a_trial_does_not_depend_on_its_block():
    scenario = scenario_at()
    assert np.array_equal(scenario.draw(range(10)).x[7:], scenario.draw(range(7, 10)).x)


def test_partial_support_keeps_80_percent_and_adds_15_percent_of_the_zeros():
    truth = scenario_at().draw(range(5))
    mask = assumed_support(scenario_at(), truth, "partial")
    assert ((mask & (truth.x != 0)).sum(axis=2) == 4).all()
    assert ((mask & (truth.x == 0)).sum(axis=2) == 14).all()


def test_complex_denoiser_matches_the_reference():
    case = THESIS["denoisers"]
    expected = case["bernoulli_gaussian"]
    mean, variance = bernoulli_gaussian(as_complex(case["r"]), np.array(case["t"]), expected["lambda"])
    assert mean == pytest.approx(as_complex(expected["mean"]), rel=1e-10)
    assert variance == pytest.approx(expected["variance"], rel=1e-10)


@pytest.mark.parametrize("r", [0.05, 0.45, -1.5])
def test_real_denoiser_matches_quadrature(r):
    t, rate, x = 0.02, 0.05, np.linspace(-8, 8, 200_001)
    slab = rate * np.exp(-(x**2) / 2 - (r - x) ** 2 / (2 * t)) / np.sqrt(2 * np.pi) * (x[1] - x[0])
    total = slab.sum() + (1 - rate) * np.exp(-(r**2) / (2 * t))
    mean, second = slab @ x / total, slab @ x**2 / total
    assert bernoulli_gaussian(np.array(r), np.array(t), rate) == pytest.approx((mean, second - mean**2))
