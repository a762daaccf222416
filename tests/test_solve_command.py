import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.io

import sparsedash.recovery
from sparsedash.cli import main

random = np.random.default_rng(1)
A = random.normal(size=(20, 40)) / np.sqrt(20)
A[:, 10] = 0
X = np.zeros(40)
X[[3, 17, 29]] = 1, -2, 1.5
Y = A @ X + 0.01 * random.normal(size=20)


@pytest.fixture
def solve(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    scipy.io.savemat("p.mat", {"Phi": A, "b": Y, "x0": X})

    def run(words):
        status = main(["solve", *words.split(), "--solver", "sbl", "--noise-var", "1e-4"])
        return status, *capsys.readouterr()

    return run


def test_json_is_strict_and_reports_the_error(solve):
    document = json.loads(solve("p.mat --format json")[1], parse_constant=pytest.fail)
    error = np.linalg.norm(document["x"]["re"] - X) / np.linalg.norm(X)
    assert document["relative_error"] == pytest.approx(error)
    assert error < 0.05
    assert document["x"]["im"] == [0] * 40
    assert document["variance"][10] is None
    assert document["interval_low"]["re"][10] is None
    assert document["interval_low"]["re"][3] < document["x"]["re"][3] < document["interval_high"]["re"][3]


def test_files_in_the_wrong_order_are_refused(solve):
    np.save("y.npy", Y[:, None])
    np.save("A.npy", A)
    status, _, error = solve("y.npy A.npy")
    assert status == 2 and "give the file of A first" in error


def test_separate_files_take_their_roles_by_position(solve):
    np.savetxt("y.csv", A.T, delimiter=",")
    np.savetxt("A.csv", 1j * Y)
    x = json.loads(solve("y.csv A.csv --transpose --format json")[1])["x"]
    np.testing.assert_allclose(x["im"], X, atol=0.1)


def test_the_table_lists_the_significant_entries(solve):
    listed = {int(line.split()[0]) for line in solve("p.mat")[1].split("index")[1].splitlines()[1:]}
    assert {3, 17, 29} <= listed
    assert len(listed) < 6


def test_each_output_type_holds_the_same_batch(solve):
    np.savez("batch.npz", A=A, y=np.c_[Y, -Y])
    for suffix in ("mat", "npz", "CSV"):
        assert solve(f"batch.npz -o out.{suffix}")[0] == 0
    x = scipy.io.loadmat("out.mat")["x"]
    np.testing.assert_allclose(x, np.c_[X, -X], atol=0.1)
    with np.load("out.npz") as saved:
        np.testing.assert_array_equal(saved["x"], x)
        assert saved["status"].tolist() == ["converged"] * 2
    rows = list(csv.DictReader(Path("out.CSV").read_text().splitlines()))
    assert [float(row["x_re"]) for row in rows if row["column"] == "1"] == x[:, 1].tolist()
    assert ",".join(rows[0]).startswith("index,column,x_re,x_im,variance,noise_var,iterations,status,solver,version,")
    for end in ("interval_low", "interval_high"):
        assert [float(row[f"{end}_re"]) for row in rows] == scipy.io.loadmat("out.mat")[end].T.ravel().tolist()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("p.mat -o ./p.mat", "it is an input"),
        ("p.mat -o hard.mat", "it is an input"),
        ("missing.mat -o out.doc", "must end in one of .mat, .npz, .csv"),
        ("missing.mat", "missing.mat: there is no such file"),
        ("tie.npz", "y could be u or v; choose with --y"),
        ("p.mat --transpose", "40 rows, but b is 1×20"),
    ],
)
def test_bad_input_gives_one_line_and_leaves_the_input_alone(solve, words, cause):
    Path("hard.mat").hardlink_to("p.mat")
    np.savez("tie.npz", A=A, u=Y, v=Y)
    before = Path("p.mat").read_bytes()
    status, out, err = solve(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert Path("p.mat").read_bytes() == before


def test_divergence_is_said_on_standard_error(solve, monkeypatch):
    diverged = replace(sparsedash.recovery.solve(A, Y, "sbl", noise_var=1e-4), status="diverged")
    monkeypatch.setattr(sparsedash.recovery, "solve", lambda *arguments, **settings: diverged)
    assert "sbl diverged" in solve("p.mat")[2]
