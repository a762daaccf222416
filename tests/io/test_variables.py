import numpy as np
import pytest

from sparsedash.io.variables import Ambiguous, assign, problem

ROLES = {"A": "Phi", "y": "b", "x": "x0"}


@pytest.mark.parametrize(
    ("shapes", "chosen", "expected"),
    [
        ({"PHI": (4, 4), "X0": (4, 1), "Y": (1, 4), "b": (1, 1)}, {}, ("PHI", "Y", "X0")),
        ({"p": (8,), "q": (4, 8), "r": (4, 1), "snr": (1, 1)}, {}, ("q", "r", None)),
        ({"G": (4, 8), "Y": (4, 3), "S": (8, 3), "grid": (8,)}, {}, ("G", "Y", None)),
        ({"X": (4, 8), "y": (4,)}, {}, ("X", "y", None)),
        ({"X": (4, 8), "y": (4,), "x": (8,), "cov": (4, 4)}, {}, ("X", "y", "x")),
        ({"X": (4, 8), "Y": (4, 3)}, {}, ("X", "Y", None)),
        ({"G": (4, 4), "X": (4, 3), "Y": (4, 3)}, {}, ("G", "Y", "X")),
        ({"s.A": (4, 8), "s.y": (4,), "s.x": (8,), "fit.x": (8,), "fs": (1, 1)}, {}, ("s.A", "s.y", "s.x")),
        ({"G": (4, 8), "m": (4,), "opts.D": (8, 8), "opts.b": (4,), "fit.x": (8,)}, {}, ("G", "m", None)),
        ({"A": (4, 8), "run.y": (4,), "fit.x": (8,)}, {}, ("A", "run.y", None)),
        ({"s.A": (4, 8), "s.y": (4,), "t.A": (4, 8), "t.y": (4,)}, {"A": "t.A"}, ("t.A", "t.y", None)),
        ({"A": (4, 8), "y": (4,), "z": (4,), "x": (8,)}, {"y": "z", "x": None}, ("A", "z", None)),
        ({"G": (4, 8)}, {}, ("G", None, None)),
    ],
)
def test_roles_come_from_choices_then_names_then_shapes(shapes, chosen, expected):
    assert assign(shapes, chosen) == dict(zip("Ayx", expected, strict=True))


def test_a_tie_names_the_role_and_the_candidates():
    with pytest.raises(Ambiguous) as caught:
        assign({"A": (4, 8), "u": (4,), "v": (4, 1)}, {})
    assert (caught.value.role, caught.value.candidates) == ("y", ["u", "v"])


def test_a_choice_must_exist():
    with pytest.raises(ValueError, match=r"no variable 'z' for y among A \(4×8\)"):
        assign({"A": (4, 8)}, {"y": "z"})


def test_vectors_lie_either_way_and_a_transpose_does_not_conjugate():
    A, y, x = problem({"Phi": np.full((8, 4), 1j), "b": np.ones((1, 4)), "x0": np.ones((8, 1))}, ROLES, transpose=True)
    assert (A.shape, y.shape, x.shape, A[0, 0]) == ((4, 8), (4,), (8,), 1j)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"b": np.ones(3)}, "Phi has 4 rows, but b is of length 3; choose another variable, or save it with 4 rows$"),
        ({"b": np.ones(8)}, "transpose of the matrix would fit"),
        ({"b": np.ones((3, 4))}, "transpose of b would fit"),
        ({"b": np.ones((4, 3))}, "b is 4×3 and x0 is of length 8"),
        ({"b": np.array([1, 2, np.nan, 4])}, "b has NaN or infinity at index 2"),
    ],
)
def test_a_misfit_names_the_variable(change, cause):
    with pytest.raises(ValueError, match=cause):
        problem({"Phi": np.ones((4, 8)), "b": np.ones(4), "x0": np.ones(8)} | change, ROLES)
