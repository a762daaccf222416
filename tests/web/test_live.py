import gzip

import pytest

from sparsedash.web.app import create_app
from tests.web.client import ask, post


@pytest.fixture
def client(scheduler):
    return create_app(scheduler).server.test_client()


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
