import pytest

import sparsedash

QUICK = "/?trials=4"
SLIDERS = ["snr", "N", "M", "L", "b"]


def assert_shows_its_link(visit):
    settings = {name: value for name, value in visit.link.items() if name != "v"}
    rows = sparsedash.sweep(**{"sweep": "snr", "methods": list(visit.traces())} | settings).rows
    for key, trace in visit.traces().items():
        assert trace["y"] == pytest.approx([row["mse_db"] for row in rows if row["method"] == key], abs=1e-3)
        assert "opacity" not in trace


def test_the_landing_page_shows_the_numbers_of_the_python_call(visit):
    here = visit().settle()
    assert_shows_its_link(here)
    assert set(here.traces()) == {"gamp", "sbl", "sbl-b", "bayes-limit", "bcrb", "mbcrb", "genie"}
    assert set(here.traces("penalty-chart")) == set(here.traces("gain-loss-chart")) == {"gamp", "sbl", "sbl-b"}
    gap = here.traces()["sbl"]["y"][6] - here.traces()["bayes-limit"]["y"][6]
    assert f"of the best possible; SBL, told the support, is {gap:.1f} dB above it" in here.text("#finding")
    assert here.page.eval_on_selector(".claims", "card => card.scrollHeight <= card.clientHeight")
    assert "100 trials per point, seed 1" in here.text("#evidence")
    assert here.page.evaluate("document.documentElement.scrollHeight") <= 900


def test_every_slider_answers_keys_typing_and_the_mouse(visit):
    here = visit(QUICK).settle()
    history = here.page.evaluate("history.length")
    steps = {
        "snr": ("21", "7.5"),
        "N": ("110", "64"),
        "M": ("33", "30"),
        "L": ("4", "2"),
        "b": ("1.8e-6", "0.002"),
    }
    for name, (stepped, typed) in steps.items():
        here.thumb(name).press("ArrowRight")
        here.settle(**{name: stepped})
        here.type(name, typed)
        here.settle(**{name: typed})
        assert here.thumb(name).get_attribute("aria-valuetext").startswith(typed)
    assert_shows_its_link(here)
    for name in SLIDERS:
        before, box = here.link[name], here.thumb(name).bounding_box()
        here.page.mouse.move(box["x"] + 8, box["y"] + 8)
        here.page.mouse.down()
        here.page.mouse.move(box["x"] + 28, box["y"] + 8, steps=6)
        here.page.mouse.up()
        here.page.wait_for_timeout(100)
        assert float(here.settle().link[name]) > float(before)
    assert_shows_its_link(here)
    assert here.page.evaluate("history.length") == history


def test_sliders_cannot_reach_an_invalid_state(visit):
    here = visit(QUICK + "&methods=gamp").settle()
    here.thumb("N").press("Home")
    here.settle(N=10, M=5, L=1)
    here.type("N", "100")
    here.settle(N=100, M=50, L=5)
    here.thumb("M").press("Home")
    here.settle(M=2, L=2)
    here.type("M", "700")
    here.settle(M=100, L=5)
    assert "M must not exceed N" in here.text("#notes")
    here.type("L", "many")
    assert "L must be a number" in here.text("#notes")
    here.page.wait_for_function("() => document.querySelector('#box-L').value === '5'")


def test_against_N_the_cursor_leaves_the_curve_alone(visit):
    here = visit("/?sweep=N&methods=genie&M=4&L=3").settle()
    curve = here.traces()["genie"]["y"]
    here.thumb("N").press("Home")
    assert here.settle(N=10, M=1, L=1).traces()["genie"]["y"] == curve
    here.page.reload()
    assert here.settle().traces()["genie"]["y"] == curve and not here.page.is_visible("#notes")
    assert_shows_its_link(here)
    here.type("N", "100")
    assert "L_per_N" not in here.settle(N=100, M=4, L=3).link


