from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Lasso

import sparsedash
from benchmarks.spgl1_call import spgl1_bpdn
from sparsedash.linalg.arrays import energy
from tests.helpers import db, planted, trials_of

PENALTY = 0.05 * np.sqrt(np.log(40) / 2)


def tight(A, y, key):
    return sparsedash.solve(A, y, key, noise_var=0.05**2, tol=1e-10, max_iter=50_000).x


@pytest.mark.parametrize("M", [20, 60])
def test_lasso_matches_scikit_learn(M):
    A, _, y = planted(M=M, noise=0.05)
    peer = Lasso(alpha=PENALTY / M, fit_intercept=False, tol=1e-12, max_iter=100_000).fit(A, y)
    assert tight(A, y, "lasso") == pytest.approx(peer.coef_, abs=1e-7)


def test_complex_lasso_meets_its_optimality_conditions():
    A, _, y = planted(noise=0.05, field=complex)
    x = tight(A, y, "lasso")
    pull, active = A.conj().T @ (y - A @ x), x != 0
    assert pull[active] == pytest.approx(PENALTY * np.sign(x[active]), abs=1e-7)
    assert abs(pull[~active]).max() <= PENALTY


def test_bp_solves_the_linear_programme():
    A, _, y = planted(noise=0.05)
    parts = linprog(np.ones(80), A_eq=np.c_[A, -A], b_eq=y).x
    assert tight(A, y, "bp") == pytest.approx(parts[:40] - parts[40:], abs=1e-6)


@pytest.mark.parametrize("field", [float, complex])
@pytest.mark.parametrize("M", [20, 50])
def test_bpdn_matches_spgl1(field, M):
    A, _, y = planted(M=M, noise=0.05, field=field)
    peer = spgl1_bpdn(A, y, 0.05 * np.sqrt(M), opt_tol=1e-8, dec_tol=1e-8)
    assert tight(A, y, "bpdn") == pytest.approx(peer, abs=1e-4)


@pytest.mark.parametrize("key", ["bp", "bpdn"])
def test_a_constraint_that_cannot_be_met_gives_least_squares(key):
    A, _, y = planted(M=80, noise=0.5)
    assert tight(A, y, key) == pytest.approx(np.linalg.lstsq(A, y)[0], abs=1e-5)


@pytest.mark.parametrize(("key", "N"), [("bp", 60), *product(["bpdn", "lasso"], [60, 150])])
@pytest.mark.parametrize(
    "setting", [{"snr": -10}, {"snr": 40, "field": "real"}, {"snr": 40, "L": 20}, {"matrix": "conditioned"}], ids=str
)
def test_the_default_stop_is_within_0_1_db_of_the_minimiser(key, N, setting):
    def mse(**stop):
        truth, _, solution = trials_of(key, N=N, **setting, **stop).solve(range(12))
        return db(energy(solution.x - truth.x).mean())

    assert mse() == pytest.approx(mse(tol=1e-7), abs=0.1)


@pytest.mark.parametrize("key", ["bpdn", "lasso"])
def test_the_default_stop_waits_for_a_nonzero_to_choose_between_nearly_parallel_columns(key):
    rng = np.random.default_rng(0)
    A = rng.standard_normal((50, 100))
    A[:, 1::2] = A[:, ::2] + 0.1 * A[:, 1::2]
    A /= np.linalg.norm(A, axis=0)
    X = rng.permuted(np.r_[rng.standard_normal((5, 20)), np.zeros((95, 20))], axis=0)
    Y = A @ X + 0.03 * rng.standard_normal((50, 20))

    def mse(**stop):
        return db(np.mean((sparsedash.solve(A, Y, key, noise_var=0.03**2, **stop).x - X) ** 2))

    assert mse() == pytest.approx(mse(tol=1e-7, max_iter=20_000), abs=0.1)
