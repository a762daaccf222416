"""What one page may ask of the server. Each setting has a range of its own, and these limit their products."""

from sparsedash.charts.text import duration
from sparsedash.compute.ledger import Snapshot
from sparsedash.experiment.history import History
from sparsedash.experiment.task import Demand
from sparsedash.experiment.trials import Trials

MOST_CPU_SECONDS = 3600
MOST_SOLVES = 1_000_000
"""Each leaves about 100 bytes in memory for as long as the page is open."""
MOST_SPARSE_ENTRIES = 20_000
"""N × T of one trial. A solver holds some twenty arrays of this size for each of the dozens of trials in a batch."""
MOST_TRIAL_ROWS = 100_000
"""In a download, where each takes about a kilobyte while the file is made."""


def refusal_of(demand: Demand, snapshot: Snapshot) -> str | None:
    """Why the server will not do this work, if it will not."""
    if snapshot.seconds_left > MOST_CPU_SECONDS:
        return f"This needs {duration(snapshot.seconds_left)} of CPU, and the limit is {duration(MOST_CPU_SECONDS)}"
    if (asked := sum(units for task, units in demand.items() if task.is_trials)) > MOST_SOLVES:
        return f"This needs {asked:,} solves, and the limit is {MOST_SOLVES:,}"
    solving = (task.trials if isinstance(task, History) else task for task in demand)
    scenarios = (task.scenario for task in solving if isinstance(task, Trials))
    if (entries := max((each.N * each.T for each in scenarios if each.L), default=0)) > MOST_SPARSE_ENTRIES:
        return f"N × T reaches {entries:,} here, and the limit is {MOST_SPARSE_ENTRIES:,}"
    return None
