"""The computing side of a running server."""

import math
import threading
from dataclasses import dataclass, field

from sparsedash.compute.cluster import server_pool
from sparsedash.compute.pool import Pool
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.store import open_store
from sparsedash.experiment.task import Demand, Samples
from sparsedash.study.explore import Explore
from sparsedash.web.own.uploads import Uploads

_STARTING_SECONDS = 10
"""What needs a kernel waits this long, or for a visitor. Loading Numba in every process would slow the first chart."""


def default_scheduler(pool: Pool | None = None) -> Scheduler:
    return Scheduler(open_store(), pool or server_pool())


@dataclass
class Service:
    scheduler: Scheduler
    uploads: Uploads
    started: bool = False
    _stopping: threading.Event = field(default_factory=threading.Event)

    def start(self) -> None:
        """Compute the default view. Not done on import, since gunicorn may fork after that."""
        if not self.started:
            self.started = True
            explore = Explore()
            demand = explore.open(explore.complete({})).demand
            curves = {task: units for task, units in demand.items() if not (task.follows_curves or task.kernels)}
            self.scheduler.request("start-up", curves, seconds=math.inf)
            threading.Thread(target=self._complete, args=(demand,), name="start-up", daemon=True).start()
            threading.Thread(target=self._expire_uploads, name="expiry", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        # Uploads go first, since a process that is slow to stop gets killed.
        self.uploads.close()
        self.scheduler.close()

    def finish(self, visitor: str, demand: Demand, patience: float) -> dict[str, Samples]:
        self.scheduler.request(visitor, demand, seconds=patience)
        return self.scheduler.snapshot(demand, lambda _: False, patience).samples

    def discard(self, token: str | None) -> None:
        """Delete an upload, and all that was computed from it."""
        if token and self.uploads.delete(token):
            self.scheduler.cache.forget(token)

    def _complete(self, demand: Demand) -> None:
        if not self._stopping.wait(_STARTING_SECONDS):
            self.scheduler.request("start-up", demand, seconds=math.inf)

    def _expire_uploads(self) -> None:
        while True:
            for token in self.uploads.expired():
                self.discard(token)
            if self._stopping.wait(60):
                return
