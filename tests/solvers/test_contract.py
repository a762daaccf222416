"""What every registered method owes its callers."""

import numpy as np
import pytest
from sparsedash.experiment.sparse_cell import SparseCell

import sparsedash
from sparsedash.bounds import BOUNDS
from sparsedash.experiment.settings import resolve
from sparsedash.linalg.arrays import energy
from sparsedash.params import MATRIX
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.as_printed import VARIANTS
from sparsedash.solvers.base import Status
from tests.helpers import planted, relative_error

A, X, Y = planted()
SPARSE_SOLVERS, SPARSE_BOUNDS = (
    [key for key, method in registry.items() if method.model == "sparse"] for registry in (SOLVERS, BOUNDS)
)
# The variants reproduce misprints, so they are wrong on purpose and share one style.
SOUND_SOLVERS = [key for key in SPARSE_SOLVERS if SOLVERS[key] not in VARIANTS]
POINTS = [
    resolve({"matrix": family, "field": field, **size})
    for family in MATRIX.options
    for field in ("real", "complex")
    for size in ({"N": 24, "M": 12, "L": 2}, {"N": 6, "M": 9, "L": 2, "snr": 60}, {"N": 5, "M": 1, "L": 1, "snr": 0})
]


@pytest.mark.parametrize("key", SPARSE_SOLVERS)
def test_a_solver_is_finite_repeatable_and_leaves_its_inputs_alone(key):
    for point in POINTS:
        cell = SparseCell.at(SOLVERS[key], point)
        truth, problem, first = cell.solve(range(3))
        before = problem.matrix.A.copy()
        second = cell.method.compute(problem, **cell.options())
        assert first.x.shape == truth.x.shape and first.x.dtype == truth.x.dtype
        assert np.isfinite(first.x).all() and set(first.status) <= set(Status), point
        assert first.variance is None or (first.variance >= 0).all(), point
        assert np.array_equal(first.x, second.x) and np.array_equal(before, problem.matrix.A)
        assert np.array_equal(problem.Y, truth.measure(problem.matrix, problem.noise_var[0, 0]))


@pytest.mark.parametrize("key", SPARSE_BOUNDS)
def test_a_bound_declines_or_is_positive_and_repeatable(key):
    for point in POINTS:
        if not BOUNDS[key].declines(point):
            first, second = (SparseCell.at(BOUNDS[key], point).run(range(1))["value"][0] for _ in range(2))
            assert first == second > 0, point


@pytest.mark.parametrize("model", ["sparse", "compressible"])
@pytest.mark.parametrize("target", ["x", "gamma", "noise"])
def test_methods_on_one_chart_look_different(model, target):
    methods = [*SOLVERS.values(), *(bound for bound in BOUNDS.values() if bound.target == target)]
    styles = [method.style for method in methods if method.model == model and method not in VARIANTS]
    assert len(set(styles)) == len(styles)


@pytest.mark.parametrize("key", SOUND_SOLVERS)
def test_awkward_inputs(key):
    def solved(A, y, noise_var=1e-4):
        return sparsedash.solve(A, y, key, noise_var=noise_var, L=3).x

    base = solved(A, Y)
    assert relative_error(base, X) < 0.04
    assert solved(A, 1e-8 * Y, 1e-20) * 1e8 == pytest.approx(base, abs=1e-5)
    assert relative_error(solved(A, 1j * Y), 1j * X) < 0.04
    assert not solved(A, 0 * Y).any() and not solved(A, 0 * Y, 0).any()
    blind = solved(A * (np.arange(40) != 10), Y)
    assert blind[10] == 0 and relative_error(blind, X) < 0.04
    assert relative_error(solved(A, A @ X, 0), X) < 1e-3


@pytest.mark.parametrize("key", ["gamp", "gamp-gn", "vamp", "sbl"])
@pytest.mark.parametrize("matrix", [{"matrix": "steering"}, {"matrix": "conditioned", "condition": 1e4}], ids=str)
def test_a_run_that_says_converged_fits_the_data(key, matrix):
    point = resolve({"N": 60, "snr": 30, "field": "real", **matrix})
    _, problem, solution = SparseCell.at(SOLVERS[key], point).solve(range(30))
    misfit = energy(problem.Y - problem.matrix.forward(solution.x)) / (point["M"] * problem.noise_var)
    assert (misfit[solution.status == Status.CONVERGED] < 10).all()
