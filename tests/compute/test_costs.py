"""The scheduler learns what tasks cost, and acts on it."""

from concurrent.futures import BrokenExecutor, Future

import pytest

from sparsedash.compute import batch, running
from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.lane import Lane
from sparsedash.compute.ledger import Snapshot
from sparsedash.compute.memory_cache import MemoryCache
from sparsedash.compute.pool import Pool
from sparsedash.compute.store import Store
from sparsedash.compute.worker import run_bundle
from sparsedash.experiment.failure_chance import FailureChance
from sparsedash.experiment.plan import plan
from sparsedash.experiment.task import merged


class ByHand(Pool):
    """A lane whose bundles run, or are lost, one at a time in the test's own thread."""

    def __init__(self):
        super().__init__(1)
        self.usual, self.cache, self.fault = UsualPaces(), MemoryCache(Store()), None
        self.lane = Lane(self, self.usual, 0.04)

    def submit(self, bundle):
        if self.fault:
            raise self.fault
        (future := Future()).set_result(run_bundle(bundle))
        return future

    def close(self):
        pass

    def ask(self, visitor, demand):
        self.lane.turns.submit(visitor, self.cache.fetch(demand), 0, 60, visitor)

    def step(self):
        if turn := self.lane.next_turn():
            self.lane.collect(self.lane.start(turn))
        return turn

    def snapshot(self, demand):
        return Snapshot.of(self.cache.fetch(demand), self.usual)


@pytest.fixture
def pool(gate):
    gate.open.set()
    return ByHand()


def test_the_estimate_follows_the_measured_time_and_progress_only_rises(pool, gate):
    pool.ask("a", demand := gate.demand("slow", 20, slower=50, points=5))
    fractions = [pool.snapshot(demand).fraction]
    for _ in range(30):
        pool.step()
        fractions.append(pool.snapshot(demand).fraction)
    assert pool.snapshot(demand).seconds_left == pytest.approx(70 * 0.06 * 50, rel=0.1)
    assert fractions == pytest.approx([done / 100 for done in range(31)])


def test_another_setting_inherits_a_slow_machine_but_not_a_slow_setting(pool, gate):
    later = {name: gate.demand(name, 100, seconds=0.1) for name in ("machine", "setting")}
    for name, slower in (("machine", 1.5), ("setting", 50)):
        pool.ask(name, gate.demand(name, 100, slower=slower))
    while pool.step():
        pass
    assert pool.snapshot(later["machine"]).seconds_left == pytest.approx(15, rel=0.05)
    assert pool.snapshot(later["setting"]).seconds_left == pytest.approx(20, rel=0.05)


def test_a_setting_fifty_times_slower_than_guessed_starves_nobody(pool, gate):
    pool.ask("slow", gate.demand("slow", 4, seconds=1e-3, slower=50, points=40))
    assert len(pool.step().blocks) == 1
    pool.ask("other", other := gate.demand("other", 50))
    longest = 0
    while not pool.snapshot(other).complete:
        before = gate.now
        pool.step()
        longest = max(longest, gate.now - before)
    assert longest == pytest.approx(0.2) and gate.now < 2.2 * 50 * 0.06


def test_a_lost_bundle_counts_once_however_many_blocks_it_held(pool, gate):
    pool.ask("a", demand := gate.demand("one point", 1000, seconds=1e-6))
    pool.step()
    pool.fault = BrokenExecutor()
    assert len(pool.step().blocks) >= 3 and not pool.snapshot(demand).errors
    pool.step(), pool.step()
    assert pool.snapshot(demand).errors == ["one point could not be run (BrokenExecutor)"]


def test_chances_of_failure_wait_for_every_first_curve_and_not_for_the_last_trial():
    sweeps = (plan({"N": 20, "M": M, "snr": [0, 10], "methods": "omp,gamp"})[0] for M in (10, 12))
    (pool := ByHand()).ask("a", demand := merged(*(sweep.demand for sweep in sweeps)))
    order = []
    while turn := pool.step():
        stages = [1 if isinstance(e.task, FailureChance) else 2 * (block.start > 0) for e, block in turn.blocks]
        assert len({stage == 1 for stage in stages}) == 1
        order += stages
    assert order == sorted(order) and set(order) == {0, 1, 2} and pool.snapshot(demand).complete


@pytest.mark.parametrize(("slower", "grown"), [(1, []), (50, [2])])
def test_python_starts_other_processes_once_the_work_turns_out_long(gate, monkeypatch, slower, grown):
    asked = []
    monkeypatch.setattr(running, "usable_cores", lambda: 2)
    monkeypatch.setattr(running.PoolWithCaller, "grow_when_ready", lambda _, slots, tasks: asked.append(slots))
    gate.open.set()
    batch.run_demand(gate.demand("work", 10, slower=slower), cache=False)
    assert asked == grown
