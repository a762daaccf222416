"""`solve`, given only A and y, on matrices from practice. The peers' errors come from `benchmarks/real_problems.py`."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes

import sparsedash
from benchmarks.practice import KINDS, complex_normal, gaussian, ricker, scattered, steering
from benchmarks.real_problems import covered, entries_in_use, groups_in_use
from sparsedash import recovery

pytestmark = pytest.mark.filterwarnings("error::sparsedash.SolveWarning")
BEST_PEER = {
    "spikes": -40.1,
    "power-law": -17.7,
    "digits": -5.2,
    "deconvolution-216": -15.2,
    "deconvolution-400": -13.0,
    "sinc": -18.9,
    "radar": -27.9,
    "sindy": -49.2,
    "eeg": -20.2,
    "pooled-tests": -25.0,
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def spikes(N, entries):
    x = np.zeros(N)
    x[list(entries)] = list(entries.values())
    return x


def distance(estimate, x):
    return np.linalg.norm(estimate.x - x)


def test_it_is_level_with_the_best_peer_and_knows_how_sure_it_is():
    leads, held, sure, grouped = [], [], [], []
    for name, peer in BEST_PEER.items():
        kind, errors = KINDS[name], []
        for A, x, y in kind.draws():
            estimate = recovery.solve(A, y)
            assert estimate.status == "converged" or name == "digits"
            errors.append(kind.error(A, x, estimate.x, estimate.offset))
            if kind.sparse:
                held += list(covered(estimate, x))
                sure += list(entries_in_use(estimate, x))
                grouped += groups_in_use(estimate, x)
        leads.append(peer - 10 * np.log10(np.mean(errors)))
    assert min(leads) > -0.5 and np.mean(leads[:7]) > 1, leads
    assert np.mean(held) > 0.9 and np.mean(sure) > 0.9 and np.mean(grouped) > 0.9 and len(grouped) > len(sure)


def test_a_wavelet_without_noise_is_undone_exactly():
    A, x = ricker(300), spikes(300, {40: 1, 100: -0.7, 160: 0.5})
    assert distance(sparsedash.solve(A, A @ x), x) < 1e-9


def test_a_weak_source_is_found_among_snapshots(rng):
    grid, angles = np.linspace(-90, 90, 361), [-3, 2, 75]
    for _ in range(5):
        sources = complex_normal(rng, (3, 50)) * 10 ** (np.array([[-8], [2], [0]]) / 20)
        estimate = sparsedash.solve(
            steering(grid), steering(angles) @ sources + complex_normal(rng, (20, 50)), joint=True
        )
        found = [np.average(grid[[*at]], weights=estimate.support_probability[at, 0]) for at, _ in estimate.groups]
        assert np.abs(np.subtract.outer(found, angles)).min(axis=0).max() < 1.5
        assert np.abs(np.subtract.outer(found, angles)).min(axis=1).max() < 1.5


def test_columns_that_share_a_large_mean_do_as_well_as_least_squares(rng):
    A, x = 100 + rng.normal(size=(100, 20)), spikes(20, {3: 1, 17: -1})
    y = A @ x + 0.01 * rng.normal(size=100)
    assert distance(sparsedash.solve(A, y), x) < np.linalg.norm(np.linalg.lstsq(A, y)[0] - x)


@pytest.mark.parametrize("solver", ["auto", "omp"])
def test_one_nonzero_among_30000_columns(rng, solver):
    A, x = rng.normal(size=(20, 30_000)), spikes(30_000, {77: 1})
    assert distance(sparsedash.solve(A, A @ x + 0.01 * rng.normal(size=20), solver), x) < 0.02


@pytest.mark.parametrize("told", [{}, {"noise_var": 1e-4}, {"noise_var": 1e-4, "L": 5}])
def test_a_huge_entry_does_not_hide_the_rest(rng, told):
    A, x = rng.normal(size=(60, 100)), spikes(100, {1: 1e7, 5: 1, 9: -1.2, 30: 0.8, 70: 1})
    estimate = sparsedash.solve(A, A @ x + 0.01 * rng.normal(size=60), **told)
    assert distance(estimate, x) < 0.01 and estimate.noise_var == pytest.approx(1e-4, rel=0.5)


@pytest.mark.parametrize("size", [3, 30])
def test_a_dense_x_and_a_square_matrix_cannot_be_told_from_noise(rng, size):
    A, x = (np.eye(3), np.arange(1.0, 4)) if size == 3 else (rng.normal(size=(30, 30)), rng.normal(size=30))
    with pytest.warns(sparsedash.SolveWarning, match="cannot tell noise from signal"):
        sparsedash.solve(A, A @ x)
    assert distance(sparsedash.solve(A, A @ x, noise_var=0), x) < 1e-6


@pytest.mark.parametrize("offset", [0, 0.05, 20])
def test_an_offset_is_taken_out_only_if_there_is_one(rng, offset):
    A, x = gaussian(rng, 50, 100), scattered(rng, 100, rng.uniform(1, 2, 5))
    estimate = sparsedash.solve(A, offset + A @ x + 0.01 * rng.normal(size=50))
    assert estimate.offset == pytest.approx(offset, rel=0.1) and distance(estimate, x) < 0.05


def test_the_diabetes_data_as_loaded_predict_new_patients():
    (A, y), misses = load_diabetes(return_X_y=True), []
    for held_out in np.arange(442) % 5 == np.arange(5)[:, None]:
        estimate = sparsedash.solve(A[~held_out], y[~held_out])
        misses += list(y[held_out] - A[held_out] @ estimate.x - estimate.offset)
    assert 1 - np.mean(np.square(misses)) / y.var() == pytest.approx(0.49, abs=0.02)


@pytest.mark.parametrize(("N", "count"), [(50, 6), (400, 6), (400, 30)])
def test_outliers_are_named_and_do_no_harm(rng, N, count):
    A, x = gaussian(rng, 200, N), scattered(rng, N, rng.normal(size=8))
    errors = scattered(rng, 200, rng.choice([-50.0, 50.0], count))
    estimate = sparsedash.solve(A, A @ x + 0.001 * rng.normal(size=200) + errors)
    assert estimate.outliers == tuple(np.flatnonzero(errors)) and distance(estimate, x) < 0.006


def test_nonnegative_recovers_what_the_signs_alone_allow(rng):
    A, x = gaussian(rng, 40, 100), scattered(rng, 100, rng.uniform(0.5, 2, 17))
    estimate = sparsedash.solve(A, A @ x + 0.003 * rng.normal(size=40), nonnegative=True)
    assert estimate.x.min() >= 0 and distance(estimate, x) < 0.04


def test_a_repeated_column_is_reported_as_a_group(rng):
    A, x = gaussian(rng, 50, 100), spikes(100, {41: 1, 70: -1})
    A[:, 42] = A[:, 41]
    estimate = sparsedash.solve(A, A @ x + 0.01 * rng.normal(size=50))
    assert [group.columns for group in estimate.groups] == [(41, 42), (70,)]
    assert estimate.x[41:43] == pytest.approx([0.5, 0.5], abs=0.15)


def test_an_answer_depends_neither_on_units_nor_on_its_batch(rng):
    (A, _, y), (_, _, other) = KINDS["deconvolution-216"].draws(2)
    units, alone = 2.0 ** rng.integers(-20, 20, 216), sparsedash.solve(A, y)
    together = sparsedash.solve(A * units, 1e6 * np.column_stack([other, y]))
    assert "sampler" in alone.route and together.x[:, 1] * units / 1e6 == pytest.approx(alone.x, abs=1e-6)


def test_max_iter_limits_steps_and_sweeps_together():
    [(A, _, y)] = KINDS["deconvolution-216"].draws(1)
    assert sparsedash.solve(A, y, max_iter=60).status == "iteration limit"
    for limit in 60, 110, 200:
        assert sparsedash.solve(A, y, max_iter=limit).iterations <= limit


def blur(N=100):
    return np.exp(-(np.subtract.outer(np.arange(N), np.arange(N)) ** 2) / 18)


@pytest.mark.parametrize(
    ("spoil", "error"),
    [(lambda y, _: y.astype(np.float32), 1e-5), (lambda y, rng: rng.poisson(1e4 * y) / 1e4, 0.1)],
    ids=["single precision", "counts"],
)
def test_rows_that_hold_the_signal_are_not_called_outliers(rng, spoil, error):
    x = spikes(100, {20: 1, 45: 0.5, 70: 2})
    estimate = sparsedash.solve(blur(), spoil(blur() @ x, rng))
    assert estimate.outliers == () and distance(estimate, x) < error


def test_a_burst_of_outliers_is_not_taken_for_a_peak(rng):
    x = spikes(100, {45: 0.5, 70: 2})
    estimate = sparsedash.solve(blur(), blur() @ x + 0.01 * rng.normal(size=100) + 50 * (np.arange(100) // 5 == 4))
    assert estimate.outliers == (20, 21, 22, 23, 24) and distance(estimate, x) < 0.1


def test_copied_rows_and_rows_of_zeros_are_no_proof_that_there_is_no_noise():
    [(A, _, y)] = KINDS["spikes"].draws(1)
    padded = sparsedash.solve(np.vstack([A, A, 0 * A]), np.concatenate([y, y, 0 * y]))
    assert padded.x == pytest.approx(sparsedash.solve(A, y).x, abs=1e-3)


def test_an_offset_is_found_among_joint_snapshots(rng):
    for _ in range(20):
        A, X = gaussian(rng, 50, 100), rng.normal(size=(100, 8)) * (np.arange(100) < 5)[:, None]
        estimate = sparsedash.solve(A, A @ X + 20 + 0.01 * rng.normal(size=(50, 8)), joint=True)
        assert estimate.offset == pytest.approx(20, abs=0.02)


def test_a_noise_that_no_sparse_x_can_reach_is_a_poor_fit_with_a_sound_x():
    [(A, x, y)] = KINDS["spikes"].draws(1)
    with pytest.warns(sparsedash.SolveWarning, match="larger than the noise variance can explain"):
        assert distance(sparsedash.solve(A, y, noise_var=0), x) < 0.05 * np.linalg.norm(x)


def test_joint_snapshots_with_scattered_gaps_are_refused(rng):
    Y = np.ma.array(rng.normal(size=(50, 50)), mask=rng.random((50, 50)) < 0.05)
    with pytest.raises(ValueError, match="joint snapshots share their rows"):
        sparsedash.solve(gaussian(rng, 50, 100), Y, joint=True)
