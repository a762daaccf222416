"""What runs inside a pool process."""

import time
import traceback
from dataclasses import replace

from threadpoolctl import threadpool_limits

from sparsedash.experiment.cell import Cell, Samples

Task = list[tuple[Cell, range]]


def run_task(task: Task) -> tuple[list[Samples | str], float]:
    """Each block's samples, or the traceback of its fault; and the CPU time of them all."""
    started = time.process_time()
    outcomes: list[Samples | str] = []
    for cell, trials in task:
        try:
            outcomes.append(cell.run(trials))
        except (Exception, SystemExit):
            outcomes.append(traceback.format_exc())
    return outcomes, time.process_time() - started


def run_remotely(task: Task, keys: list[str]) -> tuple[list[Samples | str], float]:
    """On a cluster, where neither the thread count nor the code is ours to set."""
    if [replace(cell).key for cell, _ in task] != keys:
        raise RuntimeError("this worker has another version of sparsedash, NumPy or SciPy")
    with threadpool_limits(1):
        return run_task(task)
