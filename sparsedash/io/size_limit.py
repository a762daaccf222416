"""How many numbers one file may hold."""

import math
from collections.abc import Iterable

MOST_BYTES = 512 * 2**20
"""The limit on a file's size, and on its numbers once they are dense and in double precision."""
LIMIT = f"the limit of {MOST_BYTES // 2**20} MiB"
PAST_THE_LIMIT = "save only A, y and x, or pass the arrays to sparsedash.solve in Python"


class Budget:
    """Readers charge each variable from its header, so that a small file cannot unpack into a huge one."""

    def __init__(self) -> None:
        self.left = MOST_BYTES

    def charge(self, name: str, shape: Iterable[int], is_complex: bool) -> None:
        sizes = [int(size) for size in shape]
        if min(sizes, default=0) < 0:
            raise ValueError(f"{name} has a negative size, so the file is damaged; save it again")
        needed = math.prod(sizes) * (16 if is_complex else 8)
        if needed > self.left:
            raise ValueError(f"{name} ({'×'.join(map(str, sizes))}) takes its numbers past {LIMIT}; {PAST_THE_LIMIT}")
        self.left -= needed
