import numpy as np
import pytest

import sparsedash
from sparsedash.model.priors.denoisers import bernoulli_gaussian
from tests.helpers import planted, relative_error


@pytest.mark.parametrize("field", [float, complex])
def test_damping_keeps_the_fixed_point_of_the_plain_recursion(field):
    A, _, y = planted(M=60, N=100, noise=0.05, field=field)
    A2, x, v, s = abs(A) ** 2, np.zeros(100, field), np.full(100, 0.03), 0
    for _ in range(300):
        v_p = A2 @ v
        s = (y - A @ x + v_p * s) / (v_p + 0.0025)
        t = 1 / (A2.T @ (1 / (v_p + 0.0025)))
        x, v = bernoulli_gaussian(x + t * (A.conj().T @ s), t, 0.03)
    estimate = sparsedash.solve(A, y, "gamp", noise_var=0.0025, L=3, rescale=False, tol=1e-10)
    assert estimate.x == pytest.approx(x, abs=1e-7)
    assert estimate.variance == pytest.approx(v, abs=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_a_matrix_with_a_mean_gives_the_answer_or_says_diverged(seed):
    rng = np.random.default_rng(seed)
    A, x = rng.integers(0, 2, (50, 100)), np.zeros(100)
    x[rng.choice(100, 5, replace=False)] = 1, -2, 1.5, 1, -1
    estimate = sparsedash.solve(A, A @ x + 0.01 * rng.standard_normal(50), "gamp", noise_var=1e-4, L=5)
    assert np.isfinite(estimate.x).all()
    assert estimate.status == "diverged" or relative_error(estimate.x, x) < 0.05
