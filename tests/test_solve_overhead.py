"""Work that `solve` leaves out on its way to the same result."""

import io
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

from sparsedash import recovery, solve
from sparsedash.linalg.arrays import column_norms
from sparsedash.linalg.scaled import Scaled
from sparsedash.model.problem import QUIETEST, floored
from sparsedash.recovery import progress
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution

A = np.random.default_rng(0).standard_normal((12, 20))


def test_short_runs_on_a_terminal_share_a_thread(monkeypatch):
    terminal, started = io.StringIO(), []
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_REFRESH", 600)
    monkeypatch.setattr(progress._Run, "watched_until", 0)
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    for _ in range(3):
        solve(A, A[:, 3], "omp", L=1, noise_var=0.01)
    assert len(started) == 1 and not progress._Run.running


def test_the_verdict_makes_no_copy_of_A(monkeypatch):
    matrices = []

    def zeros(problem):
        matrices.append(problem.matrix)
        return Solution.direct(problem.zeros())

    monkeypatch.setitem(SOLVERS, "omp", replace(SOLVERS["omp"], compute=zeros))
    with pytest.warns(UserWarning, match="residual"):
        solve(A, A[:, 3], "omp", noise_var=1e-4)
    assert "A" not in vars(matrices[0])


@pytest.mark.parametrize("size", [1, 1e300, 1e-310])
@pytest.mark.parametrize("phase", [1, 1j])
def test_a_single_product_is_right_in_any_units(size, phase):
    norms, x = column_norms(given := A * phase * size), np.arange(40.0).reshape(2, 1, 20)
    product = Scaled(given, norms, norms, phase == 1j).forward_once(x)
    assert product == pytest.approx(x @ (A * phase / np.linalg.norm(A, axis=0)).T)


def test_each_trial_has_its_own_noise_floor():
    Y = np.array([1e3, 1, 0]).reshape(3, 1, 1) * np.ones(4)
    assert floored(np.full((3, 1, 1), 1e-9), Y, 0.25).ravel().tolist() == [QUIETEST * 1e6, 1e-9, 1e-9]
    assert floored(np.full((1, 1, 1), 1e-20), Y[2:], 0.25).item() == QUIETEST * 0.25


@pytest.mark.parametrize("solver", ["vamp", "ep", "gamp"])
@pytest.mark.parametrize(("phase", "columns"), [(1, 20), (1j, 20), (1, 1)])
def test_a_problem_alone_takes_the_same_steps_as_in_a_batch(solver, phase, columns):
    matrix = (A + phase * A[::-1, ::-1])[:, :columns]
    Y = matrix[:, [0, -1]] + 0.02 * np.random.default_rng(1).standard_normal((12, 2))
    batch = recovery.solve(matrix, Y, solver, max_iter=15)
    for k, y in enumerate(Y.T):
        alone = recovery.solve(matrix, y, solver, max_iter=15)
        assert alone.iterations == batch.iterations[k] and alone.noise_var == pytest.approx(batch.noise_var[k])
        assert alone.x == pytest.approx(batch.x[:, k], abs=1e-9)
