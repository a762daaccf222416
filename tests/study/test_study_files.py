import pickle
import shutil
import subprocess
import sys

import pytest

from sparsedash.cli import main
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.own_file import FileFunction
from sparsedash.study.files.reading import read_study
from sparsedash.study.record import Text
from sparsedash.study.views.base import Canvas
from tests.helpers import ROOT

STORED = ROOT / "tests/reference/study-format-1"


def figure(*lines):
    """Its first key is on line 4."""
    return "\n".join(["# Title", "", "```figure", *lines, "```", ""])


@pytest.mark.parametrize("as_saved_on_windows", [False, True])
def test_format_1_still_reads(tmp_path, as_saved_on_windows):
    path = shutil.copytree(STORED, tmp_path / "copy") / "study.md"
    if as_saved_on_windows:
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    study = read_study(path)
    assert (study.title, study.header["author"]) == ("A study in format 1", "A. Student")
    assert '```python\nprint("not a block")\n```' in "".join(text.markdown for text in study.all(Text))
    assert {file.name for file in study.files} == {"study.md", "mine.py", "A.csv"}
    assert {id: (each.complete({}), each.open({}).panel_names) for id, each in study.exhibits.items()} == {
        "figure-1": ({"L": 2, "M": 20}, ("mse",)),
        "own": ({}, ("mse", "penalty", "gain-loss", "numbers")),
        "figure-3": ({}, ("phase",)),
        "figure-4": ({"draw": 1}, ("spikes",)),
        "figure-5": ({"nu": 3}, ("mse",)),
        "figure-6": ({"matrix": "gaussian"}, ("mse",)),
    }


