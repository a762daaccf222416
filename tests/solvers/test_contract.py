"""What every registered method owes its callers, whoever wrote it, and what more we ask of our own."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import sparsedash
from sparsedash.bounds import BOUNDS
from sparsedash.bounds.bayes_limit import Limit, walk_from_truth
from sparsedash.experiment.bound_values import BoundValues
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.trials import Trials
from sparsedash.linalg.arrays import energy
from sparsedash.model.scenario import Scenario
from sparsedash.params import MATRIX
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver, Status
from tests.helpers import documented, planted, relative_error, trials_of

A, X, Y = planted()
# The unlisted ones reproduce misprints, so they are wrong on purpose.
SOUND = {key: solver for key, solver in SOLVERS.items() if solver.listed}
SIZES = {"N": 24, "M": 12, "L": 2}, {"N": 6, "M": 9, "L": 2, "snr": 60}, {"N": 5, "M": 1, "L": 1, "snr": 0}
SPARSE = [
    *(
        {"matrix": family, "field": field} | size
        for family, field, size in product(MATRIX.options, ("real", "complex"), SIZES)
    ),
    *(
        SIZES[0] | more
        for more in ({"T": 3}, {"T": 2, "field": "real", "amplitudes": "unit"}, {"amplitudes": "spread"})
    ),
]
COMPRESSIBLE = [
    {"model": "compressible", "N": 16, "M": 12, "nu": 5} | more
    for more in (
        {},
        {"T": 3},
        {"tau": 1},
        {"M": 24, "noise": "unknown"},
        {"target": "gamma", "T": 2},
        {"target": "gamma", "variances": "random", "T": 1},
        {"target": "noise"},
        {"target": "noise", "noise": "random"},
    )
]


def points_for(method):
    """Those at which it does not decline."""
    points = map(resolve, SPARSE + COMPRESSIBLE)
    if not isinstance(method, Solver):
        points = (point for point in points if point["model"] in method.models and point["target"] == method.target)
    return [point for point in points if not Sweep(point, (point,)).declines(method, 0)]


def check_sound_answers(solver):
    points = points_for(solver)
    assert len(points) >= len(SPARSE) - 2
    for point in points:
        task = Trials.at(solver, point)
        truth, problem = task.pose(range(3))
        before = problem.matrix.A.copy(), problem.Y.copy(), problem.noise_var.copy()
        first, second = (solver.compute(problem, **task.options) for _ in range(2))
        assert first.x.shape == truth.x.shape and first.x.dtype == truth.x.dtype, point
        assert np.isfinite(first.x).all() and set(first.status) <= set(Status), point
        assert first.variance is None or (first.variance >= 0).all(), point
        assert np.array_equal(first.x, second.x), point
        assert all(map(np.array_equal, before, (problem.matrix.A, problem.Y, problem.noise_var), strict=True)), point


def check_easiest_problem(solver):
    """With orthonormal columns and next to no noise, even a matched filter is right."""
    for field in "real", "complex":
        point = resolve({"matrix": "fourier", "N": 24, "M": 24, "L": 2, "snr": 50, "field": field})
        truth, _, solution = Trials.at(solver, point).solve(range(5))
        assert set(solution.status) == {Status.CONVERGED} and relative_error(solution.x, truth.x) < 0.02


def value_at(bound, point):
    """The Bayes limit is a mean over trials, and a few of them will do here."""
    if isinstance(bound, Limit):
        walk = walk_from_truth(Scenario.at(point), range(3), 8)
        return (walk.within + walk.spread).sum()
    return BoundValues.at(bound, point).run(range(1))["value"][0]


def check_bound(bound):
    values = [[value_at(bound, point) for _ in range(2)] for point in points_for(bound)]
    first, second = np.transpose(values)
    assert np.array_equal(first, second) and (first >= 0).all()
    assert np.mean((first > 0) & (first < np.inf)) >= 0.75


@pytest.mark.parametrize("key", SOLVERS)
def test_a_solver_is_finite_repeatable_and_leaves_its_inputs_alone(key):
    check_sound_answers(SOLVERS[key])


@pytest.mark.parametrize("key", SOUND)
def test_a_solver_converges_on_the_easiest_problem(key):
    check_easiest_problem(SOLVERS[key])


@pytest.mark.parametrize("key", BOUNDS)
def test_a_bound_is_repeatable_and_says_something(key):
    check_bound(BOUNDS[key])


def test_the_contract_passes_the_docs_examples_and_fails_methods_that_do_nothing():
    names = documented("docs/architecture.md")
    check_sound_answers(matched := names["MATCHED"])
    check_easiest_problem(matched)
    check_bound(names["ORTHOGONAL"])

    def unsettled(problem):
        return replace(matched.compute(problem), status=np.full(len(problem.Y), Status.ITERATION_LIMIT, object))

    for compute in unsettled, lambda problem: Solution.direct(problem.zeros()):
        with pytest.raises(AssertionError):
            check_easiest_problem(replace(matched, compute=compute))
    with pytest.raises(AssertionError):
        check_bound(replace(names["ORTHOGONAL"], compute=lambda scenario: np.inf))


@pytest.mark.parametrize("key", [key for key, solver in SOUND.items() if "max_iter" in (p.name for p in solver.reads)])
@pytest.mark.parametrize("matrix", ["gaussian", "steering"])
def test_a_limit_that_is_not_reached_changes_nothing(key, matrix):
    def solved(**limit):
        return trials_of(key, N=40, L=2, snr=30, matrix=matrix, **limit).solve(range(4))[2]

    free, limited = solved(), solved(max_iter=100_000)
    done = free.status == Status.CONVERGED
    assert done.any() or matrix == "steering"
    # These three never settle, and are defined by their number of steps.
    assert key in ("em-sbl", "vb-sbl", "ard") or np.array_equal(free.x[done], limited.x[done])
    assert solved(max_iter=2).iterations.max() <= 2


@pytest.mark.parametrize("key", SOUND)
def test_more_information_never_removes_an_output(key):
    blind, told = (vars(sparsedash.solve(A, Y, key, **given)) for given in ({}, {"noise_var": 1e-4, "L": 3}))
    assert [name for name, value in told.items() if value is None and blind[name] is not None] == []


@pytest.mark.parametrize(("model", "target"), [("sparse", "x"), *product(["compressible"], ["x", "gamma", "noise"])])
def test_methods_on_one_chart_look_different(model, target):
    bounds = [bound for bound in BOUNDS.values() if model in bound.models and bound.target == target]
    styles = [method.style for method in (*SOUND.values(), *bounds)]
    assert len(set(styles)) == len(styles)


OURS = ("gamp", "gamp-gn", "vamp", "ep", "auto", "sbl", "sbl-b", "em-sbl", "vb-sbl", "ard")
OURS += ("gibbs", "mmse", "l0", "mp", "omp", "bp", "bpdn", "lasso")


@pytest.mark.parametrize("key", OURS)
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


@pytest.mark.parametrize("key", OURS)
def test_snapshots_are_used_together(key):
    """Five nonzeros in twelve rows, which one snapshot often cannot place."""
    size = {"N": 12, "M": 5, "L": 2} if key in ("mmse", "l0") else {"N": 40, "M": 12, "L": 5}
    alone, together = (trials_of(key, **size, T=T, snr=15, support="none").run(range(30)) for T in (1, 8))
    assert together["error"].mean() < 0.9 * alone["error"].mean()


@pytest.mark.parametrize("key", ["gamp", "gamp-gn", "vamp", "ep", "auto", "sbl"])
def test_a_run_that_says_converged_fits_the_data(key):
    misfits = []
    for matrix in (
        {"matrix": "steering"},
        {"matrix": "conditioned", "condition": 1e4},
        {"matrix": "conditioned", "condition": 10},
    ):
        _, problem, solution = trials_of(key, N=60, snr=30, field="real", **matrix).solve(range(30))
        misfit = energy(problem.Y - problem.matrix.forward(solution.x)) / (30 * problem.noise_var)
        misfits += misfit[solution.status == Status.CONVERGED].ravel().tolist()
    assert len(misfits) >= 20 and max(misfits) < 10
