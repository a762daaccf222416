import re
import shlex

import pytest

from sparsedash.cli import main
from sparsedash.experiment.settings import parameters
from tests.helpers import ROOT, code_blocks, documented

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in parameters() if not re.search(f"`{name}[`=]", reference)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|txt|yml))", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