MISTAKES = [
    (figure("N = 60", "matrix = sign"), 5, "text goes in quotes"),
    (figure("snr = [0, 10", "N = 60"), 4, "unclosed array"),
    (figure("N = 60", 'title = "$\\sigma$"'), 5, "'single quotes'"),
    (figure("N = 60", "trails = 5"), 5, "unknown key 'trails'; did you mean 'trials'?"),
    (figure("N = 60", 'titel = "x"'), 5, "did you mean 'title'?"),
    (figure("N = 60", "SNR = [0, 10]"), 5, "did you mean 'snr'?"),
    (figure('caption = """', "N = 1 is small", '"""', "N = 1"), 7, "N must be from 2"),
    (figure("N = 60", 'methods = ["opm"]'), 5, "'opm'"),
    (figure("N = 60", "title = 3"), 5, "title must be text"),
    (figure("N = 60", 'id = "../up"'), 5, "an id has only"),
    (figure("M = 5", "L = 6"), 5, "L must not exceed M"),
    (figure("N = 60", 'show = ["bars"]'), 5, "show takes mse, penalty, gain-loss, numbers"),
    (figure("N = 60", 'view = "phaze"'), 5, "view must be one of"),
    (figure("N = 60", 'figure = "thesis-43"'), 5, "did you mean 'thesis-4.3'?"),
    (figure('view = "draw"', 'model = "compressible"'), 4, "does not apply"),
    (figure('view = "phase"', 'solver = "fine.py:solver"'), 5, "files of your own"),
    (figure("N = 60", "sliders = { L = [2, 25], M = [30, 20] }"), 5, "at L = 25, M = 20: L must not exceed M"),
    (figure("L = 5", "sliders = { M = [4, 20] }"), 5, "at M = 4: L must not exceed M"),
    (figure("[sliders]", "M = [30]", "L = [0, 1]"), 6, "L must be from 1"),
    (figure("[sliders]", "M = [30]", "snrr = [0, 1]"), 6, "unknown slider 'snrr'; did you mean 'snr'?"),
    (figure("N = 60", "sliders = { L = 3 }"), 5, "a list of its stops"),
    (figure("N = 60", 'sliders = { methods = ["omp", "gamp"] }'), 5, "cannot be a slider"),
    (figure("N = 60", 'sliders = { problem = ["fine.py:solver"] }'), 5, "cannot be a slider"),
    (figure("[sliders]", *(f"{name} = {list(range(1, 101))}" for name in "MLT")), 4, "1,000,000 states"),
    (figure("methods = [", '"omp",', '"gone.py:solver",', "]"), 6, "no file 'gone.py'"),
    (figure("N = 60", 'methods = ["fine.py:other"]'), 5, "no function 'other'"),
    (figure("N = 60", 'methods = ["fine.py"]'), 5, "name a function"),
    (figure("N = 60", 'methods = ["broken.py:solver"]'), 5, "ZeroDivisionError: division by zero (broken.py, line 2)"),
    (figure("L = 1", 'A = "gone.csv"'), 5, "no file 'gone.csv'"),
    (figure('id = "figure-2"') + "\n```figure\n```\n", 7, "the block at line 3 has the id 'figure-2'"),
    ("# Title\n\n```figure\nN = 60", 3, "never closed"),
    ("# Title\n\n```figure\nN = 60\n\nText.\n\n```figure\n```\n", 3, "never closed"),
    ("# Title\n\n```python\nN = 60\n\n```figure\n```\n", 3, "never closed"),
    ("# Title\n\n```Figure\n```\n", 3, "did you mean ```figure?"),
    ("# Title\n\n```figures\n```\n", 3, "did you mean ```figure?"),
    ("# Title\n\n> ```figure\n> ```\n", 3, "inside a list or a quotation"),
    (figure("newer = 1") + "```study\nformat = 2\n```\n", 7, "format 2"),
    ('# Title\n```study\nautor = "Me"\n```\n', 3, "did you mean 'author'?"),
    ("# Title\n\nCram\xe9r\n".encode("latin-1"), 3, "not UTF-8"),
    ("No heading.\n", 1, "needs a heading"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES, ids=[cause for *_, cause in MISTAKES])
def test_a_mistake_gives_one_line_with_its_place(tmp_path, text, line, cause):
    (tmp_path / "fine.py").write_text("def solver(A, y, noise_var): ...\n")
    (tmp_path / "broken.py").write_text("\n1 / 0\n")
    (path := tmp_path / "study.md").write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(ValueError) as caught:
        read_study(path)
    message = str(caught.value)
    assert message.startswith(f"{path}:{line}: ") and cause in message and "\n" not in message


def test_a_block_can_be_quoted_in_a_longer_fence(tmp_path):
    (path := tmp_path / "study.md").write_text("# Title\n````markdown\n```figure\nN = 0\n```\n````")
    assert not read_study(path).exhibits


def test_a_mistake_names_the_files_that_could_mend_it(tmp_path):
    (path := tmp_path / "study.md").write_text(figure('methods = ["later.py:solver"]'))
    with pytest.raises(ValueError) as caught:
        read_study(path)
    assert caught.value.files == {path, tmp_path / "later.py"}


def own_trials(folder, *methods):
    (folder / "study.md").write_text("".join(figure("N = 20", "snr = 20", f'methods = "{each}"') for each in methods))
    study = read_study(folder / "study.md")
    return study, [next(iter(exhibit.open({}).sweep.trials.values())) for exhibit in study.exhibits.values()]


def test_edited_code_runs_anew_under_a_new_key(tmp_path):
    tasks = []
    for own, near in [(1, 1), (2, 1), (2, 3)]:
        code = f"def solver(A, y, noise_var):\n    import near\n    return [{own} * near.SIZE * 1e6] * 20\n"
        (tmp_path / "mine.py").write_text(code)
        (tmp_path / "near.py").write_text(f"SIZE = {near}\n")
        (tmp_path / "unused.py").touch()
        study, [task] = own_trials(tmp_path, "mine.py:solver")
        tasks.append(task)
        assert task.run(range(1))["error"][0] == pytest.approx(20 * (own * near * 1e6) ** 2, rel=1e-3)
    assert {file.name for file in study.files} == {"study.md", "mine.py", "near.py"}
    assert len({task.key for task in tasks}) == 3
    with pytest.raises(ValueError, match="has been edited"):
        tasks[0].run(range(1))


def test_a_process_that_ran_the_old_code_runs_the_new(tmp_path):
    serve = "import pickle, sys\nwhile line := input():\n    print(pickle.loads(bytes.fromhex(line))(), flush=True)"
    with subprocess.Popen(
        [sys.executable, "-c", serve], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as far:
        (tmp_path / "mine.py").write_text("import near\nsolver = lambda: near.SIZE\n")
        answers = []
        for size in "12":
            (tmp_path / "near.py").write_text(f"SIZE = {size}\n")
            print(pickle.dumps(FileFunction(tmp_path / "mine.py", "solver")).hex(), file=far.stdin, flush=True)
            answers.append(far.stdout.readline().strip())
        far.communicate("\n")
    assert answers == ["1", "2"]


def test_functions_of_one_name_in_two_files_are_kept_apart(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text("def solver(A, y, noise_var): ...\n")
    _, (first, second) = own_trials(tmp_path, "a.py:solver", "b.py:solver")
    assert first.key != second.key


def test_the_starter_works_and_nothing_is_overwritten(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["new"]) == main(["new", "other/my thesis.md"]) == 0
    first, _ = read_study(tmp_path / "other/my thesis.md").exhibits.values()
    view = first.open(first.complete({}))
    samples = run_demand({task: min(units, 10) for task, units in view.demand.items()}, 1, False, False)
    last = {row["method"]: row["mse_db"] for row in view.draw(samples, Canvas()).panels["mse"].rows}
    assert last["Genie"] < last["One look"] < 0

    (tmp_path / "study.md").write_text("Mine.")
    (tmp_path / "next_solver.py").write_text("Mine.")
    assert main(["new"]) == main(["new", "next.md"]) == 2 and "exists already" in capsys.readouterr().err
    assert (tmp_path / "study.md").read_text() == (tmp_path / "next_solver.py").read_text() == "Mine."
    assert not (tmp_path / "next.md").exists()
