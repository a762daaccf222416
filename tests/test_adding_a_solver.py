"""One record and one registry line are all that a solver needs."""

import json

import numpy as np
import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.params import Number
from sparsedash.solvers import SOLVERS
from sparsedash.solvers.base import Solution, Solver
from sparsedash.web.router import open_page
from tests.helpers import db, planted

TOY = Solver(
    key="toy",
    label="Toy filter",
    compute=lambda problem, weight: Solution.direct(weight * problem.matrix.adjoint(problem.Y)),
    reads=(Number("weight", "Toy weight", 0.5, "Scales the matched filter.", (0, 1)),),
)


def test_a_registered_solver_reaches_every_interface(monkeypatch, capsys):
    monkeypatch.setitem(SOLVERS, TOY.key, TOY)
    A, _, y = planted()
    assert sparsedash.solve(A, y, "toy", noise_var=1, weight=1, rescale=False).x == pytest.approx(A.T @ y)

    assert (
        main(["sweep", "--methods", "toy", "--weight", "0", "--snr", "20", "--trials", "400", "--format", "json"]) == 0
    )
    assert np.isclose(json.loads(capsys.readouterr().out)["rows"][0]["mse_db"], db(5), atol=0.3)

    page = repr(open_page({"query": "methods=toy&weight=0.25"})[0])
    assert "Toy filter" in page and "Toy weight" in page
    assert b"Toy filter" in sparsedash.figure("explore", methods="toy", trials=2).to_bytes("svg")
