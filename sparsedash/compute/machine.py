"""How large a pool this machine, or this container, can bear."""

from contextlib import suppress
from pathlib import Path

import loky
import psutil

_MOST_PROCESSES = 8
_SERVER_BYTES, _PROCESS_BYTES = 256 * 2**20, 256 * 2**20
"""A process needs about that much at N = 1000."""
_LIMIT_FILES = ("memory.max", "memory/memory.limit_in_bytes")


def processes_that_fit(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    memory = psutil.virtual_memory().total
    for name in _LIMIT_FILES:
        with suppress(OSError, ValueError):  # No such file, or "max".
            memory = min(memory, int((cgroup / name).read_text()))
    return int(max(1, (memory - _SERVER_BYTES) // _PROCESS_BYTES))


def usable_cores() -> int:
    """loky honours the container's CPU quota and the process's affinity."""
    return int(min(loky.cpu_count(), processes_that_fit(), _MOST_PROCESSES))
