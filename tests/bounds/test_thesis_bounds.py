import numpy as np
import pytest

import sparsedash
from tests.helpers import SMALL, as_complex, db, drawn_matrix

A = as_complex(SMALL["A"])


@pytest.mark.parametrize("key", ["bcrb", "genie"])
def test_exact_bounds_match_the_reference(key):
    assert sparsedash.bound(key, A, noise_var=0.01, L=2) == pytest.approx(SMALL[key], rel=1e-10)


@pytest.mark.parametrize("row", SMALL["misspecified"]["rows"], ids=lambda row: row["b"])
def test_mbcrb_matches_the_reference(row):
    value = sparsedash.bound("mbcrb", A, noise_var=0.01, L=2, b=row["b"])
    assert db(value) == pytest.approx(db(row["mbcrb"]), abs=SMALL["misspecified"]["tolerance_db"])


@pytest.mark.parametrize(("M", "L", "b"), [(40, 6, 1e-6), (40, 6, 0.05), (24, 18, 1e-3), (60, 6, 1.0)])
def test_mbcrb_and_genie_match_their_definitions_by_plain_sampling(M, L, b):
    N, noise_var, rng = 48, 0.003, np.random.default_rng(5)
    A = drawn_matrix(N=N, M=M)
    B, halves, genie = A.conj().T @ A, np.zeros((2, N, N), complex), []
    for draw in range(4000):
        S, power = rng.permutation(N)[:L], np.zeros(N)
        power[S] = rng.exponential(size=L)
        halves[draw % 2] += np.linalg.inv(B + np.diag(noise_var * 2 * b / (power + b) ** 2)) / 2000
        genie.append(noise_var * np.trace(np.linalg.inv(B[np.ix_(S, S)] + noise_var * np.eye(L))).real)
    direct = noise_var * np.trace(halves[0] @ B @ halves[1]).real
    assert db(sparsedash.bound("mbcrb", A, noise_var=noise_var, L=L, b=b)) == pytest.approx(db(direct), abs=0.1)
    assert db(sparsedash.bound("genie", A, noise_var=noise_var, L=L)) == pytest.approx(db(np.mean(genie)), abs=0.1)
