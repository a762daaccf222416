import os
import platform
import subprocess
import sys
from concurrent.futures import Future

import pytest

from sparsedash.compute.pool import _KEEP_FREED_MEMORY, Pool, PoolWithCaller, _PoolWithSpare
from sparsedash.compute.worker import run_bundle
from tests.helpers import ROOT, trials_of
from tests.hosting.servers import heed_ctrl_c


class Recording(Pool):
    def __init__(self, slots):
        super().__init__(slots)
        self.given = []

    def submit(self, bundle):
        self.given.append(bundle)
        return Future()

    def close(self):
        pass


def test_the_spare_process_gets_work_only_while_the_others_are_busy():
    pool = _PoolWithSpare(usual := Recording(2), spare := Recording(1))
    first, _, third = map(pool.submit, "abc")
    third.set_result([])
    pool.submit("d")
    first.set_result([])
    pool.submit("e")
    assert (usual.given, spare.given) == (["a", "b", "e"], ["c", "d"])


def test_ctrl_c_does_not_break_into_a_process_that_is_still_starting():
    code = """
import multiprocessing, os, signal
from sparsedash.compute.pool import Pool
(pool := Pool.of_processes(1)).start()
(process,) = multiprocessing.active_children()
os.kill(process.pid, signal.SIGINT)
assert pool.submit([]).result() == [] and process.is_alive()
assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
pool.close()
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, preexec_fn=heed_ctrl_c)
    assert (run.returncode, run.stderr) == (0, "")


def test_under_gunicorn_the_pool_starts_before_the_app_loads_but_only_in_the_worker():
    code = """
import os, sys, loky
from sparsedash.web.under_gunicorn import settings
if sys.argv[1] == "worker":
    settings()["post_fork"](None, None)
loky.ProcessPoolExecutor = lambda *_, **__: os._exit(1 if "dash" in sys.modules else 7)
import app
"""
    ends = [subprocess.run([sys.executable, "-c", code, where], cwd=ROOT).returncode for where in ("worker", "master")]
    assert ends == [7, 0]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is told to keep freed memory")
def test_a_pool_process_hands_back_the_memory_that_it_has_freed():
    code = """
import os, time, numpy, psutil
from sparsedash.compute.worker_start import prepare
prepare(os.getppid())
arrays = [numpy.ones(10**6) for _ in range(10)]
full = psutil.Process().memory_info().rss
del arrays[:-1]
while psutil.Process().memory_info().rss > full - 5e7:
    time.sleep(0.05)
"""
    subprocess.run([sys.executable, "-c", code], env=os.environ | _KEEP_FREED_MEMORY, check=True, timeout=60)


def test_a_process_that_is_still_starting_gets_none_of_the_callers_work(monkeypatch):
    started, others = Future(), Recording(1)
    monkeypatch.setattr(others, "submit", lambda bundle: others.given.append(bundle) or started)
    monkeypatch.setattr(Pool, "of_processes", lambda slots: others)
    (pool := PoolWithCaller()).grow_when_ready(2, [trials_of("omp", snr=snr) for snr in (0, 10)])
    assert pool.slots == 1
    started.set_result(run_bundle(*others.given))
    assert pool.slots == 2 and [samples for samples, _ in started.result()] == [{}]
