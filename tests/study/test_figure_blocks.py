import json
import shlex

import numpy as np
import pytest

import sparsedash
from sparsedash.cli import main
from sparsedash.compute.batch import run_demand
from sparsedash.study.files.reading import read_study
from sparsedash.study.views.base import Canvas
from sparsedash.web.links import read_link
from tests.helpers import untimed

MINE = """
import numpy as np


def problem(rng, snr=10, size=4, gain=1.0, flipped=False, shape="flat"):
    x = gain * (-1) ** flipped * np.arange(1, size + 1) ** (shape == "ramp")
    return np.eye(size), x + rng.normal(size=size) * 10 ** (-snr / 20), 10 ** (-snr / 10), x


def floor(snr):
    return 10 ** (-snr / 20)


def solver(A, y, noise_var):
    return A.conj().T @ y


def peak(x, estimate):
    return abs(x - estimate).max()
"""
OWN = {}
exec(MINE, OWN)
SMALL = "N = 20\ntrials = 3\n"


@pytest.fixture
def block(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)

    def read(toml):
        (tmp_path / "study.md").write_text(f"# Title\n\n```figure\n{toml}\n```\n")
        [exhibit] = read_study(tmp_path / "study.md").exhibits.values()
        return exhibit

    return read


@pytest.fixture
def by_command(tmp_path, capsys, monkeypatch):
    def rows(view):
        monkeypatch.chdir(tmp_path)
        assert main([*shlex.split(view.recipe(), comments=True)[1:-1], "json", "--workers", "1"]) == 0
        return untimed(json.loads(capsys.readouterr().out)["rows"])

    return rows


def drawn(exhibit, **state):
    view = exhibit.open(exhibit.resolve(state))
    return view.draw(run_demand(view.demand, 1, False, False), Canvas())


def swept(**settings):
    return untimed(sparsedash.sweep(**settings, workers=1, cache=False).rows)


def test_the_usual_example_gives_the_numbers_of_sweep(block):
    exhibit = block(
        'title = "OMP against noise"\nN = 60\nsnr = [0, 10, 20]\ntrials = 3\n'
        'methods = ["omp", "genie", "mine.py:solver"]\n'
        "sliders = { L = [2, 4, 6], M = [20, 30] }"
    )
    assert exhibit.complete({}) == {"L": 2, "M": 20}
    drawing = drawn(exhibit, L="4", M=30)
    assert list(drawing.panels) == ["mse"] and drawing.finding
    assert {"omp", "solver"} <= {trace.get("meta") for trace in drawing.panels["mse"].chart["data"]}
    methods = ["omp", "genie", OWN["solver"]]
    assert untimed(drawing.panels["mse"].rows) == swept(N=60, M=30, L=4, snr=[0, 10, 20], trials=3, methods=methods)


def test_labels_metrics_a_matrix_and_two_lists(block, tmp_path, by_command):
    np.save(tmp_path / "A.npy", A := np.random.default_rng(0).normal(size=(10, 20)))
    exhibit = block(
        'A = "A.npy"\nL = [1, 2]\nsnr = [0, 10, 20]\ntrials = 3\nseed = 7\nmetric = "peak"\n'
        'methods = { Mine = "mine.py:solver", Greedy = "omp" }\nmetrics = { peak = "mine.py:peak" }'
    )
    panel = drawn(exhibit).panels["mse"]
    methods, metrics = {"Mine": OWN["solver"], "Greedy": "omp"}, {"peak": OWN["peak"]}
    rows = swept(A=A, L=[1, 2], snr=[0, 10, 20], trials=3, seed=7, methods=methods, metrics=metrics)
    assert untimed(panel.rows) == rows and "peak" in panel.title.lower()

    assert by_command(exhibit.open({})) == rows


