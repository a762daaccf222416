import http.client
import io
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.harness import running_server
from tests.helpers import planted

IMPATIENT = """
from sparsedash.cli import main
from sparsedash.web import hosting
hosting.STALLED_SECONDS = 3
main(["serve"])
"""


def begin_upload(server, share=1.0):
    A, _, y = planted()
    np.savez(file := io.BytesIO(), A=A, y=y)
    boundary, body = encode_multipart({"files": FileStorage(io.BytesIO(file.getvalue()), "problem.npz")})
    headers = {"Content-Type": f'multipart/form-data; boundary="{boundary}"', "Content-Length": len(body)}
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=90)
    connection.request("POST", "/upload", body[: int(share * len(body))], headers | {"X-Sparsedash": "1"})
    return closing(connection)


def upload(server):
    with begin_upload(server) as connection:
        return connection.getresponse().status


def export(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=90)) as connection:
        connection.request("GET", "/export/data/compare/problems.mat?N=100&trials=20")
        return connection.getresponse().status


def test_a_class_is_queued_past_stalled_uploads_and_none_outlasts_the_server(tmp_path):
    with running_server(tmp_path, [sys.executable, "-c", IMPATIENT]) as server, ExitStack() as connections:
        stalled = [connections.enter_context(begin_upload(server, 0.5)) for _ in range(4)]
        assert upload(server) == 200
        assert [connection.getresponse().status for connection in stalled] == [408] * 4
        with ThreadPoolExecutor(30) as students:
            for action in (upload, export):
                assert list(students.map(action, [server] * 30)) == [200] * 30

        server.processes()[1].kill()
        server.wait_until_up()
        connections.enter_context(begin_upload(server, 0.5))
        assert upload(server) == 200
        assert len(list((tmp_path / "sparsedash-uploads").iterdir())) == 32
        server.process.terminate()
        server.process.wait(20)
        assert list((tmp_path / "sparsedash-uploads").iterdir()) == []
