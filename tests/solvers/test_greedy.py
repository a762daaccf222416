import numpy as np
import pytest
from scipy.stats import chi2
from sklearn.linear_model import orthogonal_mp

import sparsedash
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.compiled.omp import orthogonal_matching_pursuit
from sparsedash.solvers.mp import matching_pursuit
from tests.helpers import planted, relative_error, trials_of


def test_omp_matches_scikit_learn():
    A, batch = planted()[0], np.random.default_rng(1).standard_normal((20, 9))
    ours = sparsedash.solve(A, batch, "omp", noise_var=1e-4, L=12).x
    assert ours == pytest.approx(orthogonal_mp(A, batch, n_nonzero_coefs=12), abs=1e-9)


@pytest.mark.parametrize("key", ["mp", "omp"])
def test_a_complex_batch_matches_the_textbook_loop(key):
    A, rng = planted(field=complex)[0], np.random.default_rng(2)
    batch = A @ (rng.standard_normal((40, 12)) * (rng.random((40, 12)) < 0.15)) + 0.05 * rng.standard_normal((20, 12))
    for y, ours in zip(batch.T, sparsedash.solve(A, batch, key, noise_var=0.0025).x.T, strict=True):
        x, chosen = np.zeros(40, complex), []
        while abs(match := A.conj().T @ (y - A @ x)).max() ** 2 > 0.0025 * np.log(40 / 0.05):
            chosen.append(best := abs(match).argmax())
            if key == "mp":
                x[best] += match[best]
            else:
                x[chosen] = np.linalg.lstsq(A[:, chosen], y)[0]
        assert ours == pytest.approx(x, abs=1e-9)


@pytest.mark.parametrize("field", [float, complex])
def test_noise_alone_yields_an_atom_about_one_time_in_twenty(field):
    A, parts = planted(M=60, field=field)[0], np.random.default_rng(3).standard_normal((2, 60, 3000))
    noise = parts[0] if field is float else (parts[0] + 1j * parts[1]) / np.sqrt(2)
    assert 0.03 < sparsedash.solve(A, noise, "omp", noise_var=1).x.any(axis=0).mean() < 0.065


def test_omp_survives_a_repeated_column_and_too_many_atoms():
    A, x, _ = planted()
    A[:, 4] = A[:, 3]
    ten = sparsedash.solve(A, A @ x, "omp", noise_var=0, L=10).x
    with pytest.warns(UserWarning, match="25 atoms.*rank 20"):
        capped = sparsedash.solve(A, A @ x, "omp", noise_var=0, L=25).x
    assert [ten[3] + ten[4], capped[3] + capped[4]] == pytest.approx([1, 1])


@pytest.mark.parametrize("key", ["mp", "omp"])
@pytest.mark.parametrize("field", ["real", "complex"])
def test_snapshots_follow_the_textbook_simultaneous_loop(key, field):
    _, problem, solution = trials_of(key, model="sparse", N=40, M=20, L=4, T=3, snr=15, field=field).solve(range(4))
    A, parts = problem.matrix.A, 2 if field == "complex" else 1
    floor = problem.noise_var[0].item() * chi2.isf(0.05 / 40, 3 * parts) / parts
    for Y, ours in zip(problem.Y.mT, solution.x.mT, strict=True):
        X, chosen = np.zeros_like(ours), []
        while (score := np.linalg.norm(match := A.conj().T @ (Y - A @ X), axis=1) ** 2).max() > floor:
            chosen.append(best := score.argmax())
            if key == "mp":
                X[best] += match[best]
            else:
                X[chosen] = np.linalg.lstsq(A[:, chosen], Y)[0]
        assert chosen and ours == pytest.approx(X, abs=1e-9)


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("family", ["gaussian", "sign", "fourier", "steering", "conditioned"])
def test_single_precision_reaches_the_answer_of_the_plain_loops(family, field):
    truth, problem = trials_of("omp", model="sparse", N=260, T=2, snr=20, matrix=family, field=field).pose(range(2))
    plain = {"mp": matching_pursuit(problem, None), "omp": orthogonal_matching_pursuit(problem)}
    for key, options in ("mp", {"max_iter": None}), ("omp", {}):
        quick = SOLVERS[key].compute(problem, **options)
        assert quick.route == "single precision"
        assert np.linalg.norm(quick.x - plain[key].x) < 0.01 * np.linalg.norm(plain[key].x - truth.x)


@pytest.mark.parametrize("T", [1, 30])
@pytest.mark.parametrize("family", ["gaussian", "sign", "steering"])
def test_omp_fits_y_with_as_many_nonzeros_as_rows(family, T):
    task = trials_of("omp", model="sparse", N=100, M=12, L=12, T=T, snr=80, matrix=family, field="real")
    _, problem, solution = task.solve(range(20))
    assert set(solution.status) == {"converged"} and solution.iterations.max() == 12
    assert relative_error(problem.matrix.forward(solution.x), problem.Y) < 0.01
