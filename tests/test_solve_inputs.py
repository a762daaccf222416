import numpy as np
import pandas as pd
import pylops
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_array

from sparsedash import bound, solve
from sparsedash.diagnosis import diagnose
from tests.helpers import planted, relative_error

A, X, Y = planted()


def hidden(array, *places, under=1e6):
    array = np.ma.array(array, copy=True)
    for place in places:
        array[place] = under
        array[place] = np.ma.masked
    return array


def without(rows, y=Y, **settings):
    return solve(np.delete(A, rows, 0), np.delete(y, rows, 0), **settings)


@pytest.mark.parametrize("under", [1e6, np.nan])
def test_rows_masked_in_a_or_y_are_left_out(under):
    found = solve(hidden(A, (7, 3), under=under), hidden(Y, 2, under=under))
    assert_array_equal(found.x, without([2, 7]).x)
    assert_array_equal(solve(list(hidden(A, (7, 3))), Y).x, without([7]).x)
    assert_array_equal(solve(A, np.ma.array(Y)).x, solve(A, Y).x)


def test_a_nan_matters_only_in_a_row_that_is_kept():
    spoilt = A.copy()
    spoilt[5, 1] = np.nan
    assert_array_equal(solve(spoilt, hidden(Y, 5)).x, without([5]).x)
    with pytest.raises(ValueError, match="A has NaN or infinity at index 5, 1"):
        solve(spoilt, hidden(Y, 2))


def test_each_column_of_y_loses_its_own_rows_and_joint_snapshots_lose_them_all():
    batch = np.c_[Y, -Y, 2 * Y, Y]
    masked = hidden(batch, (2, 0), (9, 1), (2, 3))
    found = solve(A, masked)
    for column, rows in enumerate([[2], [9], [], [2]]):
        alone = without(rows, batch[:, column])
        assert_allclose(found.x[:, column], alone.x, atol=1e-6)
        assert found.noise_var[column] == pytest.approx(alone.noise_var, rel=1e-3)
    assert_array_equal(solve(A, masked, joint=True).x, without([2, 9], batch, joint=True).x)


def test_an_entry_seen_only_in_a_masked_row_is_unknown_in_that_column_alone():
    narrow = np.c_[A, np.eye(len(A))[4]]
    assert np.isinf(solve(narrow, hidden(np.c_[Y, Y], (4, 1))).variance[-1]).tolist() == [False, True]


def test_joint_snapshots_may_be_complex_for_a_real_matrix():
    found = solve(A, np.c_[Y, 1j * Y], "em-sbl", joint=True)
    assert relative_error(found.x, np.c_[X, 1j * X]) < 0.1


def test_bounds_and_the_diagnosis_leave_masked_rows_out():
    masked, rest = hidden(A, (7, 3)), np.delete(A, 7, 0)
    assert bound("bcrb", masked, noise_var=0.01, L=3) == bound("bcrb", rest, noise_var=0.01, L=3)
    assert diagnose(masked) == diagnose(rest)


@pytest.mark.parametrize(
    ("matrix", "y", "cause"),
    [
        (hidden(A, np.s_[:, 0]), Y, "every row of A has a masked entry"),
        (A, hidden(np.c_[Y, Y], np.s_[:, 1]), "no measurement in column 1 of y"),
        (pd.DataFrame(A).assign(name="a"), Y, "array of numbers"),
        (pd.DataFrame(A).assign(n=pd.array([1, None] * 10, "Int64")), Y, "A has NaN or infinity at index 1, 40"),
        (np.ones((1, 10**6)), np.ones((1, 10**6)), "x of 1000000×1000000 needs about .* GiB"),
        (coo_array((10**7, 10**7)), Y, "made dense, needs about"),
    ],
)
def test_what_cannot_be_solved_is_refused(matrix, y, cause):
    with pytest.raises(ValueError, match=cause):
        solve(matrix, y)


def test_data_frames_may_have_bool_and_nullable_columns():
    flags, counts = A[:, 0] > 0, np.arange(len(A)) % 3
    frame = pd.DataFrame(A).astype("Float64").assign(a=flags, b=pd.array(~flags), c=pd.array(counts, "Int64"))
    expected = solve(np.c_[A, flags, ~flags, counts], Y).x
    assert_array_equal(solve(frame, pd.Series(Y, dtype="Float64")).x, expected)


def test_a_small_pylops_operator_is_its_matrix():
    operator = pylops.MatrixMult(A)
    assert_allclose(solve(operator, Y).x, solve(A, Y).x, atol=1e-9)
    assert bound("bcrb", operator, noise_var=0.01, L=3) == pytest.approx(bound("bcrb", A, noise_var=0.01, L=3))
    assert diagnose(operator)["coherence"] == pytest.approx(diagnose(A)["coherence"])


def test_a_large_pylops_operator_is_solved_without_its_masked_rows():
    random, x = np.random.default_rng(0), np.zeros(2048)
    x[random.choice(2048, 20, replace=False)] = 1
    operator = pylops.Restriction(2048, random.choice(2048, 600, replace=False)) @ pylops.signalprocessing.DCT(2048)
    y = operator @ x + 1e-3 * random.standard_normal(600)
    assert relative_error(solve(operator, hidden(y, 3, 50)).x, x) < 0.02
