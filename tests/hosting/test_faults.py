import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

import sparsedash
from benchmarks.harness import fetch, running_server
from sparsedash.compute.store import open_store
from sparsedash.experiment.trials import Trials
from tests.helpers import trials_of
from tests.hosting.expected import LONG, SHORT, expected, untimed
from tests.hosting.servers import heed_ctrl_c, survivors


def entries(cache):
    return list(cache.glob("sparsedash-cells/*"))


def test_a_killed_compute_process_and_a_killed_web_worker_change_no_number(page, tmp_path):
    with (tmp_path / "log").open("w") as log, running_server(tmp_path, stderr=log) as server:
        page.begin(server, LONG)
        next(process for process in server.processes() if "LokyProcess" in " ".join(process.cmdline())).kill()
        while "was lost" not in (tmp_path / "log").read_text():
            page.ask(server, LONG)
        _, worker, *children = server.processes()
        worker.kill()
        assert page.curves(server, LONG) == expected(LONG)
        assert survivors(children) == [] and fetch(server.url + "/healthz") == b"ok"


def test_sigterm_in_mid_sweep_stops_cleanly_and_a_corrupt_entry_is_recomputed(page, tmp_path):
    with running_server(tmp_path, stderr=subprocess.PIPE) as server:
        page.curves(server, SHORT)
        page.begin(server, LONG)
        processes = server.processes()
        server.process.terminate()
        assert server.process.wait(10) == 0 and survivors(processes[1:]) == []
        assert server.process.stderr.read() == b""
    for rank, path in enumerate(entries(tmp_path)):
        path.write_bytes(path.read_bytes().replace(b"1", b"7") if rank % 2 else path.read_bytes()[:30])
    with (tmp_path / "log").open("w") as log, running_server(tmp_path, stderr=log) as server:
        assert page.curves(server, SHORT) == expected(SHORT)
    assert "corrupt cache entry" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("fault", ["full", "unwritable"])
def test_a_cache_that_cannot_be_written_costs_only_a_line_in_the_log(page, tmp_path, fault):
    # Permissions do not stop root, so a file size limit and a file in the folder's place stand in for them.
    limit = (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))) if fault == "full" else None
    options = {"stderr": subprocess.PIPE, "preexec_fn": limit, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    with running_server(tmp_path, **options) as server:
        if fault == "unwritable":
            shutil.move(tmp_path / "sparsedash-cells", tmp_path / "moved")
            (tmp_path / "sparsedash-cells").touch()
        assert page.curves(server, SHORT) == expected(SHORT)
    log = server.process.stderr.read().decode()
    assert "The cache failed" in log and log.count("\n") < 100


def test_an_interrupted_sweep_resumes_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path))
    command = ["sweep", "--methods", "gamp", "--snr", "10", "--trials", "100000", "--workers", "1"]
    with subprocess.Popen([sys.executable, "-m", "sparsedash", *command], preexec_fn=heed_ctrl_c) as process:
        while not entries(tmp_path):
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130

    saved = len(open_store().load(trials_of("gamp", snr=10).key)["error"])
    settings = {"methods": "gamp", "snr": 10, "trials": saved + 50, "workers": 1}
    whole, blocks, run = sparsedash.sweep(**settings, cache=False).rows, [], Trials.run
    monkeypatch.setattr(Trials, "run", lambda task, trials: blocks.append(trials) or run(task, trials))
    assert untimed(sparsedash.sweep(**settings).rows) == untimed(whole)
    assert saved > 50 and blocks == [range(saved, saved + 50)]
