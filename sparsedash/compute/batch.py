"""Runs a demand to its end, for the command line and for Python."""

from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.memory_cache import MemoryCache
from sparsedash.compute.store import Store, open_store
from sparsedash.experiment.task import Demand, Samples
from sparsedash.params import Number

WORKERS = Number("workers", "Workers", None, "Processes to use. The numbers do not depend on it.", (1, 256), whole=True)


def run_demand(
    demand: Demand, workers: int | None = None, cache: bool = True, progress: bool = False
) -> dict[str, Samples]:
    """The samples by task key. The scheduler and the pool are loaded only if the cache lacks some."""
    workers = None if workers is None else WORKERS.parse(workers)
    known = MemoryCache(open_store() if cache else Store())
    if (snapshot := Snapshot.of(known.fetch(demand), UsualPaces())).complete:
        return snapshot.samples
    from sparsedash.compute.running import run_missing

    return run_missing(demand, known, workers, progress)
