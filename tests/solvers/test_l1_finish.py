"""The ℓ1 solvers end at their minimisers, by any route, for any number of snapshots."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse.linalg import aslinearoperator
from scipy.stats import chi2
from sklearn.linear_model import MultiTaskLasso, lars_path

import sparsedash
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.compiled import l1_descent
from sparsedash.solvers.interior_point import interior_point
from sparsedash.solvers.l1 import lasso_penalty, weighted_lasso
from sparsedash.solvers.l1_program import Program
from tests.helpers import db, trials_of

KEYS, FIELDS = ["bp", "bpdn", "lasso"], ["real", "complex"]


def posed(trials, **settings):
    truth, problem = trials_of("bp", **{"model": "sparse", "snr": 30, **settings}).pose(range(trials))
    return truth.x, problem


def run(key, problem, tol=None, max_iter=None):
    return SOLVERS[key].compute(problem, tol=tol, max_iter=max_iter)


def exact(key, problem, tol=None):
    allowance = problem.matrix.M * problem.T * problem.noise_var
    term = {"bp": {}, "bpdn": {"allowance": allowance}, "lasso": {"penalties": lasso_penalty(problem)}}[key]
    return interior_point(Program(problem, tol, np.full(len(problem.Y), np.inf), **term))


def mse(x, truth):
    return db(np.sum(abs(x - truth) ** 2))


def with_twins(apart, M=50, N=100, twins=50, trials=6):
    """The first `twins` even columns each have a neighbour with an overlap of about 1 − apart²/2."""
    rng = np.random.default_rng(0)
    A = rng.standard_normal((M, N))
    A[:, 1 : 2 * twins : 2] = A[:, : 2 * twins : 2] + apart * A[:, 1 : 2 * twins : 2]
    A /= np.linalg.norm(A, axis=0)
    X = rng.permuted(rng.standard_normal((trials, 1, N)) * (np.arange(N) < 4), axis=2)
    X[..., 2] = 1
    Y = X @ A.T + 0.01 * rng.standard_normal((trials, 1, M))
    return X, Problem(Matrix(A), Y, np.full((trials, 1, 1), 1e-4))


def independent(key, problem):
    """By the simplex method, or along the LASSO's exact path."""
    A, (M, N), noise_var = problem.matrix.A, problem.matrix.A.shape, problem.noise_var[0, 0, 0]

    def solved(y):
        if key == "bp":
            parts = linprog(np.ones(2 * N), A_eq=np.c_[A, -A], b_eq=y).x
            return parts[:N] - parts[N:]
        penalty = np.sqrt(noise_var * np.log(N) / 2) if key == "lasso" else 1e-4
        path = lars_path(1e3 * A, 1e3 * y, alpha_min=1e6 * penalty / M, method="lasso")[2].T
        if key == "lasso":
            return path[-1]
        inside = (np.sum((y - path @ A.T) ** 2, axis=1) < M * noise_var).argmax()
        x, step = path[inside - 1], path[inside] - path[inside - 1]
        r, d = y - A @ x, A @ step
        return x + step * np.roots([d @ d, -2 * r @ d, r @ r - M * noise_var]).min()

    return np.array([solved(y) for y in problem.Y[:, 0]])[:, None]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("shape", [{}, {"M": 130, "N": 260, "twins": 2, "trials": 2}], ids=["all", "two, large"])
@pytest.mark.parametrize("apart", [0.03, 0.003])
def test_the_default_chooses_between_nearly_parallel_columns(key, shape, apart):
    X, problem = with_twins(apart, **{"trials": 3, **shape})
    ours, peer = run(key, problem), independent(key, problem)
    assert set(ours.status) == {"converged"}
    assert ours.route.endswith("interior point" if key == "bp" else "coordinate descent")
    assert np.linalg.norm(ours.x - peer) < 0.003 * np.linalg.norm(peer - X)


@pytest.mark.parametrize("key", ["bpdn", "lasso"])
@pytest.mark.parametrize("settings", [{"matrix": "steering", "M": 25}, {"N": 10}, {"L": 25, "snr": 40}], ids=str)
def test_coordinate_descent_reaches_the_exact_path_unaided(key, settings):
    X, problem = posed(8, field="real", **settings)
    ours, peer = run(key, problem), independent(key, problem)
    assert ours.route.endswith("coordinate descent") and set(ours.status) == {"converged"}
    assert np.linalg.norm(ours.x - peer) < 0.003 * np.linalg.norm(peer - X)


