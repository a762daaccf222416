import doctest
import inspect
import re
import shlex

import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.diagnosis import diagnose
from sparsedash.experiment.settings import parameters
from sparsedash.sklearn import SparseRegressor
from sparsedash.study.export import Export
from sparsedash.study.files.reading import read_study
from sparsedash.study.sweep_result import SweepResult
from tests.helpers import ROOT, code_blocks, documented

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CALLS = [
    *(getattr(sparsedash, name) for name in ("solve", "bound", "sweep", "figure", "serve", "publish")),
    *(diagnose, sparsedash.Estimate.interval, sparsedash.Estimate.figure, SweepResult.figure, SweepResult.save),
    *(Export.save, SparseRegressor, SparseRegressor.fit, SparseRegressor.predict),
]


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for page in ("README.md", "docs/reference.md", "docs/solving.md", "docs/methods.md", "docs/dashboard.md"):
        for code in code_blocks(page, "python"):
            exec(code, names)
    assert names["est"].x[[3, 17]] == pytest.approx([1, -2], abs=0.05)
    for command in "".join(code_blocks("docs/reference.md", "sh")).splitlines():
        assert main(shlex.split(command)[1:]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"figure.pdf", "spikes.svg"}


def test_ten_lines_make_a_papers_four_plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len([line for line in code_blocks("docs/experiments.md")[0].splitlines() if line]) <= 10
    names = documented("docs/experiments.md")
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [b"%PDF"] * 4
    assert "l1" in names["result"].trials[0]


def test_the_tutorial_says_what_its_steps_give(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mse = {(row["method"], row["M"]): row["mse_db"] for row in documented("docs/tutorial.md")["result"].rows}
    assert mse["gamp", 50] - mse["genie", 50] < 1 and round(mse["gamp", 15] - mse["genie", 15]) == 9

    # tests/publishing runs the last command, which needs a pool of its own.
    new, _ = code_blocks("docs/tutorial.md", "sh")
    assert main(shlex.split(new)[1:]) == 0
    with (study := tmp_path / "study.md").open("a", encoding="utf-8") as file:
        file.write("```figure\n{}```\n".format(*code_blocks("docs/tutorial.md", "figure")))
    assert list(read_study(study).exhibits["figure-3"].sliders["snr"]) == [10, 30]
    assert "M // 2" in (tmp_path / "study_solver.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__qualname__)
def test_help_describes_every_parameter_and_its_example_runs(call):
    text, signature = inspect.getdoc(call), inspect.signature(call)
    section = re.search(r"^Parameters\n-+\n(.*?)(\n\n\w+\n-+\n|\Z)", text, re.DOTALL | re.MULTILINE)[1]
    described = re.findall(r"^\**(\w+)", section, re.MULTILINE)
    assert described == [name for name in signature.parameters if name != "self"]
    assert ("\nReturns\n" in text) == (signature.return_annotation is not None)
    example = doctest.DocTestParser().get_doctest(text, {}, call.__qualname__, None, None)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in parameters() if not re.search(f"`{name}[`=]", reference)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|txt|yml))", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
