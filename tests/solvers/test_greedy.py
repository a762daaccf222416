import numpy as np
import pytest
from sklearn.linear_model import orthogonal_mp

import sparsedash
from tests.helpers import planted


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
