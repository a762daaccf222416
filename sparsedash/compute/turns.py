"""Whose work goes next: everyone's first curve, then their other curves, then fair turns at refining them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.ledger import Costs, Entry, Wants, first_curves
from sparsedash.experiment.task import Kernel

MOST_LEASES_PER_ADDRESS, _MOST_LEASES = 400, 5000
"""A whole lecture hall may sit behind one address."""
_URGENT_UP_TO = 1.0
"""Curves jump the queue only if they take fewer seconds than this; otherwise they would starve everyone else."""
_PASSED_OVER_SECONDS = 3.0
"""After this long, a visitor who still lacks curves gets fair turns, however many cheaper ones keep coming."""

IsCold = Callable[[Entry], bool]
"""Whether a task needs a kernel that no process has loaded yet, and that may thus have to be compiled."""


class Lack(NamedTuple):
    """What stands between a visitor and their next goal: a first curve, and then all the others."""

    has_first: bool
    seconds: float


class Busy(Exception):
    """No more visitors can be taken on."""


@dataclass(eq=False)
class Lease:
    """One visitor's current demand. It lapses unless renewed, and their next one replaces it."""

    address: str
    costs: Costs
    order: int = -1
    moved: float = 0
    expires: float = 0
    wants: Wants = field(default_factory=dict)
    curves: list[list[Entry]] = field(default_factory=list)
    served: float = 0
    """CPU seconds received, counted from the level of the others when the visitor arrived."""

    def _unclaimed(self) -> Iterator[Entry]:
        return (entry for entry, units in self.wants.items() if entry.claimed < units and not entry.error)

    def next_entry(self, is_cold: IsCold) -> Entry | None:
        """Bounds first, then the task with the fewest units, so that all curves sharpen together."""
        entries = list(self._unclaimed())
        entries = [entry for entry in entries if entry.task.comes_first] or entries
        return min(entries, key=lambda entry: (entry.claimed, _stage(entry), is_cold(entry)), default=None)

    def has_work(self) -> bool:
        return any(self._unclaimed())

    def _seconds_to_show(self, entry: Entry) -> float:
        """Of what has not started. A bound shows once it is in for every matrix, and trials after one block."""
        needed = self.wants[entry] if entry.task.comes_first else entry.guess.first_units
        return 0 if entry.error or entry.claimed >= needed else self.costs.seconds(entry, needed - entry.claimed)

    def is_light(self) -> bool:
        """Whether its curves were cheap from the start. A process that works on others keeps their large matrices."""
        entries = (entry for curve in self.curves for entry in curve)
        return sum(entry.guess.seconds(entry.guess.first_units) for entry in entries) <= 2 * _URGENT_UP_TO

    def lack(self) -> Lack:
        first, *others = (sum(map(self._seconds_to_show, curve)) for curve in self.curves)
        return Lack(not first, first or sum(others))


def _stage(entry: Entry) -> int:
    """Bounds, then trials, and then what follows the curves: their bands, and the limit."""
    return 0 if entry.task.comes_first else 2 if entry.task.follows_curves or not entry.task.is_trials else 1


def _group(entry: Entry, is_cold: IsCold) -> object:
    """A bundle holds one: a later stage or a compiler would hold up the rest, and a user's function may hang."""
    return entry.kind if entry.task.supplied_by_user or is_cold(entry) else _stage(entry)


@dataclass
class Turn:
    lease: Lease
    weight: int
    """How many visitors share the lease's address, and with it one share of the pool."""
    wants: Wants
    """The demand that it serves, which the lease may since have replaced."""
    blocks: list[tuple[Entry, range]] = field(default_factory=list)
    estimate: float = 0
    may_be_compiling: bool = False
    began: float = field(default_factory=time.monotonic)

    @property
    def age(self) -> float:
        return time.monotonic() - self.began

    def fill(self, seconds: float, is_cold: IsCold) -> None:
        while self.estimate < seconds and (entry := self.lease.next_entry(is_cold)):
            if self.blocks and _group(entry, is_cold) != _group(self.blocks[0][0], is_cold):
                break
            self.may_be_compiling = is_cold(entry)
            self.blocks.append((entry, block := entry.claim()))
            self.estimate += self.lease.costs.of_block(entry, block)
            # A guess can be far too low, so trials go a block at a time until their curve has been timed.
            if entry.task.is_trials and not self.lease.costs.is_timed(entry):
                break
        self.lease.served += self.estimate * self.weight


