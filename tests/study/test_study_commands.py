"""The command that a study's figure gives makes that figure again."""

import json
import shlex

import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.study.files.reading import read_study
from sparsedash.study.recipe import recipe
from sparsedash.web.links import read_link

STUDY = """# A study
```lesson
id = "mine"
title = "What does more SNR buy?"
kind = "lesson-curves"
assumed = { N = 20, M = 10, L = 2, trials = 4, methods = ["omp"] }
sliders = { snr = [0, 10, 20] }
answer = "Less error."
```
```claim
id = "ask"
question = "Is it so?"
settings = { N = 20, M = 10, L = 2, trials = 4, methods = ["omp"] }
answer = "words.py:yes"
```
```figure
id = "plain"
N = 20
snr = [0, 10]
trials = 4
methods = ["omp"]
sliders = { L = [1, 2] }
```
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.py").write_text("def yes(results, pinned):\n    return 'Yes.'\n")
    (tmp_path / "paper.md").write_text(STUDY)
    return read_study(tmp_path / "paper.md")


@pytest.mark.parametrize(("key", "state"), [("mine", {"snr": 20}), ("ask", {})])
def test_a_lesson_or_a_claim_of_ones_own_is_made_again(study, capsys, key, state):
    exhibit = study.exhibits[key]
    command = recipe(exhibit, exhibit.open(exhibit.resolve(state)), None).splitlines()[1]
    assert main([*shlex.split(command)[1:-2], "--format", "json"]) == 0
    expected = sparsedash.sweep(N=20, M=10, L=2, trials=4, methods="omp").rows
    assert [row["mse_db"] for row in json.loads(capsys.readouterr().out)["rows"]] == [row["mse_db"] for row in expected]


def test_a_block_is_saved_for_a_paper_at_a_stop_of_its_slider(study, tmp_path):
    assert main(["figure", "plain", "--study", "paper.md", "-L", "2", "-o", "plain.pdf"]) == 0
    assert (tmp_path / "plain.pdf").read_bytes().startswith(b"%PDF")
    assert {row["L"] for row in sparsedash.figure("plain", study="paper.md", L=2).rows} == {2}


def test_a_link_chooses_only_among_the_authors_stops(study):
    settings, notes = read_link("?snr=20&N=900", study.exhibits["mine"])
    assert (settings["snr"], settings["N"]) == (20, 20) and notes == ["N has no stop at '900'; using 20."]
