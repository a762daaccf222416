import numpy as np
import pytest

import sparsedash
from benchmarks.listing import listing
from sparsedash.linalg.gaussian_posterior import project
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.compiled.sbl_start import stationary_ratio
from tests.helpers import SMALL, as_complex, db, drawn_matrix, relative_error, trials_of
from tests.reference.plain_sbl import m_sbl

CASES = [
    ("algorithm_1", "sbl", SMALL["support"]),
    ("algorithm_2", "sbl-b", SMALL["support"]),
    ("algorithm_1_no_support", "sbl", None),
]


def solve_small(solver, support, **options):
    A, y = as_complex(SMALL["A"]), as_complex(SMALL["y"])
    return sparsedash.solve(A, y, solver, noise_var=0.01, support=support, rescale=False, **options)


@pytest.mark.parametrize(("case", "solver", "support"), CASES)
def test_three_listed_steps_match_the_reference(case, solver, support):
    estimate = solve_small(solver, support, update="em", max_iter=3)
    assert estimate.x == pytest.approx(as_complex(SMALL[case]["mu_after_3_em_steps"]), rel=1e-9)
    assert (estimate.iterations, estimate.status) == (3, "iteration limit")


@pytest.mark.parametrize("update", ["fast", "em"])
@pytest.mark.parametrize(("case", "solver", "support"), CASES)
def test_both_updates_reach_the_reference_fixed_point(case, solver, support, update):
    expected = as_complex(SMALL[case]["mu_converged"])
    assert relative_error(solve_small(solver, support, update=update, tol=1e-10, max_iter=50_000).x, expected) < 1e-5
    assert relative_error(solve_small(solver, support).x, expected) < 5e-3


@pytest.mark.parametrize(
    "settings",
    [
        {"snr": 10},
        {"snr": 40},
        {"snr": 30, "field": "real"},
        {"b": 0.01},
        {"N": 20, "M": 10, "L": 2, "snr": 30},
        {"L": 27, "snr": 40, "support": "none"},
    ],
    ids=str,
)
def test_default_stop_is_within_a_tenth_of_a_db_of_the_listing(settings):
    truth, problem, solution = trials_of("sbl", **settings).solve(range(24))
    rates, noise_var = np.where(problem.support[:, 0], 0.1, settings.get("b", 1e-6)), problem.noise_var.flat[0]
    listed = [listing(problem.matrix.A, y, noise_var, b, tol=2e-5) for y, b in zip(problem.Y[:, 0], rates, strict=True)]
    ours, theirs = (db(np.sum(abs(x - truth.x[:, 0]) ** 2)) for x in (solution.x[:, 0], np.array(listed)))
    assert ours == pytest.approx(theirs, abs=0.1)


@pytest.mark.parametrize("field", ["complex", "real"])
def test_snapshots_make_it_m_sbl(field):
    task = trials_of("sbl", N=30, T=4, field=field, support="none", a=0, b=1e-12, update="em", max_iter=15)
    _, problem, solution = task.solve(range(2))
    assert solution.x[1] == pytest.approx(m_sbl(problem.matrix.A, problem.Y[1].T, problem.noise_var.flat[1], 15).T)


@pytest.mark.parametrize("field", ["complex", "real"])
@pytest.mark.parametrize(("M", "N"), [(8, 20), (30, 40), (40, 30), (30, 10)])
def test_posterior_equals_the_direct_inverse(M, N, field):
    A, rng = drawn_matrix(N=N, M=M, field=field), np.random.default_rng(0)
    g, Y = rng.random((2, N)), rng.standard_normal((2, M)).astype(A.dtype)
    S, Q = project(Matrix(A), Y, np.full((2, 1), 0.1), g)
    Phi = np.linalg.inv(A.conj().T @ A / 0.1 + np.diag(1 / g[1]))
    assert (g * Q)[1] == pytest.approx(Phi @ A.conj().T @ Y[1] / 0.1)
    assert (g - g * g * S)[1] == pytest.approx(Phi.diagonal().real)


@pytest.mark.parametrize("beta", [1e-9, 1e-3, 1.0, 1e4])
@pytest.mark.parametrize("theta", [0.0, 0.9, 1.0, 1.3, 50.0])
def test_stationary_ratio_is_the_root_of_its_cubic(theta, beta):
    root = np.roots([1, 1 - theta - beta, -2 * beta, -beta]).real.max()
    u = stationary_ratio(theta, beta)
    assert u / (1 + u) == pytest.approx(root / (1 + root), abs=2e-3)