class Turns:
    """The scheduler's lock guards all of it."""

    def __init__(self, usual: UsualPaces) -> None:
        self._usual = usual
        self._leases: dict[str, Lease] = {}
        self._loaded: set[Kernel] = set()
        self.waiting: list[Lease] = []
        """The leases that may have work left to start."""

    def _is_cold(self, entry: Entry) -> bool:
        return not self._loaded.issuperset(entry.task.kernels)

    def _would_compile(self, lease: Lease) -> bool:
        entry = lease.next_entry(self._is_cold)
        return entry is not None and self._is_cold(entry)

    def submit(self, visitor: str, wants: Wants, order: int, seconds: float, address: str) -> None:
        if (lease := self._leases.get(visitor)) is None:
            neighbours = sum(other.address == address for other in self.waiting)
            if wants and (neighbours >= MOST_LEASES_PER_ADDRESS or len(self._leases) >= _MOST_LEASES):
                raise Busy(f"This server works for {MOST_LEASES_PER_ADDRESS} pages per address at a time")
            lease = self._leases[visitor] = Lease(address, Costs(wants, self._usual))
        if order < lease.order:
            return
        if order > lease.order:
            lease.moved = time.monotonic()
            lease.served = max(lease.served, min((other.served for other in self.waiting), default=0))
            for entry in wants:
                if entry.error:  # A fault is never cached: asking afresh tries again.
                    entry.error, entry.crashes = None, 0
        lease.wants, lease.curves, lease.costs = wants, first_curves(wants), Costs(wants, self._usual)
        lease.order, lease.expires = order, time.monotonic() + seconds
        if lease not in self.waiting and lease.has_work():
            self.waiting.append(lease)

    def settle(self, turn: Turn, seconds: list[float]) -> None:
        """Learn from the time that each block took, and charge the visitor that in place of the estimate."""
        for (entry, block), measured in zip(turn.blocks, seconds, strict=True):
            self._loaded.update(entry.task.kernels)
            guessed = entry.guess.seconds(len(block))
            entry.timing.add(measured, guessed)
            self._usual.record(entry.kind, measured, guessed)
        turn.lease.served += (sum(seconds) - turn.estimate) * turn.weight
        turn.lease.costs = Costs(turn.lease.wants, self._usual)

    def drop_lapsed(self) -> None:
        now = time.monotonic()
        self._leases = {name: lease for name, lease in self._leases.items() if lease.expires > now}
        self.waiting = [lease for lease in self.waiting if lease.expires > now]

    def reopen(self) -> None:
        """A lost block is open again, perhaps for a lease that had nothing left to start."""
        self.waiting = list(self._leases.values())

    def wanted(self) -> set[Entry]:
        return {entry for lease in self._leases.values() for entry in lease.wants}

    def next(self, seconds: float, only_urgent: bool) -> Turn | None:
        """About `seconds` of one visitor's work."""
        self.waiting = [lease for lease in self.waiting if lease.has_work()]
        sharing = Counter(lease.address for lease in self.waiting)
        lacks = {lease: lack for lease in self.waiting if (lack := lease.lack()).seconds}
        urgent = [lease for lease, lack in lacks.items() if lack.seconds <= _URGENT_UP_TO]
        if only_urgent:
            # The last free process must not wait for a compiler too, nor take on the end of a large problem.
            urgent = [lease for lease in urgent if lease.is_light() and not self._would_compile(lease)]
        rivals = urgent if only_urgent else list(lacks) if urgent else self.waiting
        if (lease := min(rivals, key=lambda each: each.served, default=None)) is None:
            return None
        if lease in urgent and time.monotonic() - lease.moved < _PASSED_OVER_SECONDS:
            # The nearest to done goes first. Equal shares would leave a whole crowd with half a curve each.
            lease = min(urgent, key=lambda each: (lacks[each].has_first, lacks[each].seconds * sharing[each.address]))
        turn = Turn(lease, sharing[lease.address], lease.wants)
        # Short bundles spread a lone visitor's first curves over the whole pool.
        turn.fill(0.4 * seconds if len(urgent) == 1 else seconds, self._is_cold)
        return turn
