"""Computes what the cache lacks of a demand, while the caller waits."""

import math
import sys

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from sparsedash.compute.cluster import cluster_pool
from sparsedash.compute.machine import usable_cores
from sparsedash.compute.memory_cache import MemoryCache
from sparsedash.compute.pool import Pool, PoolWithCaller
from sparsedash.compute.scheduler import BUNDLE_SECONDS, Scheduler
from sparsedash.experiment.task import Demand, Samples

_WORTH_A_POOL = 1.0
"""Starting another process takes most of a second."""
LONG_BUNDLE_SECONDS = 0.15
"""No other visitor is waiting, so bundles can be long enough to hide the cost of handing them out."""


def run_missing(demand: Demand, cache: MemoryCache, workers: int | None, progress: bool) -> dict[str, Samples]:
    """Without `workers`, other processes join as soon as the work that is left is worth their start."""
    # A user's function takes an unknown time, and may keep state that must not be copied while it is changing.
    foreign = any(task.supplied_by_user for task in demand)
    caller = PoolWithCaller()
    scheduler = Scheduler(cache, caller, BUNDLE_SECONDS if foreign else LONG_BUNDLE_SECONDS, shared=False)
    snapshot = scheduler.snapshot(demand)
    if workers is None and (cluster := cluster_pool()):
        scheduler.pool, workers = cluster, 1
    # Where a user's function runs is settled before its first call, and so never depends on a clock.
    if workers is None and foreign:
        workers = usable_cores() if snapshot.seconds_left > _WORTH_A_POOL else 1
    if workers is not None and workers > 1:
        if foreign:
            scheduler.pool = Pool.of_processes(workers)
        else:
            caller.grow(workers)

    shown = progress and sys.stderr.isatty()
    bar = tqdm(total=1.0, disable=not shown, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
    # One BLAS thread here as in the pool, since threading changes the order of sums and so the last bits.
    with bar, threadpool_limits(1):
        try:
            scheduler.request("batch", demand, seconds=math.inf)
            while not (snapshot.complete or snapshot.errors):
                if workers is None and snapshot.seconds_left > _WORTH_A_POOL:
                    caller.grow_when_ready(workers := usable_cores(), demand)
                caller.work()
                snapshot = scheduler.snapshot(demand, until=lambda _: caller.has_work(), timeout=0.25)
                bar.update(snapshot.fraction - bar.n)
        finally:
            scheduler.close()
    if snapshot.errors:
        raise RuntimeError("; ".join(snapshot.errors))
    return snapshot.samples
