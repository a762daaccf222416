import numpy as np
import pytest

from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import gaussian
from sparsedash.model.problem import Hyperprior, Problem
from sparsedash.recovery import solve
from sparsedash.solvers import SOLVERS
from tests.helpers import bound_of, db, planted, relative_error, trials_of
from tests.reference import compressible_point
from tests.reference.plain_sbl import em_sbl

REFERENCE_TRIALS, REFERENCE_ROUNDING = 50, 0.1


def errors(key, point, trials):
    outcome = trials_of(key, **point).run(range(trials))
    assert not outcome["failed"].any() and not outcome["unsettled"].any()
    return outcome["error"]


def mse(key, point, trials):
    return errors(key, point, trials).mean()


@pytest.mark.parametrize(
    ("M", "nu", "marginal", "bcrb", "oracle", "vb", "em"),
    [
        (32, 2.05, 3.0e-5, 0.60, 1.38, 2.6, 3.3),
        (64, 2.05, 2.0e-5, 0.61, 0.99, 1.8, 2.5),
        (96, 2.05, 1.0e-5, 0.61, 0.77, 1.2, 1.9),
        (120, 2.05, 3.6e-6, 0.68, 0.75, 1.0, 1.9),
        (64, 2.01, 4.2e-6, 0.61, 1.00, 1.8, 2.6),
        (64, 6, 4.3e-4, 0.78, 0.92, 1.2, 1.9),
    ],
)
def test_errors_in_x_as_multiples_of_the_marginal_bound(M, nu, marginal, bcrb, oracle, vb, em):
    point = compressible_point(M=M, nu=nu)
    unit, *others = (bound_of(key, **point) for key in ("marginal-crb-x", "bcrb-x", "hcrb-x"))
    assert [unit / 128, *np.divide(others, unit)] == pytest.approx([marginal, bcrb, oracle], rel=0.04)
    for key, reference in ("vb-sbl", vb), ("em-sbl", em):
        ratios = errors(key, point, 100) / unit
        # The reference is a mean of other draws, printed to one decimal. Its own error is the larger part.
        variance = ratios.var(ddof=1) * (1 / len(ratios) + 1 / REFERENCE_TRIALS) + REFERENCE_ROUNDING**2 / 12
        assert ratios.mean() == pytest.approx(reference, abs=2.5 * np.sqrt(variance))


@pytest.mark.parametrize("key", ["em-sbl", "vb-sbl"])
@pytest.mark.parametrize("M", [96, 120])
def test_each_estimate_is_that_of_an_independent_implementation(M, key):
    _, problem, solution = trials_of(key, **compressible_point(M=M, update="em")).solve(range(3))
    prior = {"nu": 2.05, "lam": 2.05 / (0.05 * 1e-3)} if key == "vb-sbl" else {}
    for x, y in zip(solution.x[:, 0], problem.Y[:, 0], strict=True):
        assert relative_error(x, em_sbl(problem.matrix.A, y, 128 * 1e-3 / (M * 1e4), **prior)) < 1e-8


@pytest.mark.parametrize("field", ["complex", "real"])
@pytest.mark.parametrize("key", ["em-sbl", "vb-sbl", "ard"])
def test_on_sparse_signals_they_come_near_the_genie(key, field):
    point = {"N": 60, "L": 3, "snr": 30, "field": field}
    # Without a prior, the noise that is fitted by false entries costs 5 to 7 dB.
    assert -1 < db(mse(key, point, 20) / bound_of("genie", **point)) < (3 if key == "vb-sbl" else 8)


def test_the_thesis_sbl_does_as_well_as_em_sbl_on_weak_compressible_signals():
    point = compressible_point(snr=20)
    assert abs(db(mse("sbl", point, 12) / mse("em-sbl", point, 12))) < 1