def test_a_copied_link_restores_the_whole_state(visit):
    here = visit(QUICK, permissions=["clipboard-read", "clipboard-write"]).settle()
    here.page.select_option("#select-preset", "N=50&M=25&L=2")
    here.page.select_option("#select-sweep", "b")
    here.page.click("text=Matrix and model")
    here.page.select_option("#select-support", "none")
    here.page.click("text=Metric, trials and seed")
    here.type("seed", "9")
    here.page.click("text=Solvers and bounds")
    here.page.uncheck("#control-methods [value=sbl-b]")
    here.settle(N=50, sweep="b", support="none", seed=9, methods="gamp,sbl,bayes-limit,bcrb,mbcrb,genie")
    here.page.click("#copy-link")
    copied = here.page.evaluate("navigator.clipboard.readText()")
    there = visit("/?" + copied.partition("?")[2]).settle()
    assert there.traces() == here.traces() and there.traces()["sbl"]["name"] == "SBL, blind"
    assert there.page.input_value("#select-support") == "none"
    there.page.reload()
    assert_shows_its_link(there.settle(seed=9))


def test_a_bad_link_is_corrected_with_a_note_that_stays_text(visit):
    here = visit(QUICK + "&snr=999&N=<img src=x>").settle(snr=40, N=100)
    assert "snr must be from -10 to 40, not 999; using 40" in here.text("#notes")
    assert "<img src=x>" in here.text("#notes")


def test_a_late_reply_never_overwrites_a_newer_one(visit):
    here = visit(QUICK).settle()
    held = []
    here.page.route("**/live", lambda route: held.append(route), times=1)
    here.type("M", "30")
    while not held:
        here.page.wait_for_timeout(20)
    late = held[0].fetch()
    here.type("M", "70")
    here.settle(M=70)
    held[0].fulfill(response=late)
    here.page.wait_for_timeout(500)
    assert here.link["M"] == "70"
    assert_shows_its_link(here)


def test_a_costly_setting_waits_with_new_bounds_and_no_old_curves(visit):
    here = visit().settle()
    old = here.traces()
    here.page.click("text=Metric, trials and seed")
    here.type("trials", "120")
    here.page.select_option("#select-preset", "N=1000&M=500&L=50")
    here.settle("waiting", N=1000, trials=120)
    here.page.wait_for_function("() => !sparsedash.live.latest.again && !document.querySelector('#mse-chart.stale')")
    here.page.wait_for_timeout(400)
    new = here.traces()
    assert "takes about" in here.text("#status")
    assert "gamp" in old and "gamp" not in new
    assert new["bcrb"]["y"][0] == pytest.approx(old["bcrb"]["y"][0] - 10, abs=0.01)
    here.page.click("#run")
    here.page.wait_for_selector("#status:has-text('of 120 trials')")
    here.page.click("#stop")
    assert "Stopped" in here.settle("waiting").text("#status")
    here.page.select_option("#select-preset", "N=100&M=50&L=5")
    here.settle(N=100, trials=120).type("trials", "")
    here.page.wait_for_selector("#evidence:has-text('aiming at ±0.5 dB')")
    assert "trials" not in here.settle().link and here.page.input_value("#box-trials") == "100"


def test_on_a_phone_every_slider_works_by_touch(visit):
    here = visit(QUICK + "&methods=gamp,bcrb", phone=True, color_scheme="dark").settle()
    assert here.thumb("snr").bounding_box()["y"] < 844 - 26
    for name, x in zip(SLIDERS, (70, 70, 200, 70, 200), strict=True):
        before = here.link[name]
        here.page.tap(f".chips button[value={name}]")
        here.page.tap(f"#control-{name} .dash-slider-root", position={"x": x, "y": 22})
        here.page.wait_for_timeout(100)
        assert here.settle().link[name] != before
    assert here.page.evaluate("document.documentElement.scrollWidth") == 390
    dark = here.traces()["gamp"]["line"]["color"]
    here.page.tap("#theme")
    assert here.settle().traces()["gamp"]["line"]["color"] != dark


def test_on_a_phone_the_legend_lies_clear_of_the_axis_and_inside_the_chart(visit):
    page = visit(QUICK, phone=True).settle().page
    chart, ticks, title, legend = (
        page.locator(f"#mse-chart {part}").first.bounding_box()
        for part in ("svg", ".xtick", ".g-xtitle", ".legend .bg")
    )
    for upper, lower in ((ticks, title), (title, legend)):
        assert upper["y"] + upper["height"] <= lower["y"] + 2
    assert legend["y"] + legend["height"] <= chart["y"] + chart["height"] + 2
