"""What runs inside a pool process."""

import time
import traceback
from dataclasses import replace

from threadpoolctl import threadpool_limits

from sparsedash.experiment.task import Samples, Task

Bundle = list[tuple[Task, range]]
"""The blocks that one process is handed at a time. An empty one only prepares its task."""
Outcomes = list[tuple[Samples | str, float]]
"""Each block's samples, or the traceback of its fault; and the seconds that it took."""


def run_bundle(bundle: Bundle) -> Outcomes:
    outcomes: Outcomes = []
    for task, block in bundle:
        # A user's function may wait for another program, and it holds this process all the while.
        clock = time.perf_counter if task.supplied_by_user else time.process_time
        started = clock()
        try:
            task.prepare()
            started = clock()
            outcome: Samples | str = task.run(block) if block else {}
        except Exception, SystemExit:
            outcome = traceback.format_exc()
        outcomes.append((outcome, clock() - started))
    return outcomes


def run_remotely(bundle: Bundle, keys: list[str]) -> Outcomes:
    """On a cluster, where neither the thread count nor the code is ours to set."""
    if [replace(task).key for task, _ in bundle] != keys:
        raise RuntimeError("this worker has another version of sparsedash, NumPy or SciPy")
    with threadpool_limits(1):
        return run_bundle(bundle)
