import numpy as np
import pytest

import sparsedash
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
        ({"colour": 1}, "unknown setting"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        sparsedash.solve(**{"A": A, "y": Y, "solver": "sbl", "noise_var": 1e-4} | change)
