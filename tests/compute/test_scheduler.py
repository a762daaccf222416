import time

import pytest

from sparsedash.compute.turns import Turn
from sparsedash.experiment.settings import resolve
from sparsedash.experiment.task import Kernel
from sparsedash.experiment.trials import Trials
from sparsedash.solvers.base import Solution, Solver
from tests.compute.tasks import Staged, finish


def test_identical_requests_share_one_computation(scheduler, gate):
    for visitor in "abc":
        scheduler.request(visitor, demand := gate.demand("same", 5))
    gate.open.set()
    assert finish(scheduler, demand).complete
    assert len(gate.calls) == 5


def test_work_for_a_position_that_was_left_is_dropped(scheduler, gate):
    scheduler.request("a", old := gate.demand("old", 50), order=1)
    assert gate.entered.wait(20)
    scheduler.request("a", new := gate.demand("new", 3), order=2)
    scheduler.request("a", old, order=1)  # A late request must not bring it back.
    gate.open.set()
    assert finish(scheduler, new).complete
    scheduler.close()
    assert gate.calls == ["old", "new", "new", "new"]


def test_work_stops_when_a_visitor_goes_silent(scheduler, gate):
    scheduler.request("a", gate.demand("silent", 50), seconds=0.3)
    assert gate.entered.wait(20)
    time.sleep(0.35)
    scheduler.request("b", other := gate.demand("other", 3))
    gate.open.set()
    assert finish(scheduler, other).complete
    assert gate.calls.count("silent") == 1


def test_a_newcomer_is_served_next_and_then_turns_are_shared(scheduler, gate):
    scheduler.request("a", gate.demand("long", 200))
    assert gate.entered.wait(20)
    scheduler.request("b", short := gate.demand("short", 30))
    gate.open.set()
    assert finish(scheduler, short).complete
    assert gate.calls[1] == "short"
    assert 12 <= gate.calls[:40].count("short") <= 28


def test_a_fault_is_reported_and_not_cached(scheduler, caplog):
    attempts = []

    def flaky(problem):
        attempts.append(1)
        return Solution.direct(problem.zeros() + 1 // (len(attempts) - 1))

    demand = {Trials.at(Solver(key="flaky", label="Flaky", compute=flaky), resolve({})): 2}
    scheduler.request("a", demand, order=1)
    assert finish(scheduler, demand).errors == ["Flaky stopped with an error"]
    assert "ZeroDivisionError" in caplog.text
    scheduler.request("a", demand, order=2)
    assert finish(scheduler, demand).complete


def test_in_a_crowd_first_curves_go_before_second_ones_and_the_cheapest_first(scheduler, gate):
    scheduler.request("busy", gate.demand("busy", 1))
    assert gate.entered.wait(20)
    demands = {
        name: gate.demand(f"{name} 1", 2, first) | gate.demand(f"{name} 2", 2, second)
        for name, first, second in (("a", 0.3, 0.06), ("b", 0.2, 0.5), ("c", 0.1, 0.4))
    }
    for name, demand in demands.items():
        scheduler.request(name, demand)
    gate.open.set()
    assert all(finish(scheduler, demand).complete for demand in demands.values())
    assert gate.calls[1:7] == ["c 1", "b 1", "a 1", "a 2", "c 2", "b 2"]


def test_a_costly_first_curve_still_gets_its_turn_among_cheap_ones(scheduler, gate):
    scheduler.request("busy", gate.demand("busy", 1))
    assert gate.entered.wait(20)
    scheduler.request("refining", dict.fromkeys(gate.demand("busy", 1), 100))
    scheduler.request("cheap", {task: 1 for number in range(10) for task in gate.demand(f"cheap {number}", 1)})
    scheduler.request("costly", costly := gate.demand("costly", 1, seconds=5))
    gate.open.set()
    assert finish(scheduler, costly).complete
    assert gate.calls.index("costly") <= 2


def test_a_visitor_is_not_passed_over_for_good_by_cheaper_curves(scheduler, gate, monkeypatch):
    monkeypatch.setattr("sparsedash.compute.turns._PASSED_OVER_SECONDS", 0)
    scheduler.request("busy", gate.demand("busy", 1))
    assert gate.entered.wait(20)
    scheduler.request("dearer", dearer := gate.demand("dearer", 1, seconds=0.9))
    for number in range(5):
        scheduler.request(f"cheap {number}", gate.demand(f"cheap {number}", 1))
    gate.open.set()
    assert finish(scheduler, dearer).complete
    assert gate.calls[1] == "dearer"


def test_a_pool_whose_every_bundle_is_stuck_is_not_healthy(scheduler, gate, monkeypatch):
    scheduler.request("a", demand := gate.demand("stuck", 1))
    assert gate.entered.wait(20) and scheduler.healthy()
    monkeypatch.setattr("sparsedash.compute.lane._STUCK_SECONDS", 0)
    assert not scheduler.snapshot(demand, lambda _: not scheduler.healthy(), timeout=20).complete
    assert not scheduler.healthy()
    gate.open.set()
    assert finish(scheduler, demand).complete and scheduler.healthy()


@pytest.mark.parametrize("needs", [(), (Kernel(int, ()),)], ids=["no kernel", "a kernel"])
def test_only_a_slow_first_use_of_a_kernel_counts_as_compiling(scheduler, gate, monkeypatch, needs):
    monkeypatch.setattr(Staged, "kernels", needs)
    scheduler.request("a", demand := gate.demand("work", 1))
    assert gate.entered.wait(20)
    # The bundle may begin a moment before it is listed as running.
    while not scheduler._running:
        time.sleep(0.01)
    monkeypatch.setattr(Turn, "age", 0.5)
    assert not scheduler.is_compiling
    monkeypatch.setattr(Turn, "age", 5)
    assert scheduler.is_compiling == bool(needs)
    gate.open.set()
    assert finish(scheduler, demand).complete and not scheduler.is_compiling
