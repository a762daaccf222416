"""Computes and draws chunks on a pool, a few at a time, so that memory does not grow with the grid."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from threadpoolctl import threadpool_limits

from sparsedash.compute.cluster import BUNDLES_PER_THREAD, ClusterPool, cluster_pool
from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.machine import usable_cores
from sparsedash.compute.pool import Pool, PoolWithCaller
from sparsedash.compute.running import LONG_BUNDLE_SECONDS
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.store import open_store
from sparsedash.experiment.task import Demand
from sparsedash.web.publishing.finished import Finished
from sparsedash.web.publishing.frames import Frames
from sparsedash.web.publishing.grid import Chunk

_MOST_AT_ONCE = 64
_POLL_SECONDS = 0.1


class Workers:
    """Runs several demands at once. Each has a numbered place, and a new demand there replaces the old one."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler, self._orders = scheduler, count()

    @property
    def cores(self) -> int:
        pool = self.scheduler.pool
        return (
            max(pool.slots // BUNDLES_PER_THREAD, 1)
            if isinstance(pool, ClusterPool)
            else min(pool.slots, usable_cores())
        )

    def request(self, place: int, demand: Demand) -> None:
        self.scheduler.request(str(place), demand, next(self._orders), math.inf)

    def wait(self, demand: Demand) -> Snapshot:
        """Waits briefly, or until `demand` is met."""
        if not isinstance(pool := self.scheduler.pool, PoolWithCaller):
            return self.scheduler.snapshot(demand, lambda _: False, _POLL_SECONDS)
        pool.work()
        return self.scheduler.snapshot(demand, lambda _: pool.has_work(), _POLL_SECONDS)


@contextmanager
def start_workers(workers: int | None) -> Iterator[Workers]:
    """One worker is this process. Without a number, the Dask cluster if there is one, and else every core."""
    pool = cluster_pool() if workers is None else None
    workers = workers or usable_cores()
    pool = pool or (Pool.of_processes(workers) if workers > 1 else PoolWithCaller())
    scheduler = Scheduler(open_store(), pool, LONG_BUNDLE_SECONDS, shared=False)
    # A fault is raised as one line. Its traceback goes only to a log that the caller has set up.
    log, silence = logging.getLogger("sparsedash.compute.lane"), logging.NullHandler()
    log.addHandler(silence)
    try:
        with threadpool_limits(1):
            yield Workers(scheduler)
    finally:
        scheduler.close()
        log.removeHandler(silence)


@dataclass
class _Job:
    chunk: Chunk
    demand: Demand
    frames: Frames | None = None
    """The task that draws the chunk, once its numbers are computed."""
    reported: float = 0


def build(
    chunks: Iterable[Chunk], workers: Workers, finished: Finished, advance: Callable[[Chunk, float], None]
) -> None:
    """Computes and draws the chunks. `advance` is called with each further share of a chunk that is done."""
    scheduler, waiting = workers.scheduler, iter(chunks)
    jobs: dict[int, _Job] = {}

    def step(place: int, job: _Job) -> None:
        snapshot = scheduler.snapshot(job.demand)
        if snapshot.errors:
            raise job.chunk.failure(next(entry for entry in snapshot.wants if entry.error))
        if not job.frames:
            advance(job.chunk, snapshot.fraction - job.reported)
            job.reported = snapshot.fraction
        if snapshot.complete and job.frames:
            finished[job.chunk] = job.frames.packed(snapshot.samples)
            workers.request(place, {})
            scheduler.cache.forget(job.frames.key)
            del jobs[place]
        elif snapshot.complete:
            job.frames = Frames(job.chunk, snapshot.samples)
            job.demand = {job.frames: 1}
            workers.request(place, job.demand)

    while True:
        for place in range(min(2 * scheduler.pool.slots + 2, _MOST_AT_ONCE)):
            if place not in jobs and (chunk := next(waiting, None)):
                jobs[place] = _Job(chunk, chunk.demand())
                workers.request(place, jobs[place].demand)
        if not jobs:
            return
        workers.wait(next(iter(jobs.values())).demand)
        for place, job in list(jobs.items()):
            step(place, job)