@pytest.mark.parametrize("key", ["bpdn", "lasso"])
def test_what_coordinate_descent_gives_up_on_is_still_solved(key, monkeypatch):
    X, problem = with_twins(0.03, trials=3)
    monkeypatch.setattr(l1_descent, "_MOST_STEPS", 2)
    ours, peer = run(key, problem), independent(key, problem)
    assert ours.route == "coordinate descent, then interior point" and set(ours.status) == {"converged"}
    assert np.linalg.norm(ours.x - peer) < 0.003 * np.linalg.norm(peer - X)


@pytest.mark.parametrize("key", ["bpdn", "lasso"])
@pytest.mark.parametrize("overlap", [0.55, 0.65, 0.78])
def test_columns_in_use_that_overlap_only_somewhat_cost_no_accuracy(key, overlap):
    rng = np.random.default_rng(0)
    A = rng.standard_normal((80, 180))
    own, other = np.split(np.linalg.qr(A[:, :6])[0], 2, axis=1)
    A[:, :6] = np.c_[own, overlap * own + np.sqrt(1 - overlap**2) * other]
    A /= np.linalg.norm(A, axis=0)
    X = rng.standard_normal((40, 1, 180)) * (np.arange(180) < 3)
    problem = Problem(Matrix(A), X @ A.T + 0.1 * rng.standard_normal((40, 1, 80)), np.full((40, 1, 1), 0.01))
    ours = run(key, problem)
    assert ours.route.startswith("AMP")
    assert mse(ours.x, X) == pytest.approx(mse(run(key, problem, tol=1e-9).x, X), abs=0.1)


@pytest.mark.parametrize("settings", [{"matrix": "steering", "M": 25}, {"L": 20, "snr": 40}], ids=str)
def test_bp_reaches_the_linear_programme_where_its_objective_is_flat(settings):
    X, problem = posed(12, field="real", **settings)
    assert mse(run("bp", problem).x, X) == pytest.approx(mse(independent("bp", problem), X), abs=0.02)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(("field", "T"), [("complex", 1), ("real", 2), ("complex", 4)])
