from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import softmax

import sparsedash
from sparsedash.bounds import BOUNDS
from sparsedash.linalg.randomness import gaussian
from sparsedash.model.priors.amplitudes import SpreadSpikes, UnitSpikes
from sparsedash.model.priors.base import Spikes
from tests.helpers import bound_of, scenario_at


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("noise_var", [3, 0.25])
@pytest.mark.parametrize("prior", [UnitSpikes(1), SpreadSpikes(1, 20), SpreadSpikes(1, 60)], ids=str)
def test_the_scalar_mmse_matches_a_simulated_posterior_mean(prior, noise_var, is_complex):
    rng = np.random.default_rng(0)
    sizes = prior.size_at((np.arange(40) + 0.5) / 40) if isinstance(prior, SpreadSpikes) else [1]
    atoms = np.outer(sizes, np.exp(2j * np.pi * np.arange(24) / 24) if is_complex else [-1, 1]).ravel()
    count = min(100_000, 3_000_000 // len(atoms))
    x = prior.amplitudes(rng, (1, count), is_complex)[0]
    r = x + noise_var**0.5 * gaussian(rng, (count,), is_complex)
    posterior = softmax(-(np.abs(r[:, None] - atoms) ** 2) / (noise_var * (2 - is_complex)), axis=1)
    errors = np.abs(posterior @ atoms - x) ** 2
    assert prior.scalar_mmse(noise_var, is_complex) == pytest.approx(errors.mean(), abs=3.5 * errors.std() / count**0.5)


@pytest.mark.parametrize("snr", [1e-6, 1, 30, 1000])
def test_the_mmse_of_a_sign_keeps_its_digits(snr):
    integral = quad(lambda r: np.exp(-r * r / 2) / np.cosh(r * snr**0.5), 0, min(12, 50 / snr**0.5))[0]
    exact = np.exp(-snr / 2) * np.sqrt(2 / np.pi) * integral
    assert UnitSpikes(1).scalar_mmse(1 / snr, False) == pytest.approx(exact, rel=1e-6, abs=0)


def test_the_limits_of_weak_and_strong_noise():
    unit, spread = UnitSpikes(1), SpreadSpikes(1, 20)
    assert unit.scalar_mmse(1e-10, False) == 0
    assert unit.scalar_mmse(1e-10, True) / 1e-10 == pytest.approx(0.5)
    for is_complex in (False, True):
        assert spread.scalar_mmse(1e-10, is_complex) / 1e-10 == pytest.approx(1, rel=1e-3)
        assert SpreadSpikes(1, 120).scalar_mmse(1e6, is_complex) == pytest.approx(1 - 1e-6, abs=1e-7)
        assert SpreadSpikes(1, 0).scalar_mmse(0.1, is_complex) == unit.scalar_mmse(0.1, is_complex)


def test_knowing_that_x_is_a_sign_beats_the_genie_but_not_the_oracle():
    settings = {"N": 8, "M": 6, "L": 2, "field": "real"}
    atoms = np.array([s @ np.eye(8)[list(S)] for S in combinations(range(8), 2) for s in product((-1, 1), repeat=2)])

    def mse(snr):
        at = scenario_at(amplitudes="unit", snr=snr, **settings)
        truth = at.draw(range(2000))
        misfit = ((truth.Y - at.matrix.forward(atoms)) ** 2).sum(axis=2)
        return ((softmax(-misfit / (2 * at.noise.variance), axis=1) @ atoms - truth.x[:, 0]) ** 2).sum(axis=1).mean()

    for snr in (-10, 0, 16):
        assert bound_of("oracle", amplitudes="unit", snr=snr, **settings) < mse(snr)
    assert mse(16) < bound_of("genie", snr=16, **settings) / 2


def test_the_oracle_is_under_the_genie_and_meets_it_on_orthogonal_columns():
    assert bound_of("oracle") < bound_of("genie")
    oracle, genie = (sparsedash.bound(key, np.diag([0, 1, 2, 30]), noise_var=0.5, L=2) for key in ("oracle", "genie"))
    assert oracle == pytest.approx(genie)


def test_a_prior_without_a_scalar_mmse_declines():
    @dataclass(frozen=True)
    class Ones(Spikes):
        def amplitudes(self, rng, shape, is_complex):
            return np.ones(shape)

    scenario = replace(scenario_at(), prior=Ones(5))
    assert "not known" in BOUNDS["oracle"].declines(scenario) and Ones.oracle is None


@pytest.mark.parametrize(
    ("settings", "applying"),
    [
        ({}, "bcrb mbcrb mcrb crb genie oracle state-evolution"),
        ({"T": 4}, "bcrb crb genie oracle state-evolution"),
        ({"noise_error_db": 3}, "bcrb mbcrb mcrb crb genie oracle"),
        ({"amplitudes": "unit"}, "crb oracle"),
        ({"amplitudes": "spread", "T": 4}, "crb oracle"),
    ],
    ids=str,
)
def test_which_of_the_sparse_bounds_apply(settings, applying):
    keys = ["bcrb", "mbcrb", "mcrb", "crb", "genie", "oracle", "state-evolution"]
    assert [
        key for key in keys if not BOUNDS[key].declines(scenario_at(**{"model": "sparse"} | settings))
    ] == applying.split()


def test_every_bound_declines_the_other_model():
    for bound in BOUNDS.values():
        for model in {"sparse", "compressible"} - set(bound.models):
            assert bound.declines(scenario_at(model=model))
