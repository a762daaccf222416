"""Any experiment on the page: its controls, links, limits and files."""

import csv
import io
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

import numpy as np
import pytest

import sparsedash
from sparsedash.experiment.metrics import METRICS
from sparsedash.experiment.settings import numeric_settings
from sparsedash.model.priors import PRIORS
from sparsedash.model.priors.base import Spikes
from sparsedash.params import Number
from sparsedash.solvers import SOLVERS
from sparsedash.web.links import spelled
from sparsedash.web.pages.explore import layout
from sparsedash.web.screen import open_screen
from tests.built_in import EXPLORE, LIBRARY
from tests.web.client import ask, finished


def holds(condition, state):
    """As `assets/controls.js` reads it."""
    return any(
        all({*state[name].split(",")} & {*wanted.split(",")} for name, wanted in parse_qsl(alternative))
        for alternative in condition.split("|")
    )


def offered(query):
    """The controls that show in this state, each with the keys of its options."""
    screen, found = open_screen(EXPLORE, query), {}

    def visit(element, setting):
        if isinstance(element, list):
            for child in element:
                visit(child, setting)
        elif hasattr(element, "children") and holds(getattr(element, "data-when", ""), spelled(screen.state)):
            if own := getattr(element, "data-setting", None):
                assert own not in found, f"{own} has two controls"
                found[setting := own] = []
            elif setting and hasattr(element, "value"):
                found[setting].append(element.value)
            visit(element.children, setting)

    visit(layout(LIBRARY, screen), None)
    return found


@pytest.mark.parametrize(
    ("query", "present", "absent"),
    [
        ("", "L b T matrices noise_error_db tol seed", "nu condition range_db c noise_var"),
        ("amplitudes=spread&matrix=conditioned&methods=omp", "range_db condition", "b tol"),
        ("model=compressible", "nu T power noise_error_db", "L b range_db c"),
        ("model=compressible&noise=random&methods=sbl,bcrb-x", "b c", "noise_error_db"),
    ],
)
def test_every_number_that_has_an_effect_can_be_swept_and_has_one_cursor(query, present, absent):
    controls = offered(query)
    axes = controls["sweep"]
    assert axes[:3] == ["snr", "N", "M"] and controls["across"] == ["", *axes[1:]]
    assert {*present.split()} <= {*axes} <= controls.keys() and not {*absent.split()} & {*axes}
    for axis in axes:
        screen = open_screen(EXPLORE, f"{query}&sweep={axis}")
        assert screen.state["sweep"] == axis and open_screen(EXPLORE, screen.link).state == screen.state


def test_solvers_are_offered_in_both_models_and_bounds_and_metrics_where_they_hold():
    sparse, compressible = offered(""), offered("model=compressible")
    assert {"gamp", "em-sbl", "genie"} <= {*sparse["methods"]} and "bcrb-x" not in sparse["methods"]
    assert {"gamp", "em-sbl", "bcrb-x"} <= {*compressible["methods"]} and "genie" not in compressible["methods"]
    assert sparse["metric"] == list(METRICS) and {*METRICS} - {*compressible["metric"]} == {"support", "f1"}
    assert {*numeric_settings()} == {*sparse["sweep"], *compressible["sweep"], "condition", "range_db", "c"}


def test_a_new_prior_metric_and_solver_get_their_controls(monkeypatch):
    @dataclass(frozen=True)
    class Tilted(Spikes):
        key, label, reads = "tilted", "Tilted", (Number("tilt", "Tilt", 0.5, "", (0, 1)),)
        tilt: float

    monkeypatch.setitem(PRIORS, "tilted", Tilted)
    monkeypatch.setitem(METRICS, "peak", replace(METRICS["median"], key="peak"))
    monkeypatch.setitem(SOLVERS, "toy", replace(SOLVERS["omp"], key="toy", reads=(Number("k", "k", 1, "", (0, 9)),)))
    plain, chosen = offered("seed=77"), offered("amplitudes=tilted&methods=toy")
    assert "tilted" in plain["amplitudes"] and "peak" in plain["metric"] and "toy" in plain["methods"]
    assert {"tilt", "k"} <= chosen.keys() & {*chosen["sweep"]} and not {"tilt", "k"} & {*plain, *plain["sweep"]}


