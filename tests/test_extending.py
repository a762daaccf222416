"""A prior, a metric and a solver are each one record and one registry line. The docs show all three."""

import json

import numpy as np
import pytest

import sparsedash
from sparsedash.bounds import BOUNDS
from sparsedash.cli import main
from sparsedash.experiment.metrics import METRICS
from sparsedash.model.priors import PRIORS
from sparsedash.params import Number
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver
from sparsedash.study.files.reading import read_study
from sparsedash.web.router import open_page
from tests.built_in import EXHIBITS, LIBRARY
from tests.helpers import code_blocks, db, documented, planted

TOY = Solver(
    key="toy",
    label="Toy filter",
    compute=lambda problem, weight: Solution.direct(weight * problem.matrix.adjoint(problem.Y)),
    reads=(Number("weight", "Toy weight", 0.5, "Scales the matched filter.", (0, 1)),),
)
NEW = {"amplitudes": "positive", "metric": "peak", "methods": "matched,toy", "field": "real", "trials": 20}


@pytest.fixture(autouse=True)
def registered(monkeypatch, tmp_path):
    names = documented("docs/architecture.md")
    (block,) = code_blocks("docs/architecture.md", "figure")
    (tmp_path / "study.md").write_text(f"# Extra\n```figure\n{block}```\n", encoding="utf-8")
    monkeypatch.setitem(EXHIBITS, "greedy", read_study(tmp_path / "study.md").exhibits["greedy"])
    monkeypatch.setitem(SOLVERS, "toy", TOY)
    for registry, name in (PRIORS, "PositiveSpikes"), (METRICS, "PEAK"), (SOLVERS, "MATCHED"), (BOUNDS, "ORTHOGONAL"):
        monkeypatch.setitem(registry, names[name].key, names[name])


def test_they_reach_the_command_line(capsys):
    flags = [word for name, value in NEW.items() for word in (f"--{name}", str(value))]
    assert main(["sweep", *flags, "--weight", "0,1", "--snr", "20", "--format", "json"]) == 0
    matched, _, zero, whole = json.loads(capsys.readouterr().out)["rows"]
    # Every nonzero is 1, so an answer of zero misses each of the five by that much.
    assert (zero["amplitudes"], zero["weight"], zero["peak"]) == ("positive", 0, 1)
    assert zero["mse_db"] == pytest.approx(db(5)) and whole["peak"] == matched["peak"] < matched["peak_high"] < 1


def test_they_reach_the_page():
    page = repr(open_page(LIBRARY, {"query": "&".join(f"{name}={value}" for name, value in NEW.items())})[0])
    assert all(label in page for label in ("All ones", "Largest error", "Matched filter", "Toy weight"))


def test_they_reach_exports():
    figure = sparsedash.figure("explore", **NEW)
    curve = next(trace for trace in figure.figure().data if trace.meta == "matched")
    assert curve.y == pytest.approx([row["peak"] for row in figure.rows if row["method"] == "matched"], abs=1e-3)
    assert all(words in figure.to_bytes("svg") for words in (b"Largest error", b"Matched filter"))
    assert all(words in figure.to_bytes(suffix) for words in (b"peak", b"positive") for suffix in ("csv", "tex"))


def test_a_solver_reaches_solve():
    A, _, y = planted()
    assert sparsedash.solve(A, y, "toy", noise_var=1, weight=1, rescale=False).x == pytest.approx(A.T @ y)


def test_a_bound_and_a_figure_work_once_listed():
    rows = sparsedash.sweep(snr=20, trials=4, methods="matched,genie,orthogonal").rows
    matched, genie, orthogonal = (row["mse_db"] for row in rows)
    assert genie - 1 < orthogonal < genie < matched
    assert sparsedash.bound("orthogonal", np.eye(4), noise_var=1, L=2) == 1
    figure = sparsedash.figure("greedy")
    assert [row["M"] for row in figure.rows if row["method"] == "omp"] == [10, 20, 30, 40]
    assert {"OMP", "Genie"} <= {trace.name for trace in figure.figure().data}
