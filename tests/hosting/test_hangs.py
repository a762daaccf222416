import time

from distributed import LocalCluster

from benchmarks.harness import fetch, running_server
from sparsedash.compute.cluster import ClusterPool
from sparsedash.compute.machine import usable_cores
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.store import Store
from sparsedash.experiment.plan import plan
from tests.hosting.expected import SHORT, expected
from tests.hosting.servers import SERVE

SOURCE = """
import os, pathlib, re, time
import numpy as np

def stuck(A, y, noise_var):
    pathlib.Path(f"entered-{os.getpid()}").touch()
    re.match("(a+)+$", "a" * 99 + "b")  # Never ends, and keeps the GIL.

def slow(A, y, noise_var, pauses=[0.3] * 4):
    time.sleep(pauses.pop() if pauses else 0)
    return np.zeros(A.shape[1])
"""


def serving_own(folder, seconds, **options):
    (folder / "mine.py").write_text(SOURCE)
    command = [*SERVE, "--own", "mine.py:stuck", "--own", "mine.py:slow"]
    return running_server(folder, command, env={"SPARSEDASH_SOLVER_SECONDS": str(seconds)}, cwd=folder, **options)


def test_a_solver_that_hangs_holds_up_no_other_curve(page, tmp_path):
    with serving_own(tmp_path, 600) as server:
        while len(list(tmp_path.glob("entered-*"))) < usable_cores():
            assert page.ask(server, "methods=stuck", tab="another")["status"] == "running"
        assert page.curves(server, f"{SHORT}&seed=9") == expected(f"{SHORT}&seed=9")
        assert fetch(server.url + "/healthz") == b"ok"


def test_the_limit_is_on_each_call_and_names_the_solver_and_its_line(page, tmp_path):
    with (tmp_path / "log").open("w") as log, serving_own(tmp_path, 1, stderr=log) as server:
        while (reply := page.ask(server, "methods=stuck"))["status"] == "running":
            pass
        assert reply["message"] == "stuck gave no answer for 1 s, and was stopped."
        page.order += 1
        assert "slow" in page.curves(server, "methods=slow&trials=2")
    assert 'mine.py", line 7 in stuck' in (tmp_path / "log").read_text()


def test_work_goes_on_as_dask_workers_come_and_go(caplog):
    def demand(seed):
        return plan({"methods": "gamp", "snr": 20, "trials": 4, "seed": seed})[0].demand

    def finish(seed):
        scheduler.request("a", demand(seed), order=seed, seconds=60)
        snapshot = scheduler.snapshot(demand(seed), lambda _: False, timeout=60)
        assert snapshot.complete and scheduler.healthy()

    def wait_for(condition):
        while not condition():
            time.sleep(0.05)

    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=0, threads_per_worker=9, processes=False, **addresses) as cluster:
        scheduler = Scheduler(Store(), ClusterPool(cluster.scheduler_address))
        try:
            finish(1)
            assert "No Dask worker" in caplog.text
            wait_for(lambda: cluster.scheduler.adaptive_target() > 0)
            cluster.scale(1)
            wait_for(lambda: scheduler.pool.slots == 18)
            finish(2)
            assert cluster.workers[0].state.executed_count > 1
            cluster.scale(0)
            wait_for(lambda: not cluster.scheduler.workers)
            finish(3)
            cluster.scale(1)
            wait_for(lambda: scheduler.pool.slots == 18)
            cluster.close()
            finish(4)
        finally:
            scheduler.close()
