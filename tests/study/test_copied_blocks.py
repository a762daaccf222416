import pytest

from sparsedash.compute.batch import run_demand
from sparsedash.study.files.reading import read_study
from sparsedash.study.files.writing import block_of
from sparsedash.study.views.base import Canvas
from sparsedash.web.screen import open_screen
from tests.built_in import EXPLORE, QUESTIONS
from tests.helpers import untimed

SMALL = "N=20&M=10&L=2&trials=2&seed=5&methods=omp,genie&"


def both(tmp_path, query, panel=None):
    """The view on Explore, and that of its block."""
    view = open_screen(EXPLORE, query).view
    (tmp_path / "study.md").write_text(f"# Title\n{block_of(EXPLORE, view, panel)}")
    [exhibit] = read_study(tmp_path / "study.md").exhibits.values()
    return view, exhibit.open(exhibit.complete({}))


@pytest.mark.parametrize(
    ("query", "panel"),
    [
        (SMALL + "snr=12&scale=normalised&amplitudes=unit", "mse"),
        (SMALL + "snr=12", "penalty"),
        (SMALL + "sweep=M&across=L&metric=support", "mse"),
        ("model=compressible&N=20&M=10&trials=2&nu=3&target=gamma&methods=bcrb-gamma,em-sbl&max_iter=3", "mse"),
    ],
)
def test_a_copied_block_gives_the_numbers_on_screen(tmp_path, query, panel):
    drawings = [view.draw(run_demand(view.demand, 1, True, False), Canvas()) for view in both(tmp_path, query, panel)]
    shown, copied = (untimed(drawing.panels[panel].table()) for drawing in drawings)
    assert shown and copied == shown and list(drawings[1].panels) == [panel]


@pytest.mark.parametrize(
    "query",
    [
        "",
        "sweep=N&N=120&M=40&L=3",
        "sweep=N&M_per_N=0.3&across=snr",
        "sweep=condition&matrix=conditioned&methods=gamp&field=real",
        "model=compressible",
        "model=compressible&target=noise&noise=random&sweep=noise_var",
        "model=compressible&across=noise_var",
        "methods=em-sbl&pin=N:100;M:30",
        *(f"claim={key}" for key in QUESTIONS),
    ],
)
def test_a_copied_block_has_the_points_and_the_cursor_on_screen(tmp_path, query):
    def described(sweep):
        points = [{name: point[name] for name in copied.sweep.settings if name != "methods"} for point in sweep.points]
        return [method.key for method in sweep.methods], points, sweep.points.index(sweep.settings)

    shown, copied = both(tmp_path, query)
    assert list(map(described, [copied.sweep, *copied.family])) == list(map(described, [shown.sweep, *shown.family]))


@pytest.mark.parametrize("query", ["view=draw&draw=3&step=5", "view=phase&solver=omp&cell_trials=2&success=-5"])
def test_a_copied_draw_or_phase_diagram_has_the_same_tasks_and_panel(tmp_path, query):
    shown, copied = both(tmp_path, SMALL + query, panel := "picture" if "draw" in query else "phase")
    assert copied.settings == shown.settings
    assert [(task.key, n) for task, n in copied.demand.items()] == [(task.key, n) for task, n in shown.demand.items()]
    drawings = [view.draw({}, Canvas()) for view in (shown, copied)]
    assert drawings[1].panels[panel].table() == drawings[0].panels[panel].table()
    assert "Click" not in drawings[1].evidence
