import pytest

import sparsedash
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.plan import plan
from sparsedash.study.files.writing import block_of
from sparsedash.study.recipe import recipe
from sparsedash.study.views.base import Canvas
from sparsedash.study.views.pinned import pin_text
from sparsedash.web.screen import open_screen
from tests.built_in import EXPLORE
from tests.helpers import untimed


def trials_on_page(query):
    screen = open_screen(EXPLORE, query)
    again = open_screen(EXPLORE, screen.link)
    assert screen.notes == again.notes == [] and again.state == screen.state
    return [point["trials"] for point in screen.view.sweep.points]


@pytest.mark.parametrize(
    ("query", "trials"),
    [
        ("", 100),
        ("N=1000", 10),
        ("N=1000&L=100", 10),
        ("N=1000&L=2", 100),
        ("L=2", 250),
        ("field=real", 200),
        ("model=sparse&T=4", 100),
        ("precision_db=0.25", 400),
        ("N=1000&matrices=30", 30),
        ("N=1000&precision_db=0.5&trials=100", 10),
        ("N=1000&trials=100", 100),
        ("N=1000&trials=7", 7),
        ("N=1000&v=1", 100),
        ("N=1000&v=2", 100),
        ("N=1000&v=3", 10),
        ("claim=matrices&N=1000", 100),
        ("model=compressible&N=1000", 50),
    ],
)
def test_the_page_runs_the_trials_of_its_precision_unless_a_link_has_its_own(query, trials):
    assert set(trials_on_page(query)) == {trials}


def test_each_point_has_its_own_trials_wherever_the_cursor_is():
    assert trials_on_page("sweep=N&N=1000") == trials_on_page("sweep=N&N=750&M_per_N=0.5&L_per_N=0.05")
    assert trials_on_page("sweep=N&N=1000")[3::3] == [100, 30, 10]
    assert trials_on_page("sweep=trials&precision_db=0.5") == [10, 30, 100, 300]


def test_rare_failures_get_thousands_of_trials_and_the_chains_do_not():
    assert trials_on_page("M=25&snr=40") == [100] * 7 + [2000] * 4
    sweep = (view := open_screen(EXPLORE, "M=25&snr=40").view).sweep
    assert {view.demand[task] for task in (*sweep.limit_trials.values(), *sweep.check.trials.values())} == {100}


def test_the_default_view_is_the_one_that_the_server_computes_ahead():
    views = open_screen(EXPLORE, "").view, EXPLORE.open(EXPLORE.complete({}))
    first, second = ([(task.key, units) for task, units in view.demand.items()] for view in views)
    assert first == second


def test_python_keeps_its_hundred_and_refuses_a_precision_beside_a_number():
    assert plan({"N": 1000})[0].settings["trials"] == EXPLORE.resolve({"N": 1000})["trials"] == 100
    for trials in (7, [100, 200]):
        with pytest.raises(ValueError, match="precision_db sets the number of trials; give one of them"):
            plan({"precision_db": 0.5, "trials": trials})


def test_a_pin_a_recipe_and_a_block_carry_the_precision():
    view = open_screen(EXPLORE, "N=200").view
    assert recipe(EXPLORE, view, None).count("--precision-db 0.5") == 2
    assert "precision_db = 0.5" in (block := block_of(EXPLORE, view, None)) and "trials" not in block
    pinned = open_screen(EXPLORE, f"pin={pin_text(view.settings)}").view
    assert pinned.pinned.settings["trials"] == 50 and pinned.pin_differences() == "N = 200, M = 100, L = 10"


def test_the_caption_says_how_many_trials_ran_and_why_and_their_number_gives_the_same_rows():
    view = open_screen(EXPLORE, "L=2&precision_db=2&methods=omp").view
    drawing = view.draw(run_demand(view.demand, 1), Canvas())
    assert drawing.evidence.startswith("16 trials per point") and "aiming at ±2 dB" in drawing.evidence
    rows = sparsedash.sweep(L=2, trials=16, methods="omp", workers=1).rows
    assert untimed(drawing.panels["mse"].rows) == untimed(rows)
