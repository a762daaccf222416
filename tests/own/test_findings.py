"""What Your data says of an estimate: the words, the names and the limit."""

import io
import re

import numpy as np
import pytest

from sparsedash.study.views.base import Canvas
from sparsedash.web.own import jobs
from sparsedash.web.own.exhibits import SAMPLE, file_exhibit
from sparsedash.web.own.uploads import Dataset
from tests.helpers import planted

A, X, Y = planted()


def opened(folder, settings=(), **arrays):
    if arrays:
        Dataset.write(folder, "mine", arrays)
    exhibit = file_exhibit(Dataset.read(folder))
    return exhibit.open(exhibit.resolve({"solvers": "auto", **dict(settings)}))


def drawn(view, running=False):
    """While it is running, only the work that comes first is done."""
    samples = {job.key: job.run(range(1)) for job in view.demand if job.comes_first or not running}
    return view.draw(samples, Canvas(), running)


def accuracy(drawing):
    return dict(row.values() for row in drawing.panels["accuracy"].rows)


def test_a_header_names_the_columns_as_text(tmp_path):
    names = [f"<b>gene {k}" for k in range(A.shape[1])]
    np.savetxt(text := io.StringIO(), np.c_[Y, A], delimiter=",", header=",".join(["y", *names]), comments="")
    (tmp_path / "upload-0").write_text(text.getvalue())
    jobs.unpack(tmp_path, ["genes.csv"])
    drawing, used = drawn(opened(tmp_path), running=True), [names[k] for k in np.flatnonzero(X)]
    assert ", ".join(used) in drawing.finding
    assert [row["Column"] for row in drawing.panels["found"].rows] == used
    ticks = drawing.panels["spikes"].chart["layout"]["xaxis"]["ticktext"]
    assert ticks == [name.replace("<", "&lt;") for name in used]
    assert [row["name"] for row in drawing.panels["spikes"].rows] == names


def test_the_estimate_is_drawn_before_the_limit_which_then_agrees_with_it():
    exhibit = file_exhibit(SAMPLE)
    view = exhibit.open(exhibit.resolve({"solvers": "omp,auto"}))
    early = drawn(view, running=True)
    assert early.finding.startswith("Auto") and "worked out" in accuracy(early)["Best on average"]
    facts = accuracy(drawn(view))
    expected, least = (float(re.match(r"[\d.]+", facts[name])[0]) for name in ("Auto expects", "Best on average"))
    assert least == pytest.approx(expected, rel=0.25) and "6 Gaussian nonzeros" in facts["That assumes"]


@pytest.mark.parametrize(
    ("settings", "shape", "words"),
    [
        ({"nonnegative": "yes"}, (9, 9), "sign"),
        ({"solvers": "omp"}, (9, 9), "add Auto"),
        ({}, (1300, 1300), "too large"),
    ],
)
def test_a_limit_that_does_not_apply_starts_no_work_and_says_why(tmp_path, settings, shape, words):
    view = opened(tmp_path, settings, A=np.ones(shape, np.float32), y=np.ones(shape[0]))
    assert all(job.comes_first for job in view.demand)
    assert words in accuracy(view.draw({}, Canvas()))["Best on average"]


def test_a_poor_fit_is_said_first_and_has_no_limit(tmp_path):
    rng = np.random.default_rng(0)
    drawing = drawn(opened(tmp_path, {"noise_var": 1e-6}, A=rng.standard_normal((60, 3)), y=rng.standard_normal(60)))
    assert drawing.finding.startswith("Auto gave a poor fit") and "Not given" in accuracy(drawing)["Best on average"]


def test_an_offset_and_outliers_are_named_and_do_not_count_as_unexplained(tmp_path):
    rng = np.random.default_rng(0)
    tall = rng.standard_normal((120, 20))
    y = 20 + tall[:, 4] + 0.01 * rng.standard_normal(120)
    y[[7, 90]] += 50
    drawing = drawn(opened(tmp_path, A=tall, y=y))
    assert re.search(r"An offset of (20|19\.99)", drawing.finding) and "rows 7, 90" in drawing.finding
    assert float(re.search(r"leaves ([\d.]+)%", drawing.finding)[1]) == pytest.approx(1, abs=0.3)
    assert float(accuracy(drawing)["Best on average"].split()[0]) == pytest.approx(0.01 / 118**0.5, rel=0.25)


def test_solvers_that_cannot_tell_noise_from_signal_say_so_once(tmp_path):
    drawing = drawn(opened(tmp_path, {"solvers": "sbl,omp,auto"}, A=np.eye(3), y=np.array([1.0, 2, 3])))
    assert drawing.finding.startswith("Auto cannot tell noise from signal") and "Auto expects" not in accuracy(drawing)
    assert [remark.partition(" cannot tell")[0] for remark in drawing.remarks] == ["SBL and OMP"]


def test_the_sign_goes_to_the_solvers_that_take_it(tmp_path):
    view = opened(tmp_path, {"nonnegative": "yes", "solvers": "auto,omp"}, A=A, y=A @ np.abs(X) + Y - A @ X)
    drawing = drawn(view)
    assert min(row["y"] for row in drawing.panels["spikes"].rows if row["series"] == "Auto") >= 0
    assert "OMP cannot be told" in drawing.evidence and not drawing.remarks
    assert ["--nonnegative" in command for command in view.recipe().splitlines()] == [True, False]