def test_the_optimality_conditions_hold_on_steering_vectors(key, field, T):
    _, problem = posed(2, matrix="steering", N=60, M=15, L=3, field=field, T=T)
    A, solution = problem.matrix.A, run(key, problem)
    assert set(solution.status) == {"converged"}
    for X, Y, noise_var in zip(solution.x.mT, problem.Y.mT, problem.noise_var.ravel(), strict=True):
        norms, dual = np.linalg.norm(X, axis=1), Y - A @ X
        active = norms > 1e-2 * noise_var**0.5
        signs, misfit = X[active] / norms[active, None], np.sum(abs(dual) ** 2) / (15 * T * noise_var)
        if key == "bp":
            assert misfit < 1e-8
            if np.count_nonzero(active) < 15:
                continue
            dual = np.linalg.lstsq(A[:, active].conj().T, signs)[0]
        elif key == "bpdn":
            assert misfit == pytest.approx(1, abs=1e-4)
            dual /= np.linalg.norm(A.conj().T @ dual, axis=1).max()
        else:
            dual /= lasso_penalty(problem)[0, 0]
        correlation = A.conj().T @ dual
        assert correlation[active] == pytest.approx(signs, abs=5e-3)
        assert np.linalg.norm(correlation, axis=1).max() < 1.005


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("family", ["gaussian", "sign", "fourier", "steering", "conditioned"])
def test_the_first_order_routes_reach_the_interior_point_answer(family, field):
    for key, M in ("bp", 24), *product(["bpdn", "lasso"], [24, 72]):
        X, problem = posed(8, matrix=family, field=field, N=2 * M, M=M, L=M // 12)
        assert mse(run(key, problem).x, X) == pytest.approx(mse(exact(key, problem).x, X), abs=0.1), key


def test_bpdn_meets_its_constraint_closely_for_a_very_sparse_x():
    X, problem = posed(20, N=400, L=1, field="real")
    assert mse(run("bpdn", problem).x, X) == pytest.approx(mse(run("bpdn", problem, tol=1e-6).x, X), abs=0.1)


def test_the_joint_lasso_matches_scikit_learn_on_a_matrix_and_an_operator():
    _, problem = posed(1, N=40, M=20, L=3, T=4, field="real")
    A, Y, noise_var = problem.matrix.A, problem.Y[0].T, problem.noise_var.item()
    penalty = np.sqrt(noise_var * chi2.isf(chi2.sf(np.log(40) / 2, 1), 4))
    peer = MultiTaskLasso(penalty / 20, fit_intercept=False, tol=1e-12, max_iter=100_000).fit(A, Y).coef_.T
    for given in A, aslinearoperator(A):
        ours = sparsedash.solve(given, Y, "lasso", noise_var=noise_var, joint=True, rescale=False, tol=1e-9)
        assert ours.x == pytest.approx(peer, abs=1e-6)


def test_an_operator_with_nearly_parallel_columns_is_called_converged_only_at_the_minimiser():
    X, problem = with_twins(0.03, trials=4)
    A, Y, peer = aslinearoperator(problem.matrix.A), problem.Y[:, 0].T, independent("lasso", problem)
    ours = sparsedash.solve(A, Y, "lasso", noise_var=1e-4, rescale=False)
    assert set(ours.status) == {"converged"}
    assert mse(ours.x.T[:, None], X) == pytest.approx(mse(peer, X), abs=0.1)


@pytest.mark.parametrize("apart", [0.03, 3])
def test_the_weighted_lasso_is_the_lasso_on_scaled_columns(apart):
    X, problem = with_twins(apart, trials=1)
    weights = np.random.default_rng(1).uniform(0.5, 2, 100)
    peer = independent("lasso", replace(problem, matrix=Matrix(problem.matrix.A / weights))) / weights
    ours = weighted_lasso(problem, lasso_penalty(problem) * weights).x
    assert np.linalg.norm(ours - peer) < 0.1 * np.linalg.norm(peer - X)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("M", [50, 80])
def test_max_iter_only_stops(key, M):
    _, problem = with_twins(0.03, M, 2 * M, twins=2, trials=3)
    problem.Y[0] -= problem.matrix.A[:, 2]
    free = run(key, problem)
    assert free.iterations.min() < free.iterations.max()
    for limit in 1, free.iterations.min(), free.iterations.max() - 1, free.iterations.max():
        limited, enough = run(key, problem, max_iter=limit), free.iterations <= limit
        assert limited.iterations.tolist() == np.minimum(free.iterations, limit).tolist()
        assert limited.status.tolist() == np.where(enough, "converged", "iteration limit").tolist()
        assert limited.x[enough] == pytest.approx(free.x[enough], abs=1e-9)


@pytest.mark.parametrize("key", ["bpdn", "lasso"])
def test_tol_changes_neither_the_route_nor_the_steps_taken(key):
    problem = replace(posed(1, N=300, field="real")[1], keep_history=True)
    default, loose, tight = (run(key, problem, tol) for tol in (None, 0.03, 1e-4))
    assert default.route == loose.route == tight.route == "AMP in single precision"
    assert loose.iterations < tight.iterations
    assert np.array_equal(loose.x, tight.history[loose.iterations[0] - 1][0])


@pytest.mark.parametrize("key", KEYS)
def test_equal_columns_no_noise_and_no_signal_all_converge(key):
    X, problem = with_twins(0, trials=2)
    Y = np.c_[problem.matrix.A @ X[0, 0], np.zeros(50)]
    estimate = sparsedash.solve(problem.matrix.A, Y, key, noise_var=0)
    assert set(estimate.status) == {"converged"} and not estimate.x[:, 1].any()
    assert estimate.x[:, 0].reshape(50, 2).sum(axis=1) == pytest.approx(X[0].reshape(50, 2).sum(axis=1), abs=1e-5)


def test_a_tolerance_beyond_double_precision_ends_at_the_minimiser():
    X, problem = posed(12, matrix="steering", field="complex", N=40, M=24, L=2)
    usual, pushed = exact("bpdn", problem), exact("bpdn", problem, tol=0)
    assert np.linalg.norm(pushed.x - usual.x) < 0.003 * np.linalg.norm(usual.x - X)


@pytest.mark.parametrize("key", KEYS)
def test_a_condition_number_of_a_million_still_converges(key):
    _, problem = posed(3, matrix="conditioned", condition=1e6, N=40, snr=60)
    assert set(run(key, problem).status) == {"converged"}
