from itertools import combinations

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import sparsedash
from sparsedash.solvers import exhaustive
from tests.helpers import SMALL, as_complex, planted, trials_of

A, Y = as_complex(SMALL["A"]), as_complex(SMALL["y"])
SUPPORTS = [list(S) for S in combinations(range(8), 2)]


def test_mmse_matches_the_reference():
    estimate = sparsedash.solve(A, Y, "mmse", noise_var=0.01, L=2, rescale=False)
    assert estimate.x == pytest.approx(as_complex(SMALL["exact_mmse"]), abs=1e-10)


def test_real_mmse_and_its_variance_follow_bayes_rule():
    total, mean, square = 0, np.zeros(8), np.zeros(8)
    for S in SUPPORTS:
        columns = A.real[:, S]
        covariance = columns @ columns.T + 0.05 * np.eye(5)
        weight, gain = multivariate_normal(cov=covariance).pdf(Y.real), columns.T @ np.linalg.inv(covariance)
        total += weight
        mean[S] += weight * gain @ Y.real
        square[S] += weight * ((gain @ Y.real) ** 2 + 1 - np.diag(gain @ columns))
    estimate = sparsedash.solve(A.real, Y.real, "mmse", noise_var=0.05, L=2, rescale=False)
    assert estimate.x == pytest.approx(mean / total)
    assert estimate.variance == pytest.approx(square / total - (mean / total) ** 2)


def test_l0_leaves_the_least_residual_even_with_a_repeated_column():
    twins, batch = A[:, [0, 0, 2, 3, 4, 5, 6, 7]], np.random.default_rng(0).standard_normal((5, 12))
    least = np.min(
        [np.linalg.norm(batch - twins[:, S] @ np.linalg.lstsq(twins[:, S], batch)[0], axis=0) for S in SUPPORTS], axis=0
    )
    x = sparsedash.solve(twins, batch, "l0", noise_var=0.01, L=2).x
    assert np.linalg.norm(batch - twins @ x, axis=0) == pytest.approx(least)
    assert (np.count_nonzero(x, axis=0) == 2).all()


@pytest.mark.parametrize("key", ["l0", "mmse"])
def test_too_many_supports_are_declined_with_their_count(key):
    A, _, y = planted(M=50, N=100)
    with pytest.raises(ValueError, match="75,287,520 supports"):
        sparsedash.solve(A, y, key, noise_var=1e-4, L=5)


@pytest.mark.parametrize("at_once", [2**17, 120], ids=["whole", "in slices"])
@pytest.mark.parametrize("field", ["real", "complex"])
def test_snapshots_share_one_support_and_add_their_evidence(field, at_once, monkeypatch):
    monkeypatch.setattr(exhaustive, "_AT_ONCE", at_once)
    _, problem = trials_of("mmse", model="sparse", N=8, M=5, L=2, T=3, snr=0, field=field).pose(range(3))
    mmse, l0, A = exhaustive.MMSE.compute(problem), exhaustive.L0.compute(problem), problem.matrix.A
    for trial, Y in enumerate(problem.Y.mT):
        total, mean, square, fits = 0, np.zeros((8, 3), A.dtype), np.zeros((8, 3)), []
        for S in SUPPORTS:
            precision = np.linalg.inv(A[:, S] @ A[:, S].conj().T + problem.noise_var[trial] * np.eye(5))
            weight = (np.linalg.det(precision) ** 3 * np.exp(-np.vdot(Y, precision @ Y))).real
            weight, gain = weight ** (1 if field == "complex" else 0.5), A[:, S].conj().T @ precision
            total += weight
            mean[S] += weight * gain @ Y
            square[S] += weight * (abs(gain @ Y) ** 2 + 1 - np.diag(gain @ A[:, S]).real[:, None])
            fits.append(np.linalg.lstsq(A[:, S], Y)[1].sum())
        assert pytest.approx(mean / total) == mmse.x[trial].T
        assert pytest.approx(square / total - abs(mean / total) ** 2) == mmse.variance[trial].T
        assert np.sum(abs(Y - A @ l0.x[trial].T) ** 2) == pytest.approx(min(fits))
        assert np.count_nonzero(l0.x[trial].any(axis=0)) == 2
