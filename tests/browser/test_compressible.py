import pytest

import sparsedash


def test_the_compressible_model_has_its_own_sliders_targets_and_links(visit):
    here = visit("/?trials=2").settle()
    here.page.click("#switch-model >> text=Compressible")
    here.settle(model="compressible")
    assert not here.thumb("L").is_visible() and "marginal-crb-x" in here.traces()
    here.page.click("text=Metric, trials and seed")
    here.type("trials", "2")
    for name, value in (("nu", 2.06), ("T", 2), ("N", 130)):
        here.thumb(name).press("ArrowRight")
        here.settle(**{name: value})
    rows = sparsedash.sweep(model="compressible", nu=2.06, T=2, N=130, trials=2).rows
    assert here.traces()["em-sbl"]["y"] == pytest.approx(
        [r["mse_db"] for r in rows if r["method"] == "em-sbl"], abs=1e-3
    )

    here.page.click("#switch-target >> text=Variances")
    assert here.settle(target="gamma").traces()["hcrb-gamma"]["name"] == "HCRB, unbiased only"
    here.page.wait_for_selector("#scope-table:has-text('unbiased')")
    before = here.traces()
    here.page.reload()
    assert here.settle().traces() == before
    here.thumb("tau").press("ArrowLeft")
    here.settle(tau=1.9).page.wait_for_selector("#remarks:has-text('not shown: snapshots share their variances')")


def test_a_click_on_the_map_opens_that_bound(visit):
    here = visit("/figures/slides-map").settle()
    box = here.page.locator("#diagram-chart text:has-text('BCRB on x')").bounding_box()
    here.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)
    assert "bcrb-x" in here.settle(model="compressible").traces()
