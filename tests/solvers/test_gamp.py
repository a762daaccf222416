import numpy as np
import pytest

import sparsedash
from benchmarks.timing import Batch
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from sparsedash.solvers.gamp import GAMP, gamp
from sparsedash.solvers.spike_and_slab import KnownPrior
from tests.helpers import db, planted, relative_error, trials_of


@pytest.mark.parametrize("field", [float, complex])
def test_damping_keeps_the_fixed_point_of_the_plain_recursion(field):
    A, _, y = planted(M=60, N=100, noise=0.05, field=field)
    A2, x, v, s = abs(A) ** 2, np.zeros(100, field), np.full(100, 0.03), 0
    for _ in range(300):
        v_p = A2 @ v
        s = (y - A @ x + v_p * s) / (v_p + 0.0025)
        t = 1 / (A2.T @ (1 / (v_p + 0.0025)))
        x, v = bernoulli_gaussian(x + t * (A.conj().T @ s), t, 0.03)
    estimate = sparsedash.solve(A, y, "gamp", noise_var=0.0025, L=3, rescale=False, tol=1e-10)
    assert estimate.x == pytest.approx(x, abs=1e-7)
    assert estimate.variance == pytest.approx(v, abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("told", [{"noise_var": 1e-4, "L": 5}, {}], ids=["told", "untold"])
def test_a_matrix_with_a_mean_diverges_and_the_same_one_centred_is_solved(told, seed):
    rng = np.random.default_rng(seed)
    bits, x = rng.integers(0, 2, (50, 100)), np.zeros(100)
    x[rng.choice(100, 5, replace=False)] = 1, -2, 1.5, 1, -1
    noise = 0.01 * rng.standard_normal(50)
    with_mean, centred = (sparsedash.solve(A, A @ x + noise, "gamp", **told) for A in (bits, bits - 0.5))
    assert with_mean.status == "diverged" and not with_mean.x.any() and not with_mean.support_probability.any()
    assert centred.status == "converged" and relative_error(centred.x, x) < 0.01


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("matrix", ["gaussian", "sign", "fourier", "steering", "conditioned"])
def test_single_precision_and_pooling_match_the_plain_loop(matrix, field):
    # GAMP itself fails on a fine grid or a large condition number, so those two families are made mild.
    settings = {"matrix": matrix, "field": field, "N": 256, "M": 240 if matrix == "steering" else 128, "condition": 3}
    truth, problem = trials_of("gamp", snr=25, L=10, **settings).pose(range(10))
    prior = KnownPrior(problem)
    quick, plain = GAMP.compute(problem, tol=None, max_iter=None), gamp(problem, prior.denoise, prior.rate, None, 300)
    assert quick.route.startswith("single precision") and not plain.route
    assert set(quick.status) == set(plain.status) == {"converged"}
    assert db(np.sum(abs(quick.x - truth.x) ** 2)) == pytest.approx(db(np.sum(abs(plain.x - truth.x) ** 2)), abs=0.1)


def test_a_tolerance_finer_than_single_precision_reaches_the_plain_fixed_point():
    problem = trials_of("gamp", N=256, snr=20).pose(range(3))[1]
    prior = KnownPrior(problem)
    quick, plain = GAMP.compute(problem, tol=1e-10, max_iter=None), gamp(problem, prior.denoise, prior.rate, 1e-10, 300)
    assert quick.route and set(quick.status) == {"converged"} and quick.x == pytest.approx(plain.x, abs=1e-8)


def test_tol_does_not_choose_the_route():
    batch = Batch.draw(300, "real", 1)
    by_default, by_tol = (
        sparsedash.solve(batch.A, batch.Y, "gamp", noise_var=batch.noise_var, L=batch.L, max_iter=4, **tol)
        for tol in ({}, {"tol": 1e-9})
    )
    assert np.array_equal(by_default.x, by_tol.x) and by_default.route == by_tol.route != ""
