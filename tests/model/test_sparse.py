import numpy as np
import pytest

from sparsedash.experiment.settings import resolve
from sparsedash.model.matrices import matrix_at
from sparsedash.model.priors import bernoulli_gaussian
from sparsedash.model.sparse import assumed_support, draw_truth, noise_variance
from tests.helpers import THESIS, as_complex, db


@pytest.mark.parametrize("field", ["complex", "real"])
def test_draws_have_the_stated_sparsity_and_snr(field):
    point = resolve({"field": field, "snr": 7})
    truth, matrix = draw_truth(point, range(2000)), matrix_at(point)
    signal = matrix.forward(truth.x)
    noise = truth.measure(matrix, noise_variance(point)) - signal
    assert (np.count_nonzero(truth.x, axis=1) == 5).all()
    assert np.iscomplexobj(truth.x) == (field == "complex")
    assert np.linalg.norm(matrix.A, axis=0) == pytest.approx(1)
    assert db(np.sum(abs(signal) ** 2) / np.sum(abs(noise) ** 2)) == pytest.approx(7, abs=0.15)


def test_a_trial_does_not_depend_on_its_block():
    point = resolve({})
    assert np.array_equal(draw_truth(point, range(10)).x[7:], draw_truth(point, range(7, 10)).x)


def test_partial_support_keeps_80_percent_and_adds_15_percent_of_the_zeros():
    point = resolve({"support": "partial"})
    truth = draw_truth(point, range(5))
    mask = assumed_support(point, range(5), truth)
    assert ((mask & (truth.x != 0)).sum(axis=1) == 4).all()
    assert ((mask & (truth.x == 0)).sum(axis=1) == 14).all()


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
