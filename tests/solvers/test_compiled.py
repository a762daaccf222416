"""What is particular to the solvers that Numba compiles. Their accuracy is tested with each solver."""

import re
from dataclasses import replace
from itertools import product

import numba
import numpy as np
import pytest

import sparsedash
from sparsedash.compiler import compiled, part
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Status
from sparsedash.solvers.compiled import l1_amp, l1_descent, mackay, omp, runs, sbl_start
from sparsedash.solvers.precision_prior import PrecisionPrior
from tests.helpers import planted, trials_of

KERNELS = l1_amp, l1_descent, mackay, omp, sbl_start


def sbl(problem, max_iter, tol=None):
    return mackay.fast_sbl(problem, PrecisionPrior.of(problem, 0.0, 1e-3, 1e-3), tol, max_iter)


def random_problem(M, N, field=float, trials=1, T=1):
    rng = np.random.default_rng(0)

    def normal(*shape):
        return rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if field is complex else 0)

    return Problem(Matrix(normal(M, N)), normal(trials, T, M), np.full((trials, 1, 1), 0.1))


def calls_of(module, monkeypatch):
    """A list that grows by one at each call of the module's kernel."""
    calls, kernel = [], module._advance
    monkeypatch.setattr(module, "_advance", lambda *arguments: calls.append(None) or kernel(*arguments))
    return calls


@pytest.mark.parametrize("field", [float, complex])
@pytest.mark.parametrize(("M", "N"), [(7, 12), (12, 7), (1, 3), (3, 1)])
def test_s_and_q_match_a_direct_inverse(M, N, field):
    """From α = 1 the first steps are EM's, so the second E-step has a known and uneven γ."""
    problem = random_problem(M, N, field, T=2)
    A, Y, gamma = problem.matrix.A, problem.Y[0], np.ones(N)
    for steps in (1, 2):
        inverse = np.linalg.inv(0.1 * np.eye(M) + (A * gamma) @ A.conj().T)
        S, Q = np.diag(A.conj().T @ inverse @ A).real, (A.conj().T @ inverse @ Y.T).T
        mu, Phi, found = gamma * Q, gamma - gamma**2 * S, sbl(problem, steps)
        np.testing.assert_allclose(found.x[0], mu, rtol=1e-9)
        np.testing.assert_allclose(found.variance[0, 0], Phi, rtol=1e-9)
        gamma = (1e-3 + np.sum(np.abs(mu) ** 2, axis=0)) / 2 + Phi


@pytest.mark.parametrize("field", [float, complex])
def test_a_trial_that_cannot_be_factored_takes_nothing_from_the_one_before(field):
    problem = replace(random_problem(4, 8, field, trials=2), noise_var=np.array([[[0.1]], [[-1e3]]]), keep_history=True)
    found = sbl(problem, 100)
    assert list(found.status) == [Status.CONVERGED, Status.DIVERGED]
    assert np.isnan(found.history[0][0][1]).all()


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("M", [32, 80])
@pytest.mark.parametrize("key", ["sbl", "sbl-b", "omp", "lasso", "bpdn"])
def test_pauses_change_no_bit_of_a_result(key, M, field, monkeypatch):
    trials = trials_of(key, N=2 * M, M=M, L=4, field=field)
    _, problem, whole = trials.solve(range(5))
    monkeypatch.setattr(runs, "BURST", 0)
    for keep_history in (False, True):
        paused = trials.answer(replace(problem, keep_history=keep_history), range(5))
        for name in ("x", "variance", "iterations", "status"):
            np.testing.assert_array_equal(getattr(paused, name), getattr(whole, name))


def test_omp_pauses_for_ctrl_c_within_one_trial(monkeypatch):
    calls = calls_of(omp, monkeypatch)
    monkeypatch.setattr(runs, "BURST", 0)
    SOLVERS["omp"].compute(replace(random_problem(20, 40), L=10))
    assert len(calls) == 10


def test_sbl_pauses_for_ctrl_c_where_its_products_cost_next_to_nothing(monkeypatch):
    """A step for an entry takes as long as hundreds of multiplications, even if M = 1."""
    calls = calls_of(mackay, monkeypatch)
    monkeypatch.setattr(runs, "BURST", 10**6)
    steps = sbl(random_problem(1, 1000), 100, tol=0).iterations[0]
    assert steps / len(calls) < 10


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(("key", "M"), [("sbl", 32), ("omp", 32), *product(["lasso", "bpdn"], [32, 80])])
def test_the_layout_of_an_array_compiles_nothing_more(key, M):
    A, _, y = planted(M, 2 * M)
    Y = np.stack([y, -y], axis=1)

    def solved(layout):
        return sparsedash.solve(layout(A), layout(Y), key, noise_var=1e-4, joint=True, rescale=False).x

    expected, signatures = solved(np.array), [module._advance.signatures for module in KERNELS]
    for layout in (np.asfortranarray, read_only, lambda array: array.repeat(2, axis=1)[:, ::2], np.float32):
        np.testing.assert_allclose(solved(layout), expected, atol=1e-4)
    assert [module._advance.signatures for module in KERNELS] == signatures


def test_nor_does_the_layout_of_an_assumed_support():
    """A sweep leaves out the zero columns of A, which puts the support in column order."""
    _, problem, expected = (trials := trials_of("sbl", N=64, M=32, L=4)).solve(range(3))
    signatures = [module._advance.signatures for module in KERNELS]
    found = trials.answer(replace(problem, support=np.asfortranarray(problem.support)), range(3))
    np.testing.assert_array_equal(found.x, expected.x)
    assert [module._advance.signatures for module in KERNELS] == signatures


def test_numba_still_compiles_a_function_that_belongs_to_no_module():
    assert numba.njit(eval("lambda: 1", {}))() == 1


def test_a_kernel_holds_its_parts_inline():
    """A call would reach one copy of the part in the process that compiled it, and another in all the rest."""
    names = {"np": np, "__name__": __name__}
    sums = "; ".join(f"total += np.sin(x[{i}])" for i in range(40))
    exec(f"def long_part(x):\n total = 0.0; {sums}\n return total", names)
    exec("def kernel(x, y): return long_part(x) + long_part(y)", names)
    part(names["long_part"])
    kernel = compiled(names["kernel"])
    assert kernel(np.ones(40), np.zeros(40)) == pytest.approx(40 * np.sin(1))
    assert not re.search(r"call .*long_part", kernel.inspect_llvm(kernel.signatures[0]))