def test_a_problem_of_ones_own_with_sliders_on_its_settings(block, by_command):
    exhibit = block(
        'problem = "mine.py:problem"\nsize = [2, 4]\ntrials = 3\nmethods = ["mine.py:solver"]\n'
        'bounds = { Floor = "mine.py:floor" }\nmetrics.peak = { function = "mine.py:peak", pool = "rms" }\n'
        'show = ["mse", "penalty", "numbers"]\n'
        'sliders = { size = [2, 4], gain = [1, 2.5], flipped = [false, true], shape = ["flat", "ramp"] }'
    )
    state = {"size": "2", "gain": "2.5", "flipped": "true", "shape": "ramp"}
    panels = drawn(exhibit, **state).panels
    own = {"problem": OWN["problem"], "methods": [OWN["solver"]], "bounds": {"Floor": OWN["floor"]}}
    own["metrics"] = {"peak": {"function": OWN["peak"], "pool": "rms"}}
    rows = swept(**own, size=[2, 4], trials=3, gain=2.5, flipped=True, shape="ramp")
    assert untimed(panels["mse"].rows) == rows == by_command(exhibit.open(exhibit.resolve(state)))
    assert panels["penalty"].title.endswith("2")
    with pytest.raises(ValueError, match="md:5: unknown key 'gian'; did you mean 'gain'"):
        block('problem = "mine.py:problem"\ngian = 2\nmethods = ["omp"]')
    with pytest.raises(ValueError, match="md:5: the problem cannot call"):
        block('trials = 2\nproblem = "mine.py:solver"')
    with pytest.raises(ValueError, match="md:5: the bound 'B' needs 'x'"):
        block('trials = 2\nbounds = { B = "mine.py:peak" }')


def test_sliders_start_at_the_blocks_value_and_take_only_their_stops(block):
    exhibit = block(SMALL + 'L = 3\nmatrix = "sign"\nsliders = { L = [4, 2], matrix = ["gaussian", "fourier"] }')
    assert exhibit.sliders == {"L": (2, 3, 4), "matrix": ("sign", "gaussian", "fourier")}
    assert exhibit.complete({}) == {"L": 3, "matrix": "sign"} and list(exhibit.parameters()) == ["L", "matrix"]
    for state in ({"L": 2.5}, {"L": 5}, {"matrix": "steering"}, {"methods": "mine.py:solver"}, {"A": "A.npy"}):
        with pytest.raises(ValueError):
            exhibit.resolve(state)
    settings, notes = read_link("L=5&matrix=fourier&methods=mine.py:solver", exhibit)
    assert (settings["L"], settings["matrix"], len(notes)) == (3, "fourier", 2)


@pytest.mark.parametrize(
    ("toml", "name", "stops"),
    [
        ("snr = [0, 10, 20]", "snr", [0, 10, 20]),
        ("", "snr", [0, 10, 20]),
        ("snr = [0, 10, 20]\nL = [1, 2]", "L", [1, 2]),
        ('sweep = "M"', "M", [4, 8]),
    ],
)
def test_a_slider_on_a_swept_setting_moves_only_the_cursor(block, toml, name, stops):
    exhibit = block(f"{SMALL}{toml}\nsliders = {{ {name} = {stops} }}")
    views = [exhibit.open(exhibit.resolve({name: stop})) for stop in stops]
    assert [view.sweep.settings[name] for view in views] == stops
    assert len({frozenset(task.key for task in view.demand) for view in views}) == 1
    assert all(view.has_cursor and len(view.sweep.points) > 2 for view in views)


def test_a_cursor_between_points_adds_its_own(block):
    view = block(SMALL + "snr = [0, 20]\nsliders = { snr = [5, 20] }").open({})
    assert [point["snr"] for point in view.sweep.points] == [0, 5, 20] and view.sweep.settings["snr"] == 5
    view = block('sweep = "N"\nN = 100\nM = 30\nsliders = { N = [120] }').open({"N": 120})
    assert {(100, 30), (120, 36)} <= {(point["N"], point["M"]) for point in view.sweep.points}


@pytest.mark.parametrize("show", [["penalty", "gain-loss"], ["mse", "numbers"], ["numbers"]])
def test_show_chooses_the_panels(block, show):
    exhibit = block(f'{SMALL}snr = [0, 10]\nmethods = ["omp"]\nshow = {show}')
    panels = drawn(exhibit).panels
    assert list(panels) == show == list(exhibit.open({}).panel_names)
    assert all(panel.table() and (panel.chart is None) == (name == "numbers") for name, panel in panels.items())


def test_a_figure_of_the_thesis_with_other_settings(block):
    exhibit = block('figure = "thesis-4.3"\nN = 20\ntrials = 2\nmethods = ["omp"]\nsliders = { L = [1, 2] }')
    expected = sparsedash.figure("thesis-4.3", N=20, L=2, trials=2, methods=["omp"], workers=1, cache=False)
    assert untimed(drawn(exhibit, L=2).panels["mse"].rows) == untimed(expected.rows)
    assert exhibit.caption_at({"L": 2}).startswith("Written for")
