"""The computing side of a running server."""

import math
from dataclasses import dataclass

from sparsedash.catalogue.explore import EXPLORE
from sparsedash.compute.scheduler import Scheduler


@dataclass
class Service:
    scheduler: Scheduler
    started: bool = False

    def start(self) -> None:
        """Compute the default view. Not done on import, since gunicorn may fork after that."""
        if not self.started:
            self.started = True
            self.scheduler.request("start-up", EXPLORE.open(EXPLORE.complete({})).demand, seconds=math.inf)

    def stop(self) -> None:
        self.scheduler.close()
