import gzip

import pytest

from tests.web.client import ask, finished, post


def test_a_costly_setting_waits_for_run(client):
    reply = ask(client, "N=400&trials=5000")
    assert reply["status"] == "waiting" and "takes about" in reply["message"]
    assert ask(client, "N=400&trials=5000", run=True)["status"] == "running"
    assert ask(client, "N=400&trials=5000", run=False)["status"] == "waiting"


@pytest.mark.parametrize("body", [None, [], "x", {"query": 5}, {"query": "", "tab": "t", "order": 1, "held": {"a": 1}}])
def test_a_malformed_body_gets_a_clear_error(client, body):
    reply = post(client, body).json
    assert reply["status"] == "error" and reply["message"].startswith("Bad request")


def test_large_and_compressed_bodies_are_refused(client):
    assert post(client, "x" * 100_000).status_code == 413
    packed = {"data": gzip.compress(b"{}"), "headers": {"Content-Encoding": "gzip"}}
    assert client.post("/live", **packed).status_code == 415


def test_health_follows_the_scheduler(client, scheduler):
    assert client.get("/healthz").text == "ok"
    scheduler.close()
    assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("figures/thesis-3.4", "sweep=M"),
        ("figures/thesis-3.4", "model=compressible"),
        ("figures/thesis-3.4", "nu=3"),
        ("data/compare", "model=compressible&trials=2"),
        ("", "model=compressible&view=phase&trials=2"),
        ("", "methods=hcrb-gamma,genie"),
    ],
)
def test_a_setting_that_does_not_apply_is_dropped_with_a_note(client, path, query):
    reply = finished(client, query, path=path)
    assert reply["status"] == "done" and "does not apply here" in reply["notes"][0]


def test_a_fixed_noise_variance_is_never_called_an_snr(client):
    content = finished(client, "noise_var=0.001&methods=bcrb-x")["content"]
    assert content["finding"].startswith("At ξ = 0.001,") and "no effect" in str(content["remarks"])


def test_an_export_of_nothing_is_refused(client):
    response = client.get("/export/mse.csv?N=30&seed=99")
    assert response.status_code == 400 and "not been computed" in response.text


def test_a_frame_is_skipped_just_before_the_end_unless_the_last_one_is_old(client, scheduler, monkeypatch):
    query = "methods=gamp,genie&seed=321&trials="
    finished(client, query + "50")
    monkeypatch.setattr(scheduler, "request", lambda *arguments, **keywords: None)
    fresh, old = (ask(client, query + "100", seen=0.01, age=age) for age in (0.2, 1.5))
    assert fresh["status"] == old["status"] == "running"
    assert "charts" not in fresh and "50 of 100 trials" in old["content"]["evidence"]
    far_from_the_end = ask(client, query + "2000", seen=0.01, age=0.2)
    assert far_from_the_end["status"] == "running" and "charts" in far_from_the_end


@pytest.mark.parametrize(
    ("query", "run", "status"),
    [
        ("N=1000&methods=sbl&trials=100", None, "waiting"),
        ("N=400", False, "waiting"),
        ("N=1000&trials=5000", True, "error"),
    ],
)
def test_no_old_curve_is_kept_for_work_that_is_not_running(client, query, run, status):
    reply = ask(client, query, run=run, seen=0)
    assert (reply["status"], reply["pending"]) == (status, []) and "mse-chart" in reply["charts"]


@pytest.mark.parametrize(
    ("pin", "status", "words"),
    [("N:400;trials:5000;methods:sbl", "waiting", "The pin takes about"), ("N:1000;trials:5000", "error", "limit is")],
)
def test_the_current_curves_finish_while_a_costly_pin_does_not_start(client, pin, status, words):
    reply = finished(client, f"N=20&trials=4&methods=gamp&pin={pin}")
    assert reply["status"] == status and words in reply["message"]
    assert reply["content"]["evidence"].startswith("4 trials")
    (curve,) = (trace for trace in reply["charts"]["mse-chart"]["data"] if trace.get("meta") == "gamp")
    assert len(curve["y"]) == 11 and None not in curve["y"]


def test_after_run_a_costly_pin_still_goes_after_the_current_curves(client, scheduler, monkeypatch):
    query, asked = "N=20&trials=4&methods=gamp", []
    pinned = query + "&pin=N:400;trials:5000;methods:sbl"
    with monkeypatch.context() as patch:
        patch.setattr(scheduler, "request", lambda _, demand, *more, **keywords: asked.append(demand))
        ask(client, pinned, run=True)
    assert {task.scenario.N for task in asked[0] if task.is_trials} == {20}
    finished(client, query)
    assert ask(client, pinned, run=True)["status"] == "running"