@pytest.mark.parametrize("key", ["em-sbl", "vb-sbl"])
@pytest.mark.parametrize(
    "changes", [{"snr": -10}, {"snr": 15}, {}, {"M": 120}, {"snr": 20, "noise": "unknown"}], ids=str
)
def test_strides_match_the_plain_iteration(key, changes):
    fast, plain = (mse(key, compressible_point(update=update, **changes), 12) for update in ("fast", "em"))
    assert abs(db(fast / plain)) < 0.15


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize(("M", "N"), [(6, 10), (30, 40), (40, 30)])
def test_a_plain_step_is_the_textbook_one(M, N, is_complex):
    rng, T, real_parts = np.random.default_rng(0), 3, 2 if is_complex else 1
    A, Y = gaussian(rng, (M, N), is_complex), gaussian(rng, (T, M), is_complex)
    problem = Problem(Matrix(A), Y[None], np.ones((1, 1, 1)), prior=Hyperprior(3, 2, (4, 5))).without_noise_var()
    solution = SOLVERS["vb-sbl"].compute(problem, update="em", tol=None, max_iter=1)

    def posterior(gamma, xi):
        covariance = np.linalg.inv(A.conj().T @ A / xi + np.diag(1 / gamma))
        return covariance @ A.conj().T @ Y.T / xi, covariance

    mean, covariance = posterior(np.full(N, np.sum(abs(Y) ** 2) / T / np.sum(abs(A) ** 2)), 0.1 * np.mean(abs(Y) ** 2))
    S = np.sum(abs(mean) ** 2, axis=1) + T * covariance.diagonal().real
    R = np.sum(abs(Y.T - A @ mean) ** 2) + T * np.trace(A @ covariance @ A.conj().T).real
    gamma, xi = (real_parts * S + 3 / 2) / (real_parts * T + 3), (real_parts * R + 10) / (real_parts * M * T + 10)
    assert solution.gamma[0, 0] == pytest.approx(gamma) and solution.noise_var[0, 0, 0] == pytest.approx(xi)
    assert solution.x[0] == pytest.approx(posterior(gamma, xi)[0].T)
    assert solution.status[0] == "iteration limit"


def test_ard_is_close_to_em():
    assert mse("ard", compressible_point(), 10) == pytest.approx(mse("em-sbl", compressible_point(), 10), rel=0.3)


def test_with_snapshots_ard_finds_the_variances_of_em():
    point = {"N": 30, "L": 3, "T": 4, "snr": 15}
    ard, em = (trials_of(key, **point).solve(range(2))[2] for key in ("ard", "em-sbl"))
    assert relative_error(ard.gamma, em.gamma) < 0.01


def test_many_snapshots_bring_the_variances_near_their_bound():
    point = compressible_point(M=96, nu=6, variances="fixed", T=50, snr=20, target="gamma")
    assert mse("em-sbl", point, 30) / bound_of("hcrb-gamma", **point) == pytest.approx(1.3, rel=0.25)


def test_a_solver_sees_only_what_it_is_told():
    point = compressible_point(noise="random")
    blind, told = (trials_of(key, **point).pose(range(2))[1] for key in ("em-sbl", "vb-sbl"))
    assert blind.prior is None and told.prior.noise[0] == 3
    assert blind.noise_var[:, 0, 0] == pytest.approx(0.1 * np.mean(blind.Y**2, axis=(1, 2)))
    assert SOLVERS["vb-sbl"].label_at(point) == "VB-SBL, told the prior"


@pytest.mark.parametrize(("key", "options"), [("em-sbl", {}), ("ard", {}), ("vb-sbl", {"nu": 0.5, "lam": 1e5})])
def test_solve_copes_with_awkward_inputs(key, options):
    A, x, y = planted()
    for factor, noise_var in (1, 1e-4), (1j, 1e-4), (1, None):
        assert relative_error(solve(A, factor * y, key, noise_var=noise_var, **options).x, factor * x) < 0.05
    assert relative_error(solve(A, A @ x, key, noise_var=0, **options).x, x) < 0.02
    for noise_var in 1e-4, None:
        silent = solve(A, 0 * y, key, noise_var=noise_var, **options)
        assert not silent.x.any() and silent.status == "converged"


@pytest.mark.parametrize("key", ["em-sbl", "ard"])
def test_the_noise_is_learned_from_tall_data(key):
    A, _, y = planted(M=300)
    assert solve(A, 50 * y, key).noise_var == pytest.approx(0.25, rel=0.25)


def test_the_prior_is_in_the_units_of_x():
    A, _, y = planted()
    A *= np.geomspace(0.5, 2, 40)
    scaled, raw = (solve(A, y, "vb-sbl", noise_var=1e-2, nu=3, lam=20, rescale=flag).x for flag in (True, False))
    assert relative_error(scaled, raw) < 0.01
    with pytest.raises(ValueError, match="needs nu and lam"):
        solve(A, y, "vb-sbl", noise_var=1e-2, nu=3)
