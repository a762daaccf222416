import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
import redis
from distributed import Client, LocalCluster

import sparsedash
from benchmarks.harness import free_port, running_server
from sparsedash.compute.machine import processes_that_fit
from sparsedash.compute.store import open_store
from tests.helpers import trials_of, untimed
from tests.hosting.expected import SHORT, expected


@contextmanager
def redis_server(port):
    command = ["redis-server", "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(redis.ConnectionError):
                    (client := redis.Redis("127.0.0.1", port)).ping()
                    break
            yield client
        finally:
            process.kill()


def test_replicas_share_redis_and_outlast_it(page, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("SPARSEDASH_REDIS_URL", f"redis://127.0.0.1:{port}")
    with (tmp_path / "log").open("w") as log, running_server(tmp_path, stderr=log) as server:
        with redis_server(port) as client:
            for seed in range(2, 200):  # Redis was away when the server started; it is noticed again by itself.
                page.curves(server, f"{SHORT}&seed={seed}")
                time.sleep(0.2)
                key = trials_of("gamp", snr=20, seed=seed).key
                if open_store().load(key):
                    break
            assert all(client.get(name).startswith(b'"') for name in client.scan_iter())
            with running_server(tmp_path) as replica:
                query = f"{SHORT}&seed={seed}"
                assert page.curves(replica, query) == expected(query)
                assert client.info()["keyspace_hits"] >= 33
        assert page.curves(server, f"{SHORT}&M=40") == expected(f"{SHORT}&M=40")
    assert "The cache failed" in (tmp_path / "log").read_text() and not list(tmp_path.glob("sparsedash-cells/*"))


def test_a_dask_cluster_gives_the_numbers_of_a_local_run(page, tmp_path, monkeypatch):
    settings = {"snr": [0, 30], "trials": 12, "cache": False}
    local, curves = untimed(sparsedash.sweep(**settings).rows), expected(SHORT)
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as cluster, Client(cluster) as client:

        def tasks_run():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        monkeypatch.setenv("SPARSEDASH_SCHEDULER", cluster.scheduler_address)
        assert untimed(sparsedash.sweep(**settings).rows) == local
        counts = [0, tasks_run()]
        command = ["sweep", "--snr", "0,30", "--trials", "12", "--no-cache", "--format", "json"]
        printed = json.loads(subprocess.check_output([sys.executable, "-m", "sparsedash", *command]))
        assert untimed(printed["rows"]) == local
        counts.append(tasks_run())
        with running_server(tmp_path) as server:
            assert page.curves(server, SHORT) == curves
        assert counts[0] < counts[1] < counts[2] < tasks_run()


@pytest.mark.parametrize(("name", "text", "processes"), [("memory.max", str(2**30), 3), ("memory.max", "300000000", 1)])
def test_the_pool_fits_the_containers_memory(tmp_path, name, text, processes):
    (tmp_path / name).write_text(text + "\n")
    assert processes_that_fit(tmp_path) == processes
