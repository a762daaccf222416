"""The quick routes of SBL, EM-SBL and ARD against their plain loops."""

import numpy as np
import pytest

from sparsedash.solvers import ard
from sparsedash.solvers.l1 import weighted_lasso
from tests.helpers import db, trials_of

FAMILIES = ["gaussian", "sign", "fourier", "steering", "conditioned"]
FIELDS = ["complex", "real"]


def gaps_db(key, trials, tol=None, **settings):
    """The fast route's error over the plain loop's, trial by trial. `tol` stops the plain loop."""
    fast = trials_of(key, **settings).run(range(trials))
    plain = trials_of(key, update="em", tol=tol, **settings).run(range(trials))
    assert not fast["failed"].any() and not fast["unsettled"].any()
    return db(fast["error"] / plain["error"])


def converged_gaps_db(key, trials, **settings):
    # The evidence has many local maxima, and now and then a trial ends at another one, for better or worse.
    return np.median(gaps_db(key, trials, tol=3e-6, **{"N": 48, "M": 28, "L": 2, "snr": 20} | settings))


@pytest.mark.parametrize("support", ["exact", "none"])
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("matrix", FAMILIES)
def test_sbl_ends_where_converged_em_does(matrix, field, support):
    assert abs(converged_gaps_db("sbl", 7, matrix=matrix, field=field, support=support)) < 0.05


@pytest.mark.parametrize(
    ("key", "settings"),
    [("sbl", {"T": 3}), ("sbl", {"a": 1}), ("sbl-b", {}), ("sbl-b", {"T": 3, "field": "real"}), ("sbl-b", {"a": 1})],
    ids=str,
)
def test_so_do_its_other_forms(key, settings):
    assert abs(converged_gaps_db(key, 7, **settings)) < 0.05


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("matrix", FAMILIES)
@pytest.mark.parametrize("key", ["em-sbl", "vb-sbl"])
def test_strides_follow_em(key, matrix, field):
    assert abs(np.median(gaps_db(key, 16, N=40, L=2, snr=20, matrix=matrix, field=field))) < 0.1


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("matrix", FAMILIES)
def test_ard_loses_nothing_by_rough_rounds(matrix, field, monkeypatch):
    task = trials_of("ard", N=40, M=14, L=2, snr=20, matrix=matrix, field=field)
    rough = task.run(range(5))["error"]
    monkeypatch.setattr(ard, "_rough_lasso", weighted_lasso)
    assert abs(np.median(db(rough / task.run(range(5))["error"]))) < 0.05


@pytest.mark.parametrize(("key", "defined", "more"), [("em-sbl", 200, 260), ("vb-sbl", 200, 260), ("ard", 10, 13)])
def test_max_iter_can_raise_the_defined_steps(key, defined, more):
    def steps(**limit):
        return trials_of(key, N=24, L=2, update="em", tol=0, **limit).solve(range(1))[2].iterations[0]

    assert (steps(), steps(max_iter=more)) == (defined, more)


@pytest.mark.parametrize("matrix", ["gaussian", "steering"])
@pytest.mark.parametrize("key", ["sbl", "sbl-b", "em-sbl"])
def test_limits_only_stop(key, matrix):
    def path(**limits):
        task = trials_of(key, N=60, matrix=matrix, field="real", snr=30, **limits)
        return np.array([x for x, _ in task.solve(range(1), keep_history=True)[2].history])

    free = path()
    for limits in {"max_iter": 4}, {"tol": 1e-2}, {"tol": 1e-9, "max_iter": 300}:
        limited = path(**limits)
        # The last stride is cut to fit a limit.
        shared = min(len(free), len(limited)) - 1
        assert shared > 0 and np.array_equal(free[:shared], limited[:shared])


def test_the_route_is_named():
    cases = {}, {"N": 20}, {"update": "em"}
    routes = [trials_of("sbl", **settings).solve(range(2))[2].route for settings in cases]
    assert routes == ["MacKay's update from message passing", "MacKay's update from alpha = 1", ""]
