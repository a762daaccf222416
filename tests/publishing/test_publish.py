import json
import logging

import numpy as np
import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.study.files.reading import read_study
from sparsedash.web.publishing.finished import Finished
from sparsedash.web.publishing.study import site_of
from tests.publishing.reading import csv_rows, listing, states_of

SOLVER = """
from pathlib import Path
from helper import SHRINK

def solver(A, y, noise_var):
    with Path(__file__).with_name("calls").open("a") as calls:
        calls.write(".")
    if A.shape[0] == 10 and Path(__file__).with_name("broken").exists():
        raise ArithmeticError("no\\nluck")
    return SHRINK * A.conj().T @ y
"""
STUDY = """# Mine
Some text.

```figure
N = 12
L = 2
trials = 4
snr = [0, 20]
methods = ["omp", "genie", "mine.py:solver"]
sliders = { M = [6, 8, 10] }
```
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for name, text in {"mine.py": SOLVER, "helper.py": "SHRINK = 0.5", "study.md": STUDY}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def publish(**options):
    return sparsedash.publish("study.md", "site", workers=1, **options)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def assert_numbers_of_sweep(folder, shrink=0.5, **settings):
    def solver(A, y, noise_var):
        return shrink * A.conj().T @ y

    for M, state in zip((6, 8, 10), states_of(folder / "site", "figure-1"), strict=True):
        methods = ["omp", "genie", solver]
        rows = sparsedash.sweep(N=12, M=M, L=2, trials=4, snr=[0, 20], methods=methods, workers=1, **settings).rows
        assert [float(row["mse_db"]) for row in csv_rows(state, "mse")] == [row["mse_db"] for row in rows]
        for frame in state["frames"].values():
            (curve,) = (trace for trace in frame["charts"]["mse-chart"]["data"] if trace.get("meta") == "solver")
            assert curve["y"] == pytest.approx([row["mse_db"] for row in rows[-2:]], abs=1e-3)


def test_only_what_has_changed_is_made_again(folder, capsys):
    assert publish().drawn == 3
    count, estimate = capsys.readouterr().err.splitlines()
    assert count == "3 states in 1 figure."
    assert estimate.startswith("This takes about ")
    assert_numbers_of_sweep(folder)

    (folder / "calls").unlink()
    edit(folder / "study.md", "Some text", "Other text")
    assert publish().drawn == 0
    assert "Other text" in (folder / "site/index.html").read_text()
    assert not (folder / "calls").exists()

    cut = next(folder.glob("cache/sparsedash-frames/*/1.gz"))
    cut.write_bytes(cut.read_bytes()[:100])
    assert publish().drawn == 1
    assert publish(fresh=True).drawn == 3

    edit(folder / "helper.py", "0.5", "0.7")
    publish()
    assert_numbers_of_sweep(folder, 0.7)
    edit(folder / "study.md", "L = 2", "L = 2\nseed = 9")
    publish()
    assert_numbers_of_sweep(folder, 0.7, seed=9)
    assert len(list(folder.glob("site/frames/*"))) == 1


def test_frames_depend_on_inherited_keys_and_on_blocks_of_every_kind(folder):
    (folder / "words.py").write_text("def answer(now, pinned): return 'Yes.'")
    more = '```figure\nlike = "figure-1"\n```\n```claim\nid = "so"\nquestion = "So?"\nanswer = "words.py:answer"\n```'
    (path := folder / "study.md").write_text(STUDY + more)
    before = site_of(read_study(path)).depends_on
    edit(path, "L = 2", "L = 3")
    after = site_of(read_study(path)).depends_on
    assert {name: after[name] == before[name] for name in before} == {"figure-1": False, "figure-2": False, "so": True}


def test_a_stopped_run_leaves_the_last_site_and_resumes(folder, monkeypatch):
    def keep_one(finished, chunk, packed, keep=Finished.__setitem__):
        keep(finished, chunk, packed)
        raise KeyboardInterrupt

    publish()
    before = listing(folder / "site")
    edit(folder / "helper.py", "0.5", "0.7")
    with monkeypatch.context() as patch:
        patch.setattr(Finished, "__setitem__", keep_one)
        assert main(["publish", "study.md", "--workers", "1"]) == 130
    assert listing(folder / "site") == before
    assert publish().drawn == 2
    assert_numbers_of_sweep(folder, 0.7)


def test_a_failing_solver_is_one_line_with_its_figure_and_state(folder, capsys, monkeypatch):
    # As in a shell, where no handler of pytest's takes the log away from standard error.
    monkeypatch.setattr(logging.getLogger("sparsedash"), "propagate", False)
    publish(progress=False)
    before = listing(folder / "site")
    (folder / "broken").touch()
    assert main(["publish", "study.md", "--workers", "1", "--fresh"]) == 1
    *_, line = (said := capsys.readouterr().err).splitlines()
    assert line.startswith("sparsedash: Figure 1 at M = 10: solver stopped with an error")
    assert "ArithmeticError: no luck" in line
    assert "Traceback" not in said
    assert listing(folder / "site") == before


@pytest.mark.parametrize(("foreign", "cause"), [("site/index.html", "was not written by"), ("site", "is not a folder")])
def test_anothers_file_is_refused_before_any_work(folder, capsys, foreign, cause):
    (folder / foreign).parent.mkdir(exist_ok=True)
    (folder / foreign).write_text("mine")
    assert main(["publish", "study.md", "--workers", "1"]) == 2
    assert cause in capsys.readouterr().err
    assert (folder / foreign).read_text() == "mine"
    assert not (folder / "calls").exists()


def test_the_site_holds_no_path_of_this_machine(folder):
    np.savetxt("A.csv", np.random.default_rng(1).normal(size=(6, 12)), delimiter=",")
    edit(folder / "study.md", "N = 12", 'A = "A.csv"')
    edit(folder / "study.md", "M = [6, 8, 10]", "seed = [1, 2]")
    sparsedash.publish(folder / "study.md", folder / "site", workers=1)
    states = states_of(folder / "site", "figure-1")
    assert "-A A.csv" in states[1]["exports"]["mse"]["command"]
    assert folder.name not in json.dumps(states)
    assert [
        name for name, content in listing(folder / "site").items() if folder.name.encode() in (content or b"")
    ] == []
