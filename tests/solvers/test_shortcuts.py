"""Each faster route, against the plain one that it stands in for."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, orthogonal_mp

import sparsedash
from benchmarks.timing import Batch
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.linalg.matrix import Matrix, Pooled
from tests.helpers import drawn_matrix, relative_error

FIELDS = ["real", "complex"]


def solved(batch, key, **options):
    return sparsedash.solve(batch.A, batch.Y, key, noise_var=batch.noise_var, L=batch.L, **options)


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(("M", "N", "snapshots"), [(12, 30, ()), (13, 30, (3,)), (40, 21, ())])
def test_the_shared_table_gives_the_direct_inverse(M, N, snapshots, field):
    A, rng = drawn_matrix(N=N, M=M, field=field), np.random.default_rng(0)
    g, Y = rng.random((70, N)), rng.standard_normal((70, *snapshots, N)) @ A.T
    noise_var = rng.uniform(0.01, 1, (70, 1))
    g[5] = -1
    S, Q = project(Matrix(A), Y, noise_var, g)
    for trial in 0, 69:
        weighted = np.linalg.solve(noise_var[trial] * np.eye(M) + (A * g[trial]) @ A.conj().T, A).conj()
        assert S[trial] == pytest.approx((weighted * A).sum(axis=0).real)
        assert Q[trial] == pytest.approx(Y[trial] @ weighted)
    assert np.isnan(S).any(axis=1).tolist() == [trial == 5 for trial in range(70)]


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("snr", [0, 30, 90])
@pytest.mark.parametrize("key", ["gamp", "lasso", "bpdn"])
def test_a_large_problem_ends_within_a_tenth_of_a_db_of_a_tight_run(key, snr, field):
    batch = Batch.draw(300, field, 6, snr)
    quick, tight = solved(batch, key), solved(batch, key, tol=1e-9 if snr > 60 else 1e-6)
    assert quick.x.dtype == batch.X.dtype and set(quick.status) == {"converged"}
    assert batch.mse_db(quick.x) == pytest.approx(batch.mse_db(tight.x), abs=0.1)


@pytest.mark.parametrize("mean", [0, 1], ids=["suited", "unsuited"])
def test_the_default_lasso_matches_scikit_learn_whether_or_not_messages_converge(mean):
    batch = Batch.draw(300, "real", 3)
    A = batch.A + mean / 20
    A /= np.linalg.norm(A, axis=0)
    batch = replace(batch, A=A, Y=batch.Y + (A - batch.A) @ batch.X)
    alpha = np.sqrt(batch.noise_var * np.log(300) / 2) / 150
    peer = Lasso(alpha, fit_intercept=False, tol=1e-10, max_iter=100_000).fit(A, batch.Y).coef_.T
    estimate = solved(batch, "lasso")
    assert relative_error(estimate.x, peer) < 0.05 * relative_error(peer, batch.X)
    assert (estimate.iterations < 25).all() and ("AMP" in repr(estimate)) == (mean == 0)


@pytest.mark.parametrize("count", [1, 12])
def test_a_large_omp_is_exact_to_double_precision(count):
    batch = Batch.draw(300, "real", count)
    expected = orthogonal_mp(batch.A, batch.Y, n_nonzero_coefs=batch.L)
    assert solved(batch, "omp").x == pytest.approx(expected, abs=1e-11)


def test_a_large_omp_still_tells_nearly_parallel_columns_apart():
    rng = np.random.default_rng(0)
    A = 1 + 0.01 * rng.standard_normal((150, 300))
    A /= np.linalg.norm(A, axis=0)
    y = A[:, [3, 7]] @ [1, -1] + 1e-5 * rng.standard_normal(150)
    expected = orthogonal_mp(A, y, n_nonzero_coefs=3)
    assert sparsedash.solve(A, y, "omp", noise_var=1e-10, L=3).x == pytest.approx(expected, abs=1e-6)


def test_a_large_omp_stops_at_an_exact_fit_and_finds_a_tiny_entry():
    A = drawn_matrix(N=300, field="real")
    x = sparsedash.solve(A, A[:, :4] @ [1, 2, 3, 1e-8], "omp", noise_var=0.01, L=40).x
    assert np.flatnonzero(x).tolist() == [0, 1, 2, 3]


def test_a_blow_up_in_single_precision_is_called_diverged():
    A = (np.random.default_rng(0).random((128, 256)) < 0.5) + 0j
    estimate = sparsedash.solve(A, A[:, :5].sum(axis=1) * (1 + 1j), "gamp", noise_var=0.01, L=5)
    assert estimate.status == "diverged" and not estimate.x.any()


@pytest.mark.parametrize("key", ["gamp", "mp", "omp", "lasso", "bpdn"])
def test_a_y_far_under_the_noise_does_not_overflow(key):
    batch = Batch.draw(300, "real", 1)
    estimate = solved(replace(batch, Y=1e-30 * batch.Y), key)
    assert estimate.status == "converged" and abs(estimate.x).max() < 1e-29


def test_bpdn_does_not_stop_before_its_constraint_is_met():
    y = np.r_[np.ones(100), np.zeros(100)]
    assert sparsedash.solve(np.eye(200), y, "bpdn", noise_var=0.125).x == pytest.approx(y / 2, abs=0.01)


@pytest.mark.parametrize("field", FIELDS)
def test_variances_are_pooled_only_where_the_entries_are_even(field):
    A, rng = drawn_matrix(N=300, field=field), np.random.default_rng(0)
    assert isinstance(Matrix(A).pooled, Pooled)
    in_blocks, loud_rows = np.kron(np.eye(2), np.ones((75, 150))), np.geomspace(1, 4, 150)[:, None]
    for pattern in in_blocks, loud_rows, rng.random(A.shape) < 0.05:
        assert not isinstance(Matrix(A * pattern).pooled, Pooled)


@pytest.mark.parametrize("field", FIELDS)
def test_one_large_problem_gives_what_it_gives_in_a_batch(field):
    batch = Batch.draw(400, field, 3)
    alone, together = (sparsedash.solve(batch.A, y).x for y in (batch.Y[:, 0], batch.Y))
    assert alone == pytest.approx(together[:, 0], abs=1e-9)


def test_a_list_of_noise_variances_gives_a_curve():
    curve = sparsedash.bound("genie", np.eye(400), noise_var=np.array([0.1, 1]), L=20)
    assert curve == pytest.approx([20 / 11, 10])
    with pytest.raises(ValueError, match="noise_var must be positive"):
        sparsedash.bound("genie", np.eye(4), noise_var=[1, 0], L=2)


def test_a_bound_follows_a_matrix_that_is_changed_in_place():
    A = drawn_matrix(N=20).copy()
    before = sparsedash.bound("crb", A, noise_var=0.1, L=2)
    A *= 2
    assert sparsedash.bound("crb", A, noise_var=0.1, L=2) == pytest.approx(before / 4)


@pytest.mark.parametrize("key", ["mbcrb", "mcrb"])
def test_bounds_from_sampled_blocks_match_the_closed_form_for_orthonormal_columns(key):
    N, L, noise_var, b = 400, 20, 0.1, 0.05
    power = -np.log1p(-(np.arange(100_000) + 0.5) / 100_000)
    on, off = (1 / (1 + noise_var * 2 * b / (x2 + b) ** 2) for x2 in (power, np.zeros(1)))
    order = 2 if key == "mcrb" else 1
    mean = L / N * np.mean(on**order) + (1 - L / N) * off[0] ** order
    value = sparsedash.bound(key, np.fft.fft(np.eye(N), norm="ortho"), noise_var=noise_var, L=L, b=b)
    assert value == pytest.approx(noise_var * N * mean ** (2 / order), rel=0.01)
