"""Ways to start a real server, to give it a file, and to see what it left running."""

import http.client
import io
import signal
import sys

import numpy as np
import psutil
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

SERVE = [sys.executable, "-m", "sparsedash", "serve"]
_ON_WAITRESS = (
    "import os, sparsedash.dashboard as d, sparsedash.web.server as s;"
    " s.run_waitress('127.0.0.1', int(os.environ['PORT']), d.build)"
)
WAITRESS = [sys.executable, "-c", _ON_WAITRESS]


def heed_ctrl_c():
    """A background job starts with SIGINT ignored, and its children inherit that. Returns the earlier handler."""
    return signal.signal(signal.SIGINT, signal.default_int_handler)


def survivors(processes):
    """An orphan that has ended stays a zombie where nothing reaps it, as in many containers."""

    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(50):
        if not (processes := list(filter(running, processes))):
            break
        psutil.wait_procs(processes, timeout=0.1)
    return processes


def upload(server):
    np.save(matrix := io.BytesIO(), np.eye(4, 8) + 1)
    boundary, body = encode_multipart({"files": FileStorage(io.BytesIO(matrix.getvalue()), "A.npy")})
    headers = {"X-Sparsedash": "1", "Content-Type": f"multipart/form-data; boundary={boundary}"}
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request("POST", "/upload", body, headers)
    assert connection.getresponse().status == 200
    connection.close()
