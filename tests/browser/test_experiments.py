import csv

import pytest

import sparsedash


def test_the_folded_controls_set_up_any_experiment(visit):
    here = visit("/?N=20&M=10&L=2&trials=4&methods=gamp,genie").settle()
    page = here.page
    assert not page.locator(".fold[open]").count() and not here.thumb("T").is_visible()

    page.select_option("#select-sweep", "T")
    here.settle(sweep="T")
    assert page.locator("#control-T-folded.cursor").is_visible() and not page.is_visible("#box-range_db")
    page.select_option("#select-amplitudes", "spread")
    here.settle(amplitudes="spread").type("range_db", "30")
    here.settle(range_db=30).type("T-folded", "2")
    assert "model" not in here.settle(T=2).link

    page.select_option("#select-sweep", "noise_error_db")
    here.settle(sweep="noise_error_db")
    page.wait_for_selector("#mse-chart:not(.stale)")
    box = page.locator("#mse-chart .scatterlayer .trace:has(.point)").last.locator(".point").last.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)
    here.settle(noise_error_db=10)
    assert page.input_value("#box-noise_error_db") == "10"

    page.click("text=Metric, trials and seed")
    page.select_option("#select-metric", "median")
    settings = {name: value for name, value in here.settle(metric="median").link.items() if name != "v"}
    rows = sparsedash.sweep(**settings).rows
    medians = [row["median_db"] for row in rows if row["method"] == "gamp"]
    assert here.traces()["gamp"]["y"] == pytest.approx(medians, abs=1e-3)

    page.click(".main-card .export:visible")
    page.wait_for_selector("#export-table th:text-is('median_db')")
    with page.expect_download() as download:
        page.click("text=CSV of every trial")
    assert len(list(csv.DictReader(download.value.path().read_text().splitlines()))) == 4 * len(medians)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.wait_for_selector("#export-block:has-text('median')")
    page.click("#export-study button")
    page.wait_for_selector("#export-study button:text-is('Copied')")
    block = page.evaluate("navigator.clipboard.readText()")
    assert block.startswith("```figure\n") and 'sweep = "noise_error_db"\nnoise_error_db = 10\n' in block
    page.keyboard.press("Escape")

    page.select_option("#select-across", "snr")
    here.settle(across="snr")
    page.select_option("#select-sweep", "snr")
    before = here.settle(across="noise_error_db").link
    page.click("#switch-model >> text=Compressible")
    here.settle(model="compressible")
    assert here.thumb("T").is_visible() and page.input_value("#select-across") == ""
    page.go_back()
    assert here.settle(**before).link == before and page.input_value("#box-T-folded") == "2"
