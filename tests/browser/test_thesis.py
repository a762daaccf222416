from urllib.parse import urlencode

from tests.built_in import EXHIBITS
from tests.helpers import small_budget


def test_every_figure_renders(visit):
    here = visit("/figures")
    here.page.wait_for_selector(".tile")
    assert here.page.locator(".tile").count() == len(EXHIBITS)
    for key, exhibit in EXHIBITS.items():
        here.follow(f"figures/{key}?{urlencode(small_budget(key))}").settle()
        assert exhibit.label in here.page.title() and exhibit.title in here.text("h1")
        for name in exhibit.kind.charts:
            assert here.page.locator(f"#{name}-chart").locator(".trace, .hm").count() > 0, (key, name)
        for name in exhibit.kind.tables:
            here.page.wait_for_selector(f"#{name}-table td")


def test_preparing_a_defence(visit):
    here = visit("/figures/thesis-4.3?trials=4").settle()
    assert "Stated in the source" in here.text(".rail") and "Assumed here" in here.text(".rail")
    here.type("trials", "6")
    here.settle(trials=6)
    at_10 = here.traces()["sbl"]["y"][-1]
    here.page.click(".main-card .export")
    here.page.wait_for_selector("#export-recipe:has-text('sparsedash figure thesis-4.3 --trials 6')")
    here.page.wait_for_selector("#export-table td")
    assert not here.page.is_visible("#export-study")
    for suffix, start in (("pdf", b"%PDF"), ("tex", b"% sparsedash")):
        with here.page.expect_download() as download:
            here.page.click(f"[data-format={suffix}]")
        assert download.value.path().read_bytes().startswith(start)
    here.page.keyboard.press("Escape")
    assert "trials = 6 (was 200)" in here.text(".rail") and "trials = 200" not in here.text(".rail")
    here.page.click("#explore")
    assert here.settle(snr=10, trials=6).traces("penalty-chart") and here.traces()["sbl"]["y"][4] == at_10
    here.page.go_back()
    here.page.wait_for_selector("h1:has-text('Figure 4.3')")
    assert here.settle().page.input_value("#box-trials") == "6"
    here.type("N", "20")
    here.page.wait_for_selector("#explanation:has-text('Written for N = 100')")
    assert "(modified)" in here.settle(N=20).text("h1") and "(modified)" in here.page.title()


def test_a_question_on_a_phone_sets_the_chart_and_answers_in_view(visit):
    here = visit(phone=True).settle()
    here.page.tap("text=Does SBL know the support?")
    here.settle(claim="support", support="none")
    here.page.wait_for_selector("#finding:has-text('Blind, it is')")
    assert here.page.locator("#finding").bounding_box()["y"] > 0
    assert here.traces()["sbl"]["name"] == "SBL, blind" and "sbl pinned" in here.traces()
    here.thumb("snr").press("ArrowRight")
    assert "claim" not in here.settle(snr=1).link


def test_teaching_with_pin_one_draw_and_the_phase_diagram(visit):
    here = visit("/?trials=4&N=32&cell_trials=1&max_iter=40").settle()
    before = here.traces()["gamp"]["y"]
    here.page.click("#pin")
    here.type("M", "8")
    assert here.settle(M=8).traces()["gamp pinned"]["y"] == before != here.traces()["gamp"]["y"]

    here.page.click(".tabs >> text=One draw")
    last = here.settle(view="draw").traces("spikes-chart")
    here.thumb("step").press("Home")
    assert here.settle(step=1).traces("spikes-chart")["sbl"]["y"] != last["sbl"]["y"]
    here.page.click("#play")
    here.settle(step=3).page.click("#play")
    here.page.click("text=New draw")
    assert here.settle(draw=2).traces("spikes-chart")["truth"]["y"] != last["truth"]["y"]

    here.page.click(".tabs >> text=Phase diagram")
    box = here.settle(view="phase").page.locator("#phase-chart .nsewdrag").bounding_box()
    here.page.mouse.click(box["x"] + box["width"] * 11.5 / 16, box["y"] + box["height"] * 12.5 / 16, delay=150)
    assert "view" not in here.settle(M=24, L=6).link
    here.page.go_back()
    here.settle(view="phase", M=8)


def test_dragging_the_prior_moves_the_posterior(visit):
    here = visit("/figures/thesis-section-2.1").settle()
    before, box = here.text("#finding"), here.page.locator("#posterior-chart .nsewdrag").bounding_box()
    here.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 50)
    here.page.mouse.down()
    here.page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 50, steps=4)
    here.page.mouse.up()
    here.page.wait_for_timeout(100)
    assert float(here.settle().link["centre"]) < -1.5 and here.text("#finding") != before


def test_typesetting_loads_only_on_the_method_page(visit):
    here = visit("/?trials=4").settle()
    assert here.page.evaluate("typeof MathJax") == "undefined"
    here.page.click("#menu >> text=Method")
    here.page.wait_for_selector("mjx-container svg")
    assert here.page.locator("[data-mjx-error]").count() == 0
    here.page.locator(".departures a").nth(5).click()
    assert "gamp-printed" in here.settle(claim="gamp-printed").traces()
