import json
import os
import subprocess
import sys
from urllib.request import Request

import numpy as np
import pytest

import sparsedash
from benchmarks.harness import fetch, running_server
from sparsedash.cli import main
from sparsedash.experiment.own_solver import as_solvers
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
    (row,) = sparsedash.sweep(nu=6, T=3, snr=20, trials=50, methods=[lambda A, y, v: np.zeros((128, 3))]).rows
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


NOISY = """
import ctypes, os, signal
from dataclasses import dataclass
import numpy as np
import helper
print("loading")
@dataclass
class Level:
    value: "float"
def f(A, y, noise_var):
    from later.part import FACTOR
    print("solving", signal.SIGINT)
    os.write(1, b"raw")
    ctypes.CDLL(None).printf(b"compiled")
    return np.full(A.shape[1], Level(helper.LEVEL * FACTOR).value)
"""


LEVELS = {"a/solver.py": 1e2, "b/solver.py": 1e3, "signal.py": 1e4, "c/my.solver.py": 1e5}
ERRORS = pytest.approx([10 * np.log10(100 * level**4) for level in LEVELS.values()], abs=0.01)


@pytest.fixture
def own(tmp_path):
    """The flags for four files, whose neighbours have the same names and different numbers."""
    for file, level in LEVELS.items():
        folder = (tmp_path / file).parent
        (folder / "later").mkdir(parents=True)
        (tmp_path / file).write_text(NOISY)
        (folder / "helper.py").write_text(f"LEVEL = {level}")
        (folder / "later/part.py").write_text(f"FACTOR = {level}")
    return [word for file in LEVELS for word in ("--own", f"{file}:f")]


def test_the_server_runs_each_file(tmp_path, own):
    query = "methods=f,own-f,own-own-f,own-own-own-f&trials=2"
    body = json.dumps({"query": query, "tab": "t", "order": 1}).encode()
    command = [sys.executable, "-m", "sparsedash", "serve", *own]
    with running_server(tmp_path / "cache", command, cwd=tmp_path) as server:
        poll = Request(server.url + "/live", body, {"Content-Type": "application/json"})
        while json.loads(fetch(poll))["status"] == "running":
            pass
        rows = json.loads(fetch(f"{server.url}/export/mse.json?{query}"))["rows"]
    assert [row["mse_db"] for row in rows if row["snr_db"] == 20] == ERRORS


@pytest.mark.parametrize("workers", ["1", "2"])
def test_each_file_runs_itself_with_its_own_neighbours_whatever_it_is_called_or_prints(tmp_path, own, workers):
    flags = ["--methods", "genie", "--snr", "20", "--trials", "4", "--format", "json", "--workers", workers]
    command = [sys.executable, "-m", "sparsedash", "sweep", *own, *flags]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    errors = [row["mse_db"] for row in json.loads(done.stdout)["rows"] if "trials" in row]
    assert errors == ERRORS
    assert done.stderr.count("solving") == 4 * len(LEVELS)


@pytest.mark.parametrize(
    ("source", "cause"), [("def f(:", "SyntaxError"), ("import absent", "'absent'"), ("g = 1", "no function 'f'")]
)
def test_a_file_that_cannot_be_loaded_is_named_in_one_line(tmp_path, capsys, source, cause):
    (tmp_path / "mine.py").write_text(source)
    assert main(["sweep", "--own", f"{tmp_path}/mine.py:f"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "mine.py" in line and cause in line


def test_with_workers_it_never_runs_in_the_callers_process():
    caller = os.getpid()

    def elsewhere(A, y, noise_var):
        assert os.getpid() != caller
        return np.zeros(A.shape[1])

    assert sparsedash.sweep(snr=20, methods=[elsewhere], trials=60, workers=2).rows[0]["trials"] == 60
