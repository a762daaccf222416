"""Signals, as a terminal or a container sends them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import numpy as np
import psutil
import pytest

import sparsedash
from benchmarks.harness import fetch, running_server
from tests.hosting.expected import SHORT, expected
from tests.hosting.servers import SERVE, WAITRESS, heed_ctrl_c, survivors, upload


def stall_a_request(server):
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(b"POST /live HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n")
    fetch(server.url + "/healthz")  # By now the server has taken the first connection too.
    return connection


@pytest.mark.parametrize(
    ("command", "send", "number", "stalled"),
    [
        (SERVE, os.killpg, signal.SIGHUP, False),
        (SERVE, os.kill, signal.SIGTERM, True),
        (WAITRESS, os.kill, signal.SIGTERM, True),
    ],
    ids=["the terminal closes", "SIGTERM in a request", "waitress"],
)
def test_a_stopped_server_leaves_no_process_and_no_upload(tmp_path, command, send, number, stalled):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with running_server(tmp_path, command, preexec_fn=as_in_a_terminal) as server, ExitStack() as connections:
        upload(server)
        assert list(tmp_path.glob("sparsedash-uploads/**/*.npy"))
        if stalled:
            connections.enter_context(stall_a_request(server))
        processes = server.processes()
        send(server.process.pid, number)
        assert server.process.wait(20) == 0 and survivors(processes[1:]) == []
    assert not list(tmp_path.glob("sparsedash-uploads/**/*.npy"))


def test_under_nohup_a_closing_terminal_disturbs_nothing(page, tmp_path):
    with running_server(tmp_path, ["nohup", *SERVE], start_new_session=True) as server:
        page.curves(server, "methods=genie&trials=2")
        processes = server.processes()
        os.killpg(server.process.pid, signal.SIGHUP)
        assert page.curves(server, SHORT) == expected(SHORT)
        assert server.processes() == processes


@pytest.mark.parametrize("workers", [1, 2])
def test_the_first_ctrl_c_stops_a_sweep_whose_function_hangs(tmp_path, workers):
    source = "import pathlib, time\ndef hang(A, y, v):\n    pathlib.Path('entered').touch()\n    time.sleep(600)\n"
    (tmp_path / "mine.py").write_text(source)
    command = [sys.executable, "-m", "sparsedash", "sweep", "--own", "mine.py:hang", "--workers", str(workers)]
    with subprocess.Popen(
        [*command, "--methods", "genie"], cwd=tmp_path, start_new_session=True, preexec_fn=heed_ctrl_c
    ) as process:
        try:
            while not (tmp_path / "entered").exists():
                assert process.poll() is None
                time.sleep(0.05)
            children = psutil.Process(process.pid).children()
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(20) == 130 and survivors(children) == []
        finally:
            process.kill()


def test_a_function_that_catches_everything_cannot_swallow_ctrl_c(request):
    request.addfinalizer(partial(signal.signal, signal.SIGINT, heed_ctrl_c()))
    calls = []

    def guarded(A, y, noise_var):
        calls.append(1)
        try:
            if len(calls) == 1:
                signal.raise_signal(signal.SIGINT)
        except BaseException:
            calls.append("caught")
        return np.zeros(A.shape[1])

    with pytest.raises(KeyboardInterrupt):
        sparsedash.sweep(snr=20, methods=[guarded], trials=1000)
    assert "caught" in calls and len(calls) < 1000
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_pool_process_ends_with_its_parent_where_getppid_never_changes():
    code = (
        "import os, sys, time; from sparsedash.compute.worker_start import prepare;"
        "os.getppid = lambda: int(sys.argv[1]); prepare(os.getppid()); print(flush=True); time.sleep(600)"
    )
    with (
        subprocess.Popen(["sleep", "600"]) as parent,
        subprocess.Popen([sys.executable, "-c", code, str(parent.pid)], stdout=subprocess.PIPE) as child,
    ):
        try:
            assert child.stdout.readline() and child.poll() is None
            parent.kill()
            assert child.wait(20) == 1
        finally:
            parent.kill()
            child.kill()
