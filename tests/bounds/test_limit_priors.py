"""The Bayes limit for unit, spread and compressible signals, against posteriors that no chain computes."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import i0e
from scipy.stats import qmc

import sparsedash
from sparsedash.bounds.bayes_limit import excess, walk_from_truth
from sparsedash.bounds.limit_chains import chain_for
from sparsedash.chains import spike_kernel
from sparsedash.experiment.settings import resolve
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.matrices import Ready
from sparsedash.model.noise import Noise
from sparsedash.model.priors.amplitudes import SpreadSpikes, UnitSpikes
from sparsedash.model.priors.compressible import Compressible
from sparsedash.model.priors.heavy_tails import sample_gcp
from sparsedash.model.priors.mixing import variances_given
from sparsedash.model.scenario import Scenario
from tests.helpers import bound_of, db, scenario_at

DRAWS = 12_000


def uneven(M, N, is_complex=False):
    rng = np.random.default_rng(3)
    A = rng.standard_normal((M, N)) + (1j * rng.standard_normal((M, N)) if is_complex else 0)
    return A / np.linalg.norm(A, axis=0) * np.linspace(0.6, 1.4, N)


def candidates(s):
    """Equally likely values of x: all of them for ±1, and otherwise a sample of the prior."""
    rng, prior = np.random.default_rng(1), s.prior
    if isinstance(prior, Compressible):
        if s.T == 1:
            return sample_gcp(rng, (DRAWS, 1, s.N), prior.nu, prior.lam, prior.tau)
        precision = prior.lam * rng.chisquare(prior.nu, (DRAWS, 1, s.N)) / prior.nu
        return rng.standard_normal((DRAWS, s.T, s.N)) / np.sqrt(precision)
    supports = list(combinations(range(s.N), s.L))
    if isinstance(prior, UnitSpikes) and not s.is_complex:
        values = np.reshape(list(product([-1, 1], repeat=s.T * s.L)), (-1, s.T, s.L))
    else:
        size, turn = qmc.Sobol(2 * s.T * s.L, seed=1).random(2048).T.reshape(2, s.T, s.L, -1).transpose(0, 3, 1, 2)
        values = np.exp(2j * np.pi * turn) if s.is_complex else np.sign(turn - 0.5)
        values = values * (prior.size_at(size) if isinstance(prior, SpreadSpikes) else 1)
    return np.concatenate([values @ np.eye(s.N)[list(support)] for support in supports])


def posterior_variances(s, trials):
    X = candidates(s)
    seen, Y = (rows.reshape(len(rows), -1) for rows in (X @ s.matrix.A.T, s.draw(trials).Y))
    misfit = (abs(Y) ** 2).sum(axis=1)[:, None] - 2 * (Y.conj() @ seen.T).real + (abs(seen) ** 2).sum(axis=1)
    if s.noise.prior:
        c, d = s.noise.prior
        weights = (misfit + 2 * d) ** -(c + Y.shape[1] / 2)
    else:
        weights = np.exp(-misfit / s.noise.variance / (1 if s.is_complex else 2))
    weights, X = weights / weights.sum(axis=1, keepdims=True), X.reshape(len(X), -1)
    return (weights @ (abs(X) ** 2).sum(axis=1) - (abs(weights @ X) ** 2).sum(axis=1)) / s.T


CASES = {
    "signs": (uneven(3, 6), UnitSpikes(2), Noise(0.2), 1),
    "signs, snapshots": (uneven(3, 6), UnitSpikes(2), Noise(0.4), 3),
    "phases": (uneven(2, 4, True), UnitSpikes(2), Noise(0.3), 1),
    "phases, snapshots": (uneven(2, 4, True), UnitSpikes(1), Noise(0.8), 2),
    "spread": (uneven(2, 4), SpreadSpikes(2, 20), Noise(0.1), 1),
    "spread, complex": (uneven(2, 3, True), SpreadSpikes(1, 30), Noise(0.2), 1),
    "spread, snapshots": (uneven(2, 4), SpreadSpikes(1, 20), Noise(0.3), 2),
    "student": (uneven(2, 3), Compressible(5, 2), Noise(0.2), 1),
    "student, tall": (uneven(3, 2), Compressible(3, 4), Noise(0.5), 1),
    "student, snapshots": (uneven(1, 2), Compressible(5, 2), Noise(0.3), 2),
    "student, random noise": (uneven(2, 2), Compressible(5, 2), Noise(None, prior=(1.5, 0.3)), 1),
    "flat": (uneven(1, 2), Compressible(6, 2, 6), Noise(0.2), 1),
    "peaked": (uneven(2, 3), Compressible(6, 2, 1), Noise(0.2), 1),
}


@pytest.mark.parametrize("case", CASES)
def test_a_long_chain_meets_the_mmse_and_a_short_one_stays_under_it(case):
    A, prior, noise, T = CASES[case]
    s = Scenario(Ready.of(Matrix(A)), prior, noise, T)
    trials, sweeps = (range(100), 300) if s.L else (range(40), 80)
    exact, long = posterior_variances(s, trials), walk_from_truth(s, trials, sweeps)
    short = walk_from_truth(s, range(300), 2)
    # On the same draws, so that the luck of y cancels. The shortfall is what the chain still lacks.
    whole = long.within.sum(axis=2).mean(axis=1) + long.total_spread
    gap = whole + long.shortfall - exact
    error = gap.std() / len(gap) ** 0.5
    assert abs(gap.mean()) < 3 * error + 0.01 * exact.mean() and error < (0.03 if s.L else 0.1) * exact.mean()
    assert 0 < short.total_spread.mean() < 0.7 * long.total_spread.mean()
    # What the bound adds its trials to is the mean of `within`.
    oracle = chain_for(s).oracle
    rest = short.within.sum(axis=2).mean(axis=1) + short.total_spread - excess(s, short)
    known = np.ravel(oracle.compute(s))[0] if oracle else 0
    assert rest.mean() == pytest.approx(known, abs=3 * rest.std() / len(rest) ** 0.5 + 1e-12)


@pytest.mark.parametrize("tau", [0.4, 1, 1.7, 2])
def test_the_variances_drawn_for_x_make_it_gaussian(tau):
    rng = np.random.default_rng(0)
    x = sample_gcp(rng, (1, 40_000), 4, 3, tau)
    gamma = variances_given(rng, x, 4, 3, tau)
    unit = x[0] ** 2 / gamma
    for part in gamma < np.median(gamma), gamma > np.median(gamma):
        assert (unit[part].mean(), (unit[part] ** 2).mean()) == pytest.approx((1, 3), rel=0.06)


def test_the_metropolis_step_has_the_exact_evidence():
    for z in 0.0, 0.3, 5.0, 19.9, 20.0, 400.0, 1e6:
        logs = [spike_kernel._rough(z * z, c) + spike_kernel._correction(z, c) - z for c in (1.0, 0.5)]
        assert logs == pytest.approx([np.log(i0e(z)), np.log((1 + np.exp(-2 * z)) / 2)], abs=1e-9)


@pytest.mark.parametrize(("snr", "limit_db"), [(0, -18.2), (20, -22.7), (40, -23.8)])
def test_the_compressible_limit_at_the_default_settings(snr, limit_db):
    spread = walk_from_truth(scenario_at(model="compressible", snr=snr), range(40), 40).total_spread.mean()
    assert db(bound_of("hcrb-x", snr=snr, model="compressible") + spread) == pytest.approx(limit_db, abs=0.25)


@pytest.mark.parametrize(
    "settings", [{"amplitudes": "unit", "field": "real"}, {"amplitudes": "unit"}, {"amplitudes": "spread", "T": 2}]
)
def test_the_limit_is_never_under_the_oracle_and_meets_it_on_orthogonal_columns(settings):
    sizes = {"N": 8, "M": 8, "L": 2, "matrix": "fourier", "trials": 5, "cache": False, "workers": 1}
    rows = sparsedash.sweep(
        methods=["bayes-limit", "oracle"], snr=[0, 19.5], **sizes, **settings | {"range_db": 3}
    ).rows
    limit, oracle = np.reshape([row["mse_db"] for row in rows], (2, 2))
    assert limit[0] > oracle[0] + 0.1 and limit[1] == pytest.approx(oracle[1], abs=0.01)


@pytest.mark.parametrize(
    ("settings", "model"),
    [
        ({"methods": ["bayes-limit"]}, "sparse"),
        ({"methods": ["bayes-limit"], "T": 3}, "sparse"),
        ({"methods": ["bayes-limit"], "nu": 3}, "compressible"),
        ({"methods": ["bayes-limit", "vb-sbl"]}, "compressible"),
        ({"methods": ["bayes-limit", "hcrb-x"]}, "compressible"),
    ],
)
def test_the_limit_belongs_to_both_models(settings, model):
    point = resolve(settings)
    assert point["model"] == model and "bayes-limit" in point["methods"]


@pytest.mark.parametrize("settings", [{}, {"noise": "random"}, {"tau": 1.5}])
def test_a_compressible_sweep_holds_the_prior_variance_where_y_says_little(settings):
    """At −20 dB, four rows take under 0.02 dB off the energy of x."""
    sizes = {"N": 32, "M": 4, "nu": 1000, "power": 1, "snr": -20, "trials": 30, "cache": False, "workers": 1}
    (row,) = sparsedash.sweep(methods=["bayes-limit"], **sizes, **settings).rows
    assert db(32) - 0.6 < row["ci_low_db"] < db(32) < row["ci_high_db"] + 0.02 < db(32) + 0.6


def test_bound_takes_either_model_and_a_column_of_zeros():
    A = np.c_[np.eye(4), np.zeros(4)]
    # Nothing is seen of the last entry, so its error is its power, which is 1/5 and then 1.
    assert sparsedash.bound("bayes-limit", A, noise_var=1e-3, L=1, amplitudes="unit") == pytest.approx(0.2, rel=0.2)
    assert sparsedash.bound("bayes-limit", A, noise_var=1e-3, nu=10, lam=1.25) == pytest.approx(1, rel=0.03)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs L"),
        ({"nu": 3}, "needs nu and lam"),
        ({"nu": 3, "lam": 1, "L": 1}, "does not use L"),
        ({"gamma": [1, 1, 1]}, "x is Gaussian"),
        ({"nu": 2, "lam": 1}, "no finite power"),
        ({"nu": 3, "lam": 1, "tau": 1, "T": 2}, "only at τ = 2"),
        ({"nu": 3, "lam": 1e-14}, "too weak"),
    ],
)
def test_bound_says_why_there_is_no_limit(options, cause):
    with pytest.raises(ValueError, match=cause):
        sparsedash.bound("bayes-limit", np.eye(3), noise_var=1, **options)
