from sparsedash.compute.batch import run_demand
from sparsedash.study.views.base import Canvas
from tests.built_in import EXPLORE


def explore(**settings):
    return EXPLORE.open(EXPLORE.complete({"N": 20, "M": 10, "L": 2, "trials": 2} | settings))


def test_the_current_sweep_runs_and_draws_without_its_pin():
    alone, view = explore(), explore(pin="N:1000;M:300;L:50")
    assert (solvers := explore(methods=("gamp", "genie"))).demand_first is solvers.demand
    assert {cell.key for cell in view.demand_first} == {cell.key for cell in alone.demand}
    assert view.demand_first.keys() < view.demand.keys()

    samples = run_demand(view.demand_first)
    drawing, plain = (each.draw(samples, Canvas(), running=True) for each in (view, alone))
    assert drawing.panels["mse"].chart["data"] == plain.panels["mse"].chart["data"]
    assert drawing.finding == plain.finding and not drawing.pending
    assert drawing.remarks[-1].startswith("Not computed yet for the pin: GAMP, SBL")


def test_against_N_a_pin_differs_only_where_its_curve_does():
    def differences(pin):
        return EXPLORE.open(EXPLORE.resolve({"sweep": "N", "N": 20, "M": 10, "L": 1, "pin": pin})).pin_differences()

    assert differences("N:100") == "" and differences("N:100;M:30") == "M = 6"
