"""Every listed solver, given only A and y."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparsedash.recovery import solve
from sparsedash.solvers import SOLVERS
from tests.helpers import planted, relative_error

A, X, Y = planted()
every_solver = pytest.mark.parametrize("key", [key for key, solver in SOLVERS.items() if solver.listed])
problems = st.builds(
    planted,
    M=st.sampled_from([24, 45]),
    N=st.just(32),
    seed=st.integers(0, 999),
    field=st.sampled_from([float, complex]),
)


@every_solver
def test_the_base_problem_in_every_shape_and_phase(key):
    base = solve(A, Y, key)
    # Basis pursuit fits the noise by definition.
    assert relative_error(base.x, X) < (0.04 if key == "bp" else 0.02)
    assert 0.4e-4 < base.noise_var < 2.5e-4
    assert np.array_equal(solve(A, Y[:, None], key).x, base.x) and np.array_equal(solve(A, Y[None], key).x, base.x)
    assert np.array_equal(solve(A, 1j * Y, key).x, 1j * base.x)


@every_solver
def test_zeros_in_y_or_in_a_column(key):
    for noise_var in None, 1e-4:
        silent = solve(A, 0 * Y, key, noise_var=noise_var)
        assert not silent.x.any() and silent.status == "converged" and silent.noise_var == (noise_var or 0)
    blind = solve(A * (np.arange(40) != 10), Y, key).x
    assert blind[10] == 0 and relative_error(blind, X) < 1.2 * relative_error(solve(A, Y, key).x, X)


@every_solver
def test_data_without_noise_and_with_a_repeated_column(key):
    assert relative_error(solve(A, A @ X, key).x, X) < 1e-3
    twins = A[:, np.r_[:4, 3, 5:40]]
    estimate = solve(twins, twins @ X, key)
    if key == "ep":
        # The posterior has two equal modes, and updating both sites at once swings between them.
        assert estimate.status == "iteration limit"
    else:
        assert estimate.x[3:5].sum() == pytest.approx(1, abs=1e-3)


@every_solver
@settings(max_examples=4)
@given(problem=problems, exponent=st.integers(-150, 150), angle=st.floats(0, 7), seed=st.integers(0, 999))
def test_units_phase_and_column_order_do_not_matter(key, problem, exponent, angle, seed):
    (A, _, y), rng = problem, np.random.default_rng(seed)
    units, order, base = 10 ** rng.uniform(-150, 150, 32), rng.permutation(32), solve(A, y, key)
    scaled = solve(A * units, 10.0**exponent * y, key)
    assert relative_error(scaled.x * units / 10.0**exponent, base.x) < 1e-5
    assert scaled.noise_var / 100.0**exponent == pytest.approx(base.noise_var, rel=1e-5)
    assert relative_error(solve(A, np.exp(1j * angle) * y, key).x, np.exp(1j * angle) * base.x) < 1e-5
    assert relative_error(solve(A[:, order], y, key).x, base.x[order]) < 1e-5


@every_solver
def test_a_mixed_batch_is_independent_problems(key):
    batch = np.c_[Y, 0 * Y, 1e9j * Y, Y + 1j * np.roll(Y - A @ X, 1), A[:, 5] + Y - A @ X]
    together = solve(A, batch, key).x
    for x, y in zip(together.T, batch.T, strict=True):
        assert np.linalg.norm(x - solve(A, y, key).x) <= 1e-5 * np.linalg.norm(x)


@pytest.mark.parametrize("seed", range(8))
def test_a_matrix_of_zeros_and_ones(seed):
    rng = np.random.default_rng(seed)
    bits, x = rng.random((50, 100)) < 0.5, np.zeros(100)
    x[rng.choice(100, 5, replace=False)] = rng.standard_normal(5)
    y = bits @ x + 0.01 * rng.standard_normal(50)
    assert relative_error(solve(bits, y).x, x) < 0.05
    assert solve(bits, y, "gamp").status == "diverged"
    assert relative_error(solve(bits - 0.5, y - x.sum() / 2, "gamp").x, x) < 0.05
