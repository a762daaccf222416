import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, aslinearoperator

import sparsedash
from benchmarks.default_solver import ard, draw, mse_db
from sparsedash.diagnosis import diagnose
from tests.helpers import planted, relative_error

A, X, Y = planted()


@pytest.mark.parametrize("solver", ["sbl", "sbl-b", "gamp"])
def test_the_answer_does_not_depend_on_units(solver):
    units = np.logspace(-4, 4, 40)
    plain = sparsedash.solve(A, Y, solver, noise_var=1e-4, L=3)
    scaled = sparsedash.solve(A * units, 1e6 * Y, solver, noise_var=1e8, L=3)
    assert plain.status == "converged" and relative_error(plain.x, X) < 0.02
    assert scaled.x * units / 1e6 == pytest.approx(plain.x, abs=1e-6)
    assert scaled.variance * (units / 1e6) ** 2 == pytest.approx(plain.variance, rel=1e-4)


def test_a_batch_is_independent_problems():
    batch = sparsedash.solve(A, np.c_[Y, 0 * Y, -Y], "sbl", noise_var=1e-4)
    alone = sparsedash.solve(A, Y, "sbl", noise_var=1e-4).x
    assert batch.x == pytest.approx(np.c_[alone, 0 * alone, -alone], abs=1e-6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": Y[:19]}, "20 rows.*19"),
        ({"y": np.r_[Y[:19], np.nan]}, "y has NaN"),
        ({"A": A[0]}, "two dimensions"),
        ({"A": "matrix"}, "array of numbers"),
        ({"noise_var": -1}, "noise_var"),
        ({"solver": "magic"}, "solver must be one of"),
        ({"support": [40]}, "0 to 39"),
        ({"L": 41}, "L must not exceed"),
        ({"joint": True, "solver": "gamp-printed"}, "gamp-printed cannot take joint.*gamp, .*vamp"),
        ({"A": aslinearoperator(A)}, "sbl cannot take a LinearOperator.*gamp, auto, lasso"),
        ({"A": LinearOperator(A.shape, A.dot), "solver": "gamp"}, "without rmatvec"),
        ({"colour": 1}, "unknown setting"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        sparsedash.solve(**{"A": A, "y": Y, "solver": "sbl", "noise_var": 1e-4} | change)


@pytest.mark.parametrize(("size", "compared"), [((100, 50, 5, 200), 60), ((1000, 500, 50, 10), 1)])
def test_the_default_nears_the_genie_beats_ard_and_covers(size, compared):
    A, x, Y, genie = draw(*size)
    estimate, few = sparsedash.solve(A, Y.T), slice(compared)
    assert mse_db(estimate.x.T, x) < mse_db(genie, x) + 1.5
    assert mse_db(estimate.x.T[few], x[few]) < mse_db(ard(A, Y[few]), x[few]) - 8
    assert estimate.noise_var.mean() == pytest.approx(1e-4, rel=0.1)
    assert estimate.support_probability.sum(axis=0).mean() == pytest.approx(size[2], rel=0.1)
    low, high = estimate.interval()
    covered = (x >= low.T) & (x <= high.T)
    assert covered[x == 0].mean() > 0.99
    assert covered[x != 0].mean() == pytest.approx(0.95, abs=0.025)


def test_complex_intervals_cover_each_part():
    A, x, Y, _ = draw(100, 50, 5, 100, field="complex")
    low, high = sparsedash.solve(A, Y.T).interval(0.8)
    for part in np.real, np.imag:
        covered = (part(low.T) <= part(x)) & (part(x) <= part(high.T))
        assert covered[x != 0].mean() == pytest.approx(0.8, abs=0.04) and covered[x == 0].mean() > 0.98


def test_the_default_nears_the_genie_on_complex_steering_vectors():
    A, x, Y, genie = draw(100, 50, 5, 30, field="complex", family="steering")
    assert mse_db(sparsedash.solve(A, Y.T).x.T, x) < mse_db(genie, x) + 1.5


@pytest.mark.parametrize("told", [{}, {"noise_var": 1e-4, "L": 5}], ids=["learning", "told"])
def test_the_default_finds_neighbours_that_nearly_cancel(told):
    A, x, Y, genie = draw(100, 50, 5, 100, family="steering")
    assert ((x[:, 1:] * x[:, :-1]) < -0.1).any(axis=1).sum() >= 3
    assert mse_db(sparsedash.solve(A, Y.T, **told).x.T, x) < mse_db(genie, x) + 2


def test_with_few_rows_overlapping_columns_are_not_put_down_to_chance():
    A, x, Y, genie = draw(40, 20, 3, 50, field="complex", family="steering")
    assert mse_db(sparsedash.solve(A, Y.T).x.T, x) < mse_db(genie, x) + 2


def test_the_default_does_not_diverge_with_few_rows():
    A, x, Y, _ = draw(128, 16, 2, 40)
    estimate = sparsedash.solve(A, Y.T)
    assert "diverged" not in estimate.status and mse_db(estimate.x.T, x) < mse_db(0 * x, x) - 12


def test_gamp_does_not_call_a_stalled_run_converged():
    estimate = sparsedash.solve(np.eye(5), [3, 0, 0, 0, 0], "gamp")
    assert estimate.status != "converged" or estimate.x[0] == pytest.approx(3)


@pytest.mark.parametrize("solver", [None, "gamp", "em-sbl", "vb-sbl"])
def test_joint_snapshots_recover_what_single_ones_cannot(solver):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((40, 8)) * (np.arange(40) % 4 == 0)[:, None]
    y = A @ x + 0.01 * rng.standard_normal((20, 8))
    joint = sparsedash.solve(A, y, solver, joint=True)
    left_by_the_true_support = np.linalg.lstsq(A[:, ::4], y)[1].sum() / (10 * 8)
    assert joint.status == "converged" and joint.noise_var == pytest.approx(left_by_the_true_support, rel=0.2)
    assert relative_error(joint.x, x) < 0.05 < relative_error(sparsedash.solve(A, y, solver).x, x)


def test_integer_and_sparse_arrays_equal_their_floats():
    whole = np.round(10 * A).astype(np.int8)
    y = np.round(whole @ (10 * X)).astype(int)
    expected = sparsedash.solve(whole.astype(float), y.astype(float)).x
    assert relative_error(expected, 10 * X) < 1e-3
    assert np.array_equal(sparsedash.solve(whole, y).x, expected)
    assert np.array_equal(sparsedash.solve(csr_array(whole), csr_array(y[:, None])).x, expected)


@pytest.mark.parametrize("solver", ["gamp", "lasso"])
@pytest.mark.parametrize(("M", "N", "field"), [(20, 40, complex), (700, 1500, float), (700, 1500, complex)])
def test_an_operator_gives_the_dense_answer(solver, M, N, field):
    A, _, y = planted(M, N, field=field)
    dense, operator = (sparsedash.solve(form, y, solver) for form in (A, aslinearoperator(A)))
    assert operator.status == "converged" and relative_error(operator.x, dense.x) < 1e-3


@pytest.mark.parametrize(
    ("M", "N", "field"), [(20, 40, complex), (60, 40, float), (510, 600, complex), (600, 510, float)]
)
def test_a_diagnosis_matches_the_definitions_in_any_units(M, N, field):
    A = planted(M, N, field=field)[0]
    found = diagnose(A * np.logspace(-200, 200, N))
    assert found["coherence"] == pytest.approx(abs(A.conj().T @ A - np.eye(N)).max())
    assert found["condition"] == pytest.approx(np.linalg.cond(A), rel=1e-3)
    assert found["welch_bound"] < found["coherence"] and found["suits_gamp"]


@pytest.mark.parametrize(
    ("family", "cause"), [("0/1", "singular"), ("conditioned", "singular"), ("steering", "overlaps")]
)
def test_a_diagnosis_says_why_gamp_is_unsuited(family, cause):
    found = diagnose(draw(100, 50, 5, 1, family=family)[0])
    assert not found["suits_gamp"] and cause in found["why"]
