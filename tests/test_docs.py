import re
import shlex

import pytest

import sparsedash
from sparsedash.bounds import BOUNDS
from sparsedash.cli import main
from sparsedash.experiment.settings import parameters
from sparsedash.solvers import SOLVERS
from sparsedash.study.catalogue.index import EXHIBITS
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for page in ("README.md", "docs/reference.md", "docs/solving.md", "docs/methods.md", "docs/dashboard.md"):
        for code in blocks(page, "python"):
            exec(code, names)
    assert names["est"].x[[3, 17]] == pytest.approx([1, -2], abs=0.05)
    for command in "".join(blocks("docs/reference.md", "sh")).splitlines():
        assert main(shlex.split(command)[1:]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"figure.pdf", "spikes.svg"}


def test_the_solver_bound_and_figure_of_the_architecture_page_work_once_listed(monkeypatch):
    names = {}
    exec("".join(blocks("docs/architecture.md", "python")), names)
    monkeypatch.setitem(SOLVERS, "matched", names["MATCHED"])
    monkeypatch.setitem(BOUNDS, "orthogonal", names["ORTHOGONAL"])
    monkeypatch.setitem(EXHIBITS, "greedy", names["GREEDY"])

    rows = sparsedash.sweep(snr=20, trials=4, methods="matched,genie,orthogonal").rows
    matched, genie, orthogonal = (row["mse_db"] for row in rows)
    assert genie - 1 < orthogonal < genie < matched
    figure = sparsedash.figure("greedy")
    assert [row["M"] for row in figure.rows if row["method"] == "omp"] == [10, 20, 30, 40]
    assert {"OMP", "Genie"} <= {trace.name for trace in figure.figure().data}


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in parameters() if not re.search(f"`{name}[`=]", reference)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|txt))", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
