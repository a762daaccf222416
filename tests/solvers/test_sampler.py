"""The chain that learns its prior, against its own model worked out another way."""

import os
from itertools import product

import numpy as np
import pytest

from sparsedash.chains.learning import Chain
from sparsedash.linalg.matrix import Matrix
from sparsedash.model.problem import Problem
from sparsedash.solvers.base import Group
from sparsedash.solvers.forward_selection import select
from sparsedash.solvers.groups import groups
from sparsedash.solvers.nuisance import Cleaned


def posed(A, Y, noise_var=None):
    return Problem(Matrix(A), np.atleast_2d(Y)[None], np.full((1, 1, 1), noise_var or 1.0), noise_known=bool(noise_var))


def by_enumeration(A, Y, noise_var, rng, draws=30_000):
    """Every support of three columns, with the scales drawn from their prior and σ² integrated out."""
    (T, M), c = Y.shape, 1 if np.iscomplexobj(A) else 0.5
    slab, tail = np.exp(rng.uniform(np.log([T**-0.5, 0.25]), np.log([1e9, 32]), (draws, 2))).T
    ridges = rng.gamma(tail[:, None] / 2, 2 / tail[:, None], (draws, 3)) / slab[:, None]
    total, mean, chance = 0, 0, 0
    for in_use in map(np.array, list(product((False, True), repeat=3))[1:]):
        part, ridge, L = A[:, in_use], np.maximum(ridges[:, in_use], 1e-200), in_use.sum()
        system, h = part.conj().T @ part + ridge[:, None] * np.eye(L), part.conj().T @ Y.T
        g = np.linalg.solve(system, h[None])
        left = np.sum(abs(Y) ** 2) - np.sum(h.conj() * g, axis=(1, 2)).real
        fit = left / noise_var if noise_var else M * T * np.log(left)
        weight = np.exp(c * (T * (np.log(ridge).sum(axis=1) - np.linalg.slogdet(system)[1]) - fit))
        weight /= (L + 1) * (1, 3, 3, 1)[L]
        x = np.zeros((3, T), A.dtype)
        x[in_use] = np.tensordot(weight, g, 1)
        total, mean, chance = total + weight.sum(), mean + x.T, chance + weight.sum() * in_use
    return mean / total, chance / total


@pytest.mark.parametrize(("field", "T", "noise_var"), [(complex, 1, None), (float, 2, None), (float, 2, 0.09)])
def test_the_chain_keeps_the_posterior(field, T, noise_var):
    rng = np.random.default_rng(3)

    def normal(*shape):
        return rng.normal(size=shape) + (1j * rng.normal(size=shape) if field is complex else 0)

    A = normal(12, 3) + 0.7 * normal(12, 1)
    A /= np.linalg.norm(A, axis=0)
    Y = np.tile([3, 0.5, 0], (T, 1)) @ A.T + 0.2 * normal(T, 12)
    mean, chance = by_enumeration(A, Y, noise_var, rng)
    chain = Chain.of(posed(A, Y, noise_var), 3, coherent=True)
    run = chain.walk(chain.start(np.arange(1), np.full((T, 1), 3.0), 0.09), 60_000, np.inf, rng)
    assert 0.03 < chance[2] < chance[1] < 0.97
    assert run.tally.visits / run.sweeps == pytest.approx(chance, abs=0.025)
    assert run.tally.chance / run.sweeps == pytest.approx(chance, abs=0.025)
    assert run.mean == pytest.approx(mean, abs=0.02)


def test_selection_is_least_squares_on_what_it_chose():
    rng = np.random.default_rng(0)
    A = rng.normal(size=(40, 60)) + 1j * rng.normal(size=(40, 60))
    y = A[:, [5, 9]] @ [1, 2j] + 7 - 3j + 30 * (np.arange(40) == 11) + 0.1 * rng.normal(size=40)
    found = select(posed(A, y), extras=True)
    design = np.column_stack([A[:, found.columns], np.ones(40), np.arange(40) == 11])
    assert {5, 9} <= set(found.columns) and found.outliers == (11,)
    assert [*found.x[0], found.offset.item()] == pytest.approx(np.linalg.lstsq(design, y)[0][:-1])


def test_cleaning_leaves_the_weighted_fit_with_an_offset_as_it_was():
    rng = np.random.default_rng(0)
    A, y, deviations = rng.normal(size=(30, 4)), rng.normal(size=30), rng.uniform(0.5, 2, 30)
    cleaned = Cleaned(posed(A, y), True, (2, 7), deviations)
    x = np.linalg.lstsq(cleaned.problem.matrix.A, cleaned.problem.Y[0, 0])[0] * cleaned.unit
    design = np.column_stack([A, np.ones(30), np.eye(30)[:, [2, 7]]])
    assert x == pytest.approx(np.linalg.lstsq(design / deviations[:, None], y / deviations)[0][:4])


def test_a_group_holds_rivals_and_not_companions():
    """Columns 0 to 2 are parallel. One of 0 and 1 is in use beside 2, and 3 is too doubtful to report."""
    A = np.array([[1, 1, 1, 0], [0, 0.1, 0.2, 1.0]])
    supports = np.array([[0, 2, -1]] * 60 + [[1, 2, -1]] * 20 + [[1, 2, 3]] * 19 + [[2, -1, -1]])
    assert groups(Matrix(A), supports, np.array([0.6, 0.39, 1, 0.19])) == (Group((0, 1), 0.99), Group((2,), 1))


def test_a_kernel_is_compiled_afresh_after_a_change_to_one_of_its_parts(tmp_path):
    from sparsedash.compiler import forget_outdated

    kernel, part, index = (tmp_path / name for name in ("kernel.py", "part.py", "kernel.walk-1.py311.nbi"))
    for age, path in enumerate((kernel, part, index)):
        path.touch()
        os.utime(path, (age, age))
    forget_outdated(tmp_path, kernel)
    assert index.exists()
    os.utime(part, (9, 9))
    forget_outdated(tmp_path, kernel)
    assert not index.exists()
