import http.client
import resource
from contextlib import ExitStack, closing

import pytest

from benchmarks.harness import running_server
from tests.hosting.servers import SERVE, WAITRESS


def get(server, connections, path, **headers):
    """The connection stays open, as a browser's does."""
    connection = connections.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)))
    connection.request("GET", path, headers=headers)
    return connection.getresponse().read()


@pytest.mark.parametrize(
    ("command", "open_files"),
    [(WAITRESS, (1024, 1024)), (SERVE, (256, 1024)), (SERVE, (256, 256))],
    ids=["waitress", "macOS's limit", "a limit that cannot be raised"],
)
def test_a_hall_behind_a_proxy_is_served_by_one_worker(tmp_path, command, open_files):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, open_files)

    with (
        (tmp_path / "log").open("w") as log,
        running_server(tmp_path, command, env={"SPARSEDASH_PROXIES": "1"}, preexec_fn=limit, stderr=log) as server,
        ExitStack() as connections,
    ):
        assert [get(server, connections, "/healthz") for _ in range(300)] == [b"ok"] * 300
        forwarded = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "course.example"}
        assert b"https://course.example/" in get(server, connections, "/", **forwarded)
        if open_files[1] > 256:
            kept = [c for p in server.processes() for c in p.net_connections() if c.status == "ESTABLISHED"]
            assert len(kept) > 256
    assert "Too many open files" not in (tmp_path / "log").read_text()
