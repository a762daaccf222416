import numpy as np
import pytest
from scipy import fft

from sparsedash.linalg.matrix import Matrix
from sparsedash.linalg.randomness import gaussian
from sparsedash.params import MATRIX
from tests.helpers import drawn_matrix

FIELDS = ["real", "complex"]


@pytest.mark.parametrize("family", MATRIX.options)
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(("M", "N"), [(1, 9), (20, 50), (12, 12), (30, 8)])
def test_every_family_has_unit_columns_and_full_rank(family, field, M, N):
    A = drawn_matrix(matrix=family, field=field, M=M, N=N, L=1)
    assert A.shape == (M, N) and np.iscomplexobj(A) == (field == "complex")
    assert np.linalg.norm(A, axis=0) == pytest.approx(1)
    assert M == N or np.linalg.matrix_rank(A) == min(M, N)


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("condition", [1, 100, 1e6])
@pytest.mark.parametrize(("M", "N"), [(2, 30), (50, 100), (10, 10), (30, 8)])
def test_the_condition_number_is_the_one_asked_for(field, condition, M, N):
    A = drawn_matrix(matrix="conditioned", condition=condition, field=field, M=M, N=N, L=1)
    assert np.linalg.cond(A) == pytest.approx(condition, rel=1e-6)


def test_fourier_rows_are_distinct_rows_of_the_transform():
    A = drawn_matrix(matrix="fourier", M=10, N=32)
    assert abs(fft.ifft(A)).max(axis=1) == pytest.approx(10**-0.5)
    assert len(set(abs(fft.ifft(A)).argmax(axis=1))) == 10
    square = drawn_matrix(matrix="fourier", field="real", M=16, N=16)
    assert abs(fft.dct(square, type=4, norm="ortho")).max(axis=1) == pytest.approx(1)


def test_neighbouring_steering_vectors_overlap_as_the_beam_pattern_says():
    A = drawn_matrix(matrix="steering", M=16, N=64)
    assert abs(np.vdot(A[:, 7], A[:, 8])) == pytest.approx(np.sin(np.pi / 4) / (16 * np.sin(np.pi / 64)))


def test_signs_are_fair():
    A = drawn_matrix(matrix="sign", M=64, N=200)
    assert set(8 * A.ravel()) == {-1, 1} and abs(8 * A.mean()) < 0.03


def test_a_large_complex_spectrum_rebuilds_the_matrix_from_orthogonal_rows(monkeypatch):
    monkeypatch.setattr("sparsedash.linalg.matrix._MRRR_ABOVE", 10)
    A = gaussian(np.random.default_rng(0), (20, 30), True)
    s2, U, D = Matrix(A).spectrum
    assert np.allclose(U @ D.A, A) and np.allclose(D.A @ D.A.conj().T, np.diag(s2))


@pytest.mark.parametrize(("L", "draws"), [(1, 40), (6, 40), (50, 4), (6, 10**6)])
def test_blocks_of_the_gram_matrix_are_the_same_by_every_route(L, draws):
    rng = np.random.default_rng(0)
    A, supports = gaussian(rng, (500, 300), True), np.array([rng.permutation(300)[:L] for _ in range(min(draws, 40))])
    expected = [A[:, support].conj().T @ A[:, support] for support in supports]
    assert np.allclose(Matrix(A).gram_blocks(supports, draws), expected)
