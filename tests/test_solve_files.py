"""Ordinary files give the same x in the shell and on the page, and both say what they leave unused."""

import io
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io

import sparsedash
from sparsedash.cli import main
from sparsedash.web.app import create_app
from tests.built_in import LIBRARY
from tests.helpers import planted
from tests.web.client import finished

A, X, Y = planted()
TABLE = pd.DataFrame(A).add_prefix("a").assign(y=Y)
EXPECTED = sparsedash.solve(A, Y, "omp").x
GERMAN = {"sep": ";", "decimal": ",", "index": False, "header": False}
WRITERS = {
    "table.csv": lambda name: TABLE.to_csv(name, index=False),
    "measurements.csv": lambda name: TABLE[["y", *TABLE.columns[:-1]]].to_csv(name),
    "table.data": lambda name: np.savetxt(name, TABLE, header=" ".join(TABLE.columns)),
    "table.txt": lambda name: TABLE.to_csv(name, sep="\t", index=False, encoding="utf-16"),
    "table.xlsx": lambda name: TABLE.to_excel(name, index=False),
    "named.csv": lambda name: TABLE.rename(columns={"y": "volts"}).to_csv(name, index=False),
    "bare.csv": lambda name: TABLE.to_csv(name, index=False, header=False),
    "struct.mat": lambda name: scipy.io.savemat(name, {"s": {"A": A, "y": Y} | {f"p{k}": k for k in range(120)}}),
    "regression.npz": lambda name: np.savez(name, X=A, y=Y),
    "A.mtx": lambda name: scipy.io.mmwrite(name, A),
    "y.csv": lambda name: np.savetxt(name, Y),
    "timed.csv": lambda name: pd.DataFrame({"t": np.arange(20) / 2, "y": Y}).to_csv(name, index=False),
    "Phi.csv": lambda name: pd.DataFrame(A).to_csv(name, **GERMAN),
    "b.csv": lambda name: pd.DataFrame(Y).to_csv(name, **GERMAN),
    "A_matrix.csv": lambda name: np.savetxt(name, A),
    "y_meas.csv": lambda name: np.savetxt(name, Y[:19]),
    "short.npz": lambda name: np.savez(name, A, Y[:19]),
    "extras.npz": lambda name: np.savez(name, A=A, y=Y, t=np.arange(40.0), snr=20, notes={"by": "me"}),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path))


def written(words):
    for name in filter(WRITERS.get, words.split()):
        WRITERS[name](name)
    return words.split()


@pytest.fixture
def shell(capsys):
    def run(words):
        status = main(["solve", *written(words), "--solver", "omp", "--format", "json"])
        out, err = capsys.readouterr()
        return status, json.loads(out or "{}"), err

    return run


@pytest.fixture
def page(scheduler):
    server = create_app(scheduler, library=LIBRARY).server
    server.extensions["sparsedash"].started = True

    def upload(names):
        client, files = server.test_client(), [(io.BytesIO(Path(name).read_bytes()), name) for name in written(names)]
        assert client.post("/upload", data={"files": files}, headers={"X-Sparsedash": "1"}).status_code == 200
        return client, finished(client, "solvers=omp&trials=2", path="data/upload")

    return upload


ONE_FILE = ["table.csv", "measurements.csv", "table.data", "table.txt", "table.xlsx", "struct.mat", "regression.npz"]
TWO_FILES = ["A.mtx y.csv", "Phi.csv b.csv", "table.csv y.csv"]
CHOSEN = ["named.csv --y volts", "bare.csv --y 41", "A.mtx timed.csv --y y"]


@pytest.mark.parametrize("words", ONE_FILE + TWO_FILES + CHOSEN)
def test_the_shell_finds_a_and_y(shell, words):
    assert shell(words)[1]["x"]["re"] == pytest.approx(EXPECTED)


@pytest.mark.parametrize("names", ["measurements.csv", "table.xlsx", "struct.mat", *TWO_FILES])
def test_the_page_finds_a_and_y_and_its_command_does_too(page, names):
    client, reply = page(names)
    served = np.load(io.BytesIO(client.get("/export/data/upload/estimate-omp.npz" + reply["link"]).data))
    assert served["x"] == pytest.approx(EXPECTED)
    if names in ONE_FILE:
        recipe = client.get("/export/data/upload/spikes.txt" + reply["link"]).text
        assert main(shlex.split(recipe.replace("YOUR_FILE", names))[1:]) == 0
        assert scipy.io.loadmat("omp.mat")["x"].ravel() == pytest.approx(EXPECTED)


def test_both_say_what_goes_unused_and_take_no_time_axis_for_x(shell, page):
    status, document, err = shell("extras.npz")
    content = page("extras.npz")[1]["content"]
    assert (status, document["variables"]["x"]) == (0, None) and "true x" not in content["finding"]
    for said in (err, str(content["remarks"])):
        for note in ("t is not used: the true x must be called x", "snr is not used", "notes is not used"):
            assert note in said


@pytest.mark.parametrize(("names", "y"), [("A_matrix.csv y_meas.csv", "y_meas"), ("short.npz", "arr_1")])
def test_a_y_of_the_wrong_length_is_named_and_the_curves_are_called_simulated(page, names, y):
    content = page(names)[1]["content"]
    assert f"{y} is not used" in str(content["remarks"]) and "y needs 20 rows" in str(content["remarks"])
    assert content["finding"].startswith("With no y, these curves are simulated.")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("short.npz", 2, "arr_1 is not used: it is of length 19, where y needs 20 rows"),
        ("named.csv", 2, "give --y its heading or its number"),
        ("table.csv y.csv", 0, "column 41 of table in table.csv is not used: it repeats y"),
        ("bare.csv y.csv", 0, "give that file alone with --y 41"),
        ("extras.npz y.csv", 0, "t in extras.npz"),
    ],
)
def test_the_shell_says_what_it_left_out(shell, words, status, said):
    found, _, err = shell(words)
    assert found == status and said in err


def test_a_small_file_whose_x_would_not_fit_in_memory_is_refused(shell):
    np.savez_compressed("wide.npz", A=np.ones((2, 10**6), bool), y=np.ones((2, 10**6), bool))
    status, _, err = shell("wide.npz")
    assert (status, err.count("\n")) == (2, 1) and "GiB of memory" in err
