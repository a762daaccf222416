"""Work that may wait for a compiler must not hold up the first curves."""

from sparsedash.compute.costs import UsualPaces
from sparsedash.compute.memory_cache import MemoryCache
from sparsedash.compute.store import Store
from sparsedash.compute.turns import Turns
from tests.helpers import trials_of


def asking_for(*keys):
    turns, demand = Turns(UsualPaces()), {trials_of(key, seed=9173): 8 for key in keys}
    turns.submit("visitor", MemoryCache(Store()).fetch(demand), 0, 60, "")
    return turns


def kinds(turn):
    return {entry.kind for entry, _ in turn.blocks}


def test_a_curve_that_needs_no_compiler_goes_first_and_alone():
    turns = asking_for("sbl", "gamp")
    first, second = turns.next(1, only_urgent=False), turns.next(1, only_urgent=False)
    assert (kinds(first), first.may_be_compiling) == ({"gamp"}, False)
    assert (kinds(second), second.may_be_compiling) == ({"sbl"}, True)


def test_the_spare_process_takes_a_kernel_only_once_another_has_loaded_it():
    turns = asking_for("sbl", "omp")
    assert turns.next(1, only_urgent=True) is None
    turns.settle(turns.next(1, only_urgent=False), [0.01])
    assert turns.next(1, only_urgent=True) is None
    turns.submit("other", MemoryCache(Store()).fetch({trials_of("sbl", seed=9174): 4}), 0, 60, "")
    assert kinds(turns.next(1, only_urgent=True)) == {"sbl"}