@pytest.mark.parametrize(("query", "model"), [("T=10&v=1", "compressible"), ("model=sparse&T=10", "sparse")])
def test_snapshots_keep_their_model_in_a_link_and_in_a_pin(client, query, model):
    reply = ask(client, query, run=False)
    again = open_screen(EXPLORE, f"{reply['link']}&pin={reply['targets']['pin']}")
    assert again.state["model"] == again.view.pinned.settings["model"] == model
    assert again.state["T"] == again.view.pinned.settings["T"] == 10 and not again.notes


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("", "running"),
        ("N=200", "running"),
        ("N=500", "running"),
        ("N=1000", "running"),
        ("N=1000&trials=100", "waiting"),
    ],
)
def test_no_size_waits_for_run_unless_it_is_given_more_trials(client, scheduler, monkeypatch, query, status):
    monkeypatch.setattr(scheduler, "request", lambda *arguments, **keywords: None)
    monkeypatch.setattr(scheduler.pool, "slots", 2)
    assert ask(client, query)["status"] == status


@pytest.mark.parametrize("key", ["slides-table-gamma", "slides-table-noise"])
def test_bounds_in_closed_form_do_not_make_a_large_table_wait(client, scheduler, monkeypatch, key):
    monkeypatch.setattr(scheduler, "request", lambda *arguments, **keywords: None)
    monkeypatch.setattr(scheduler.pool, "slots", 2)
    assert ask(client, "", path=f"figures/{key}")["status"] == "running"


def test_work_that_has_begun_outlasts_a_small_rise_in_its_estimate(client, scheduler, monkeypatch):
    monkeypatch.setattr(scheduler, "request", lambda *arguments, **keywords: None)
    estimate = scheduler.snapshot(open_screen(EXPLORE, "").view.demand).seconds_left
    for rise, begun, status in ((1.5, False, "waiting"), (1.5, True, "running"), (50, True, "waiting")):
        monkeypatch.setattr("sparsedash.web.live.ASK_ABOVE_SECONDS", estimate / rise)
        assert ask(client, "", begun=begun)["status"] == status


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("N=1000&M=4&L=1&T=100&methods=gamp", "N × T reaches 100,000"),
        ("N=1000&L=5&T=100&view=draw", "N × T reaches 100,000"),
        ("N=10&trials=5000&sweep=b&methods=sbl,sbl-b&matrices=2&pin=N:12;trials:5000;methods:sbl", "solves, and"),
    ],
)
def test_work_that_would_fill_the_memory_is_refused(client, scheduler, monkeypatch, query, words):
    monkeypatch.setattr("sparsedash.web.limits.MOST_SOLVES", 100_000)
    reply = ask(client, query, run=True)
    assert reply["status"] == "error" and words in reply["message"] and not scheduler.crowd


def test_every_trial_can_be_downloaded_and_the_dialog_s_table_is_brief(client, monkeypatch):
    query = "N=20&trials=4&methods=omp,genie&amplitudes=unit&T=2"
    assert finished(client, query)["has_trials"]
    rows = list(csv.DictReader(io.StringIO(client.get(f"/export/mse.trials.csv?{query}").data.decode("utf-8-sig"))))
    expected = sparsedash.sweep(**dict(parse_qsl(query)), model="sparse").trials
    np.testing.assert_allclose([float(row["error"]) for row in rows], [row["error"] for row in expected])
    brief, whole = (client.get(f"/export/mse.{file}?{query}").json["rows"] for file in ("brief.json", "json"))
    assert len(rows) == 44 and len(brief) == len(whole) and "mse_db" in brief[0] and len(brief[0]) < len(whole[0]) - 8
    assert client.get(f"/export/mse.other.csv?{query}").status_code == 400
    monkeypatch.setattr("sparsedash.web.downloads.MOST_TRIAL_ROWS", 43)
    assert "43 rows of trials, not 44" in client.get(f"/export/mse.trials.csv?{query}").text


def test_what_a_remark_suggests_is_a_button_after_it(client):
    *remarks, offer = finished(client, "M=20&snr=40&methods=gamp&trials=20")["content"]["remarks"]
    assert {remark["type"] for remark in remarks} == {"P"} and offer["type"] == "Button"
    assert (offer["props"]["data-action"], offer["props"]["value"]) == ("set", "metric=median")
