import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import pytest
from flask_compress import flask_compress

from sparsedash.compute import turns
from sparsedash.web import queueing
from sparsedash.web.static import PLOTLY_PATH
from tests.web.client import ask


def test_too_much_work_is_refused_with_the_limit_and_the_command(client, scheduler):
    reply = ask(client, "N=1000&trials=5000", run=True)
    assert reply["status"] == "error" and "limit is 60 min" in reply["message"]
    assert "sparsedash figure explore -N 1000 -M 500 -L 50 --trials 5000" in reply["notes"][0]
    assert not scheduler._running


def test_one_address_cannot_hold_any_number_of_places(client, monkeypatch):
    monkeypatch.setattr(turns, "MOST_LEASES_PER_ADDRESS", 2)
    statuses = [ask(client, "trials=5000&methods=gamp", tab=str(tab), run=True)["status"] for tab in range(3)]
    assert statuses == ["running", "running", "error"]
    client.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    assert ask(client, "trials=5000&methods=gamp&seed=2", tab="other", run=True)["status"] == "running"


def test_a_visitor_behind_others_is_told_so(client):
    replies = [ask(client, f"N=600&seed={tab}&methods=sbl", tab=str(tab), run=True) for tab in range(5)]
    assert replies[-1]["message"].startswith("Queued") and replies[-1]["pause"] > replies[0]["pause"]


def test_pages_have_previews_and_security_headers_and_others_are_not_found(client):
    page = client.get("/figures/thesis-4.3")
    assert 'og:title" content="Figure 4.3' in page.text and "python_version" not in page.text
    assert client.get(page.text.split('og:image" content="')[1].split('"')[0]).data.startswith(b"\x89PNG")
    assert "frame-ancestors 'self'" in page.headers["Content-Security-Policy"]
    assert "frame-ancestors" not in client.get("/?embed=yes").headers["Content-Security-Policy"]
    assert client.get("/admin").status_code == 404


@pytest.mark.parametrize("body", [{}, [], {"output": "nothing.data"}, {"output": "reply.data", "inputs": 3}])
def test_a_body_that_is_no_callback_is_a_bad_request(client, body):
    response = client.post("/_dash-update-component", json=body)
    assert response.status_code == 400 and "Traceback" not in response.text


def test_static_files_are_compressed_once_and_kept(client, monkeypatch):
    first = client.get(PLOTLY_PATH, headers={"Accept-Encoding": "gzip"})
    monkeypatch.setattr(flask_compress, "_compress_data", None)
    assert client.get(PLOTLY_PATH, headers={"Accept-Encoding": "gzip"}).data == first.data
    assert first.content_encoding == "gzip" and first.cache_control.max_age > 10**7


def test_a_full_line_says_when_to_come_back_and_leaves_room_for_the_rest(client, monkeypatch):
    entered, leave = threading.Semaphore(0), threading.Event()

    def held_up(line):
        entered.release()
        leave.wait()
        return nullcontext()

    monkeypatch.setattr(queueing.Line, "turn", held_up)
    with ThreadPoolExecutor(queueing.MOST_IN_LINE) as threads:
        export = partial(client.application.test_client().get, "/export/data/sample.npz")
        waiting = [threads.submit(export) for _ in range(queueing.MOST_IN_LINE)]
        try:
            assert all(entered.acquire(timeout=60) for _ in waiting)
            refused, room = export(), client.get("/upload", headers={"X-Sparsedash": "1"})
        finally:
            leave.set()
    assert (refused.status_code, refused.headers["Retry-After"], refused.mimetype) == (503, "2", "text/plain")
    assert {room.status_code, *(each.result().status_code for each in waiting)} == {200}
