"""The benchmark of problems from practice scores what it says it scores."""

from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.practice import KINDS, steering
from benchmarks.real_problems import covered, entries_in_use, groups_in_use, peer_score, remarks
from benchmarks.regressors import stacked
from sparsedash.solvers.base import Group, Status


def least_squares(A, y, offset):
    return np.linalg.lstsq(A, y)[0], 0.0


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_a_kind_is_what_its_record_says(kind):
    (A, x, y), (_, _, again) = kind.draws(1) + kind.draws(1)
    unit = A / np.linalg.norm(A, axis=0)
    nearest = np.abs(unit.conj().T @ unit - np.eye(len(x))).max(axis=0)
    noise = y - A @ x
    assert np.array_equal(y, again)
    assert kind.coherent == (np.median(nearest) > 0.6)
    assert kind.sparse == (np.mean(x != 0) < 0.1)
    assert kind.offset == (abs(noise.mean()) > noise.std())


def test_off_the_grid_ax_is_still_the_signal():
    t = np.linspace(-10, 10, 100)
    [(A, x, _)] = KINDS["sinc"].draws(1)
    assert A @ x == pytest.approx(np.sin(t) / t, abs=1e-6)
    [(A, x, _)] = KINDS["radar"].draws(1)
    assert np.abs(np.linalg.lstsq(steering([-19.8, 9.8, 35.2]), A @ x)[0]) == pytest.approx(1)


def test_stacking_loses_nothing_of_a_complex_problem():
    A, x = steering([-30, 5, 40]), np.array([1 + 2j, -1j, 0.5])
    assert stacked(least_squares, A, A @ x, False)[0] == pytest.approx(x)


def test_a_peer_that_raises_or_overflows_is_counted():
    draws = [(np.eye(2), np.ones(2), np.full(2, value)) for value in (1.1, -1, np.nan, 0.9)]

    def fragile(A, y, offset):
        if y[0] < 0:
            raise ValueError
        return y, 0.0

    assert str(peer_score(fragile, KINDS["spikes"], draws)) == "−20.0 (2 failed)"


def test_claims_are_checked_against_the_truth():
    x = np.array([1 + 1j, 0, 0, 2 + 5j])
    estimate = SimpleNamespace(
        interval=lambda: (np.zeros(4, complex), np.full(4, 3 + 3j)),
        support_probability=np.array([0.95, 0.9, 0.1, 0.5]),
        groups=(Group((0,), 0.5), Group((1,), 0.9), Group((2, 3), 0.99)),
        status=Status.POOR_FIT,
        offset=0.0,
        outliers=(0,),
    )
    assert list(covered(estimate, x)) == [True, True, True, False]
    assert list(entries_in_use(estimate, x)) == [True, False]
    assert groups_in_use(estimate, x) == [False, True]
    assert remarks(estimate) == ["poor fit", "outliers"]
