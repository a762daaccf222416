import json
import os
import subprocess
import sys

import numpy as np
import pytest

import sparsedash
from sparsedash.experiments.own_solver import as_solvers
from sparsedash.solvers import SOLVERS

SOURCE = """
import numpy as np
def ridge(A, y, noise_var):
    return A.conj().T @ np.linalg.solve(A @ A.conj().T + 20 * noise_var * np.eye(len(y)), y)
"""


def test_a_function_sees_the_same_draws_as_a_built_in_solver():
    def wrapped(A, y, noise_var):
        return sparsedash.solve(A, y, "omp", noise_var=noise_var, rescale=False).x

    rows = sparsedash.sweep(snr=[10, 30], methods=["omp", wrapped], trials=12).rows
    ours, theirs = ([row["mse_db"] for row in rows if row["method"] == key] for key in ("omp", "wrapped"))
    assert theirs == pytest.approx(ours) and "wrapped" not in SOLVERS


def test_an_edited_function_is_never_answered_from_the_cache_and_cannot_spoil_the_matrix():
    def vandal(A, y, noise_var):
        A[:] = 0
        return np.zeros(100)

    rows = [
        sparsedash.sweep(snr=20, methods=[function], trials=4, seed=5).rows
        for function in (lambda A, y, v: np.zeros(100), lambda A, y, v: np.ones(100), vandal)
    ]
    assert rows[1][0]["mse_db"] > rows[0][0]["mse_db"] + 10 and len(rows[0]) == 1
    assert sparsedash.sweep(snr=20, methods="bcrb", seed=5, cache=False).rows[0]["mse_db"] == pytest.approx(-50)


def test_a_function_joins_the_compressible_model_too():
    (row,) = sparsedash.sweep(nu=6, T=3, snr=20, trials=50, methods=[lambda A, y, v: np.zeros(128)]).rows
    assert row["mse_db"] == pytest.approx(10 * np.log10(0.128), abs=0.3)


def test_a_recipe_runs_without_the_owners_function(monkeypatch):
    (own,) = as_solvers([lambda A, y, v: np.zeros(100)])
    with monkeypatch.context() as patch:
        patch.setitem(SOLVERS, own.key, own)
        recipe = sparsedash.figure("explore", methods=[own.key, "genie"], trials=2, workers=1).recipe()
    assert f"Left out: {own.key}" in recipe
    names = {}
    exec("import sparsedash\n" + recipe.splitlines()[-1], names)
    assert {row["method"] for row in names["rows"]} == {"genie"}


def test_a_wrong_answer_is_named(caplog):
    with pytest.raises(RuntimeError, match="must return 100 numbers"):
        sparsedash.sweep(snr=20, methods=[lambda A, y, v: y], trials=2)


def test_the_command_line_runs_it_in_the_pool(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    command = [
        "sweep",
        "--own",
        "mine.py:ridge",
        "--methods",
        "gamp",
        "--snr",
        "20",
        "--trials",
        "20",
        "--workers",
        "2",
        "--format",
        "json",
    ]
    done = subprocess.run([sys.executable, "-m", "sparsedash", *command], cwd=tmp_path, capture_output=True, check=True)
    ridge, gamp = json.loads(done.stdout)["rows"]
    assert ridge["method"] == "ridge" and ridge["mse_db"] == pytest.approx(10 * np.log10(2.5), abs=1)
    assert gamp["mse_db"] < -20


def test_with_workers_it_never_runs_in_the_callers_process():
    caller = os.getpid()

    def elsewhere(A, y, noise_var):
        assert os.getpid() != caller
        return np.zeros(A.shape[1])

    assert sparsedash.sweep(snr=20, methods=[elsewhere], trials=60, workers=2).rows[0]["trials"] == 60
