"""The example study, against independent answers."""

import ast
import runpy
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.files.reading import read_study
from tests.helpers import ROOT

CODE = ROOT / "sparsedash" / "studies" / "direction-finding" / "doa.py"
doa = SimpleNamespace(**runpy.run_path(str(CODE)))


def rows(*methods, **settings):
    metrics = {"rmse": {"function": doa.angle_error, "pool": "rms"}}
    named = {method.__name__: method for method in methods}
    bounds = {"crb": doa.stochastic_crb, "floor": doa.grid_floor}
    result = sparsedash.sweep(problem=doa.line_array, methods=named, metrics=metrics, bounds=bounds, **settings)
    return {row["method"]: row for row in result.rows}


@pytest.mark.parametrize(("angles", "noise_var", "T", "M"), [((-3, 3), 0.1, 50, 10), ((8, 32), 30, 1, 5)])
def test_the_bound_is_the_inverse_of_a_numerical_fisher_matrix(angles, noise_var, T, M):
    def covariance(unknowns):
        *theta, p1, p2, real, imaginary, noise = unknowns
        S = np.exp(1j * np.pi * np.arange(M)[:, None] * np.sin(np.radians(theta)))
        return S @ [[p1, real + 1j * imaginary], [real - 1j * imaginary, p2]] @ S.conj().T + noise * np.eye(M)

    true = np.array([*angles, 1, 1, 0, 0, noise_var])
    slopes = [(covariance(true + step) - covariance(true - step)) / 2e-4 for step in 1e-4 * np.eye(7)]
    whitened = np.linalg.solve(covariance(true), slopes)
    fisher = T * np.einsum("aij,bji->ab", whitened, whitened).real
    expected = np.sqrt(np.linalg.inv(fisher).diagonal()[:2].mean())
    assert doa.stochastic_crb(np.array(angles), noise_var, T, M) == pytest.approx(expected, rel=1e-6)


def test_the_snapshots_have_the_covariance_that_the_bound_assumes():
    _, Y, noise_var, angles = doa.line_array(np.random.default_rng(0), snr=-3, T=20_000, M=4)
    S = doa.steering(angles, 4)
    assert noise_var == pytest.approx(2, rel=0.01)
    assert doa.covariance(Y) == pytest.approx(S @ S.conj().T + noise_var * np.eye(4), abs=4 * 4 / np.sqrt(20_000))


@pytest.mark.parametrize("step", [0.5, 3])
def test_the_floor_is_the_error_of_the_nearest_grid_point(step):
    rng, grid = np.random.default_rng(0), doa.grid(step)
    angles = np.concatenate([doa.line_array(rng, T=1, M=1, step=step)[3] for _ in range(3000)])
    misses = abs(angles[:, None] - grid).min(axis=1)
    # The standard error is 0.8%.
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(doa.grid_floor(step), rel=0.03)


def test_music_meets_the_bound_off_the_grid_and_the_floor_on_it():
    found = rows(doa.root_music, doa.music, doa.sbl, snr=30, step=1, trials=200)
    for method, bound in (("root_music", "crb"), ("music", "floor"), ("sbl", "floor")):
        assert found[method]["rmse_low"] < found[bound]["rmse"] < found[method]["rmse_high"]
        assert found[method]["rmse_high"] < 1.25 * found[method]["rmse_low"]


def test_sbl_finds_the_peaks_that_the_packages_own_does():
    for seed in range(3):
        A, Y, noise_var, _ = doa.line_array(np.random.default_rng(seed), T=5, separation=12, step=3)
        power = (abs(sparsedash.solve(A, Y, "em-sbl", noise_var=noise_var, joint=True).x) ** 2).sum(axis=1)
        assert sorted(doa.sbl(A, Y, noise_var, 3)) == sorted(doa.peaks(power, 3))


def test_only_the_beamformer_fails_inside_the_rayleigh_limit():
    found = rows(doa.beamformer, doa.music, doa.sbl, snr=20, separation=6, trials=10)
    assert found["beamformer"]["rmse"] > 10 > 0.3 > max(found["music"]["rmse"], found["sbl"]["rmse"])


def test_it_uses_nothing_that_a_user_lacks():
    for node in ast.walk(ast.parse(CODE.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for module in [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]:
                assert module == "sparsedash" or module.partition(".")[0] in {*sys.stdlib_module_names, "numpy"}


def test_new_copies_it_out_and_overwrites_nothing(tmp_path):
    assert main(["new", str(tmp_path / "paper.md"), "--example", "direction-finding"]) == 0
    figures = [part for part in read_study(tmp_path / "paper.md").parts if isinstance(part, Exhibit)]
    assert [figure.open(figure.complete({})).sweep.axis for figure in figures] == ["snr", "T", "separation", "step"]
    (tmp_path / "doa.py").write_text("mine")
    assert main(["new", str(tmp_path / "other.md"), "--example", "direction-finding"]) != 0
    assert (tmp_path / "doa.py").read_text() == "mine"
    assert not (tmp_path / "other.md").exists()
