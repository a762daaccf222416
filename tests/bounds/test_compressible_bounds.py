import math

import numpy as np
import pytest

from sparsedash.bounds import BOUNDS
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.sweep import Sweep
from sparsedash.recovery.limits import bound
from tests.helpers import bound_of
from tests.reference import COMPRESSIBLE, compressible_point

A = np.array(COMPRESSIBLE["hybrid_T1"]["inputs"]["A"])
MARGINAL = {
    "gamma_known_xi": "marginal-crb-gamma",
    "gamma_unknown_xi": "marginal-crb-gamma",
    "xi": "marginal-crb-noise",
}
KEYS = {
    "hybrid": {"x": "hcrb-x", "gamma": "hcrb-gamma", "xi": "hcrb-noise"},
    "known_gamma": {"x": "hcrb-x"},
    "marginal_gamma": MARGINAL,
    "singular": MARGINAL,
    "bayesian": {"x": "bcrb-x", "gamma": "bcrb-gamma"},
    "random_noise": {"x": "hcrb-x", "xi": "bcrb-noise"},
    "marginal_x": {"x": "marginal-crb-x"},
    "gcp_divergent": {"x": "marginal-crb-x"},
    "slide_table2": {"xi": "hcrb-noise"},
}


@pytest.mark.parametrize("name", [name for name in COMPRESSIBLE if "likelihood" not in name])
def test_reference_cases(name):
    case = COMPRESSIBLE[name]
    options = {{"xi": "noise_var", "lambda": "lam"}.get(key, key): value for key, value in case["inputs"].items()}
    matrix = options.pop("A", None) or np.ones((options.pop("M"), 1))
    [keys] = (keys for prefix, keys in KEYS.items() if name.startswith(prefix))
    quantities = keys.keys() & case["expected"].keys()
    assert quantities
    for quantity in quantities:
        value = bound(keys[quantity], matrix, noise_known="unknown" not in quantity, **options)
        assert value == pytest.approx(case["expected"][quantity] or math.inf, rel=1e-8, abs=0)
    if printed := case.get("slide_value"):
        assert f"{value:.8e}"[:5] == f"{printed:.3e}"[:5]


@pytest.mark.parametrize("T", [1, 50])
@pytest.mark.parametrize("snr", [-10, 40])
def test_the_bounds_are_ordered(snr, T):
    def at(key, **changes):
        return bound_of(key, **compressible_point(snr=snr, T=T, **changes))

    assert at("bcrb-x") < min(at("marginal-crb-x"), at("hcrb-x"))
    fixed = {"variances": "fixed", "noise": "unknown"}
    known = at("marginal-crb-gamma", variances="fixed")
    assert at("hcrb-gamma", **fixed) < known < at("marginal-crb-gamma", **fixed) < math.inf
    assert at("hcrb-noise", **fixed) < at("marginal-crb-noise", **fixed) < math.inf


def test_singular_information_is_infinite_despite_rounding():
    assert bound_of("marginal-crb-gamma", **compressible_point(variances="fixed", M=16)) == math.inf
    rows = np.linalg.qr(np.random.default_rng(0).standard_normal((128, 64))).Q.T
    assert bound("marginal-crb-noise", rows, noise_var=1e-3, gamma=np.geomspace(1e-4, 1, 128)) == math.inf


@pytest.mark.parametrize("matrix", [A, A.T])
def test_a_zero_variance_removes_its_column(matrix):
    gamma, rest = np.arange(matrix.shape[1]), matrix[:, 1:]
    expected = np.trace(np.linalg.inv(rest.T @ rest / 0.2 + np.diag(1 / gamma[1:])))
    assert bound("hcrb-x", matrix, noise_var=0.2, gamma=gamma) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "applying"),
    [
        ({}, "hcrb-x bcrb-x marginal-crb-x"),
        ({"variances": "fixed"}, "hcrb-x"),
        ({"tau": 1}, "marginal-crb-x"),
        ({"tau": 1, "T": 2}, ""),
        ({"tau": 0.5}, ""),
        ({"target": "gamma"}, ""),
        ({"target": "gamma", "nu": 6}, "bcrb-gamma"),
        ({"target": "gamma", "variances": "fixed"}, "hcrb-gamma marginal-crb-gamma"),
        ({"target": "noise"}, ""),
        ({"target": "noise", "noise": "unknown"}, "hcrb-noise"),
        ({"target": "noise", "noise": "unknown", "variances": "fixed"}, "hcrb-noise marginal-crb-noise"),
        ({"target": "noise", "noise": "random"}, "bcrb-noise"),
    ],
    ids=str,
)
def test_which_bounds_apply(changes, applying):
    point = compressible_point(**changes)
    sweep = Sweep.through(resolve(point))
    offered = [bound for bound in BOUNDS.values() if bound.model == "compressible" and bound.target == sweep.target]
    found = [bound.key for bound in offered if not sweep.declines(bound, 0)]
    assert found == applying.split()
    assert all(0 < bound_of(key, **point) < math.inf for key in found)


@pytest.mark.parametrize(
    ("key", "options", "cause"),
    [
        ("hcrb-x", {"noise_var": 1}, "needs gamma"),
        ("hcrb-x", {"gamma": [1] * 4}, "needs noise_var"),
        ("hcrb-gamma", {"gamma": [1] * 3}, "each of the 4 columns"),
        ("hcrb-gamma", {"gamma": [1, 1, 1, -1]}, "not negative"),
        ("bcrb-x", {"noise_var": 1, "nu": 3}, "needs nu and lam"),
        ("bcrb-x", {"noise_var": 1, "nu": 0, "lam": 1}, "nu must be"),
        ("marginal-crb-x", {"noise_var": 1, "nu": 3, "lam": 1, "tau": 1, "T": 2}, "only at tau = 2"),
        ("bcrb-noise", {"c": 3}, "given together"),
        ("hcrb-noise", {"noise_var": 1, "noise_known": "no"}, "True or False"),
        ("hcrb-noise", {"noise_var": 1, "xi": 1}, "unknown setting"),
    ],
)
def test_bad_input_names_its_cause(key, options, cause):
    with pytest.raises(ValueError, match=cause):
        bound(key, A, **options)
