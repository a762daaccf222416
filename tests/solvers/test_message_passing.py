"""What GAMP, VAMP, EP and their cascade have in common, and the cascade's choices."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse.linalg import aslinearoperator

import sparsedash
from sparsedash.linalg.crowding import columns_overlap
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.priors.denoisers import spike_and_slab
from sparsedash.solvers import SOLVERS, ep
from sparsedash.solvers.accelerated.low_rank_ep import low_rank_cavities
from tests.helpers import db, drawn_matrix, planted, scenario_at, trials_of

every_solver = pytest.mark.parametrize("key", ["gamp", "vamp", "ep", "auto"])


def run(key, problem, tol=None, max_iter=None):
    return SOLVERS[key].compute(problem, tol=tol, max_iter=max_iter)


def posed(count, **settings):
    return trials_of("gamp", **settings).pose(range(count))


def untold(problem):
    return replace(problem, L=None).without_noise_var()


def mse_db(x, truth):
    return db(np.mean(abs(x - truth.x) ** 2))


def genie_db(truth, **settings):
    scenario = scenario_at(**settings)
    return mse_db(
        scenario.prior.oracle_estimate(truth.signal, scenario.matrix, truth.Y, scenario.noise.variance), truth
    )


@every_solver
@pytest.mark.parametrize("prepare", [lambda problem: problem, untold], ids=["told", "untold"])
def test_a_looser_tol_stops_the_same_run_sooner(key, prepare):
    problem = prepare(posed(1, snr=40)[1])
    loose, usual, tight = (run(key, problem, tol) for tol in (0.1, None, 1e-7))
    assert loose.iterations < usual.iterations < tight.iterations
    for stopped in loose, usual:
        assert np.array_equal(run(key, problem, 1e-7, stopped.iterations.item()).x, stopped.x)


@every_solver
def test_max_iter_only_stops(key):
    problem = posed(6, matrix="steering", snr=40)[1]
    free = run(key, problem, max_iter=1000)
    for limit in 5, 90:
        cut, unreached = run(key, problem, max_iter=limit), free.iterations <= limit
        assert cut.iterations.max() <= limit and np.array_equal(cut.x[unreached], free.x[unreached])
    usual = run(key, problem)
    settled = usual.status == "converged"
    assert usual.x[settled] == pytest.approx(free.x[settled], abs=1e-9)


def test_a_tight_tol_does_not_send_a_settled_trial_on_to_ep():
    solution = run("auto", posed(2, snr=10)[1], tol=0, max_iter=120)
    assert solution.route == "vamp" and solution.iterations.max() == 120


@every_solver
def test_giving_the_noise_and_L_keeps_the_probabilities_and_calibrated_intervals(key):
    truth, problem = posed(100, snr=15, field="real")
    x = truth.x[:, 0].T
    estimate = sparsedash.solve(problem.matrix.A, truth.Y[:, 0].T, key, noise_var=problem.noise_var.item(0), L=5)
    low, high = estimate.interval()
    covered = (low <= x) & (x <= high)
    assert covered[x == 0].mean() > 0.99 and covered[x != 0].mean() == pytest.approx(0.95, abs=0.03)
    assert estimate.support_probability[abs(x) > 1].min() > 0.9 and estimate.support_probability[x == 0].mean() < 0.02


@every_solver
@pytest.mark.parametrize("prepare", [lambda problem: problem, untold], ids=["told", "untold"])
def test_snapshots_share_a_support_and_trials_do_not(key, prepare):
    settings = {"model": "sparse", "T": 6, "snr": 10}
    truth, problem = posed(8, **settings)
    together = run(key, prepare(problem))
    apart = replace(problem, Y=problem.Y.reshape(48, 1, -1), noise_var=problem.noise_var.repeat(6, axis=0))
    assert together.support_probability.shape == (8, 1, 100)
    assert mse_db(together.x, truth) < genie_db(truth, **settings) + 0.3
    assert mse_db(together.x, truth) < mse_db(run(key, prepare(apart)).x.reshape(truth.x.shape), truth) - 0.5
    assert run(key, prepare(problem.only(np.array([3])))).x[0] == pytest.approx(together.x[3], abs=1e-9)


@every_solver
def test_a_solver_that_is_told_everything_keeps_the_unit_slab_with_snapshots(key):
    solution = run(key, posed(3, model="sparse", T=4, snr=5)[1])
    assert solution.x == pytest.approx(spike_and_slab(solution.extrinsic_mean, solution.extrinsic_var, 0.05, True)[0])


@every_solver
@pytest.mark.parametrize("T", [1, 3])
def test_the_prior_of_a_compressible_signal_is_learned(key, T):
    truth, problem, solution = trials_of(key, model="compressible", N=100, M=75, T=T, snr=20).solve(range(10))
    least_norm = truth.Y @ np.linalg.pinv(problem.matrix.A).T
    assert problem.L is None and "diverged" not in solution.status
    assert mse_db(solution.x, truth) < mse_db(least_norm, truth) - 1


def test_vamp_does_not_retry_and_auto_says_that_it_did():
    truth, problem = posed(10, matrix="steering", snr=40)
    alone, cascade = run("vamp", problem), run("auto", problem)
    assert alone.route == "" and cascade.route.startswith("vamp, ep")
    assert mse_db(cascade.x, truth) < mse_db(alone.x, truth) - 20


@pytest.mark.parametrize("N", [254, 256, 344])
@pytest.mark.parametrize("prepare", [lambda problem: problem, untold], ids=["told", "untold"])
def test_auto_is_near_the_genie_on_steering_vectors_at_any_size(N, prepare):
    settings = {"matrix": "steering", "N": N, "snr": 40}
    truth, problem = posed(1, **settings)
    assert mse_db(run("auto", prepare(problem)).x, truth) < genie_db(truth, **settings) + 0.5


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("matrix", ["gaussian", "sign", "fourier", "steering", "conditioned"])
def test_low_rank_steps_match_plain_ep(matrix, field):
    truth, problem = posed(4, matrix=matrix, field=field, N=128, L=4, snr=30)
    plain, quick = ep.run(problem, None, None), ep.run(problem, None, None, linear_step=low_rank_cavities)
    assert mse_db(quick.x, truth) == pytest.approx(mse_db(plain.x, truth), abs=0.1)


def test_a_mean_or_a_large_condition_number_is_not_taken_for_overlap():
    assert columns_overlap(Matrix(drawn_matrix(matrix="steering", N=800)))
    bits = np.random.default_rng(0).integers(0, 2, (400, 800)).astype(float)
    for A in drawn_matrix(N=800), drawn_matrix(matrix="conditioned", N=800), bits:
        assert not columns_overlap(Matrix(A))


def test_an_estimate_says_what_ran():
    A, _, y = planted(M=60, N=100)
    dense, operator, plain = (sparsedash.solve(*given) for given in ((A, y), (aslinearoperator(A), y), (A, y, "ep")))
    assert (dense.solver, dense.route) == ("auto", "vamp") and (plain.solver, plain.route) == ("ep", "")
    assert operator.solver == "auto" and operator.route == "vamp"
