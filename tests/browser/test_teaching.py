import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness import fetch, running_server
from tests.built_in import LESSONS

QUICK = "/?trials=4&methods=gamp,genie"


def test_presenter_mode_has_large_type_and_keys(visit):
    here = visit(QUICK).settle()
    here.page.click("#present")
    assert here.settle(present="yes").traces()["gamp"]["line"]["width"] == 4
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", "PageUp"):
        here.page.keyboard.press(key)
    here.settle(snr=21, M=49).type("snr", "12")
    here.settle(snr=12).page.keyboard.press("ArrowRight")
    here.settle(snr=13).page.click("#claims-button")
    here.page.click("text=Is that really a bound")
    assert not here.settle(claim="bound", present="yes").page.is_visible(".claims")
    here.page.keyboard.press("Escape")
    here.page.wait_for_function("() => !location.search.includes('present')")
    here.page.go_back()
    assert "present" not in here.settle(snr=13).link


def test_presenter_mode_lasts_through_the_lessons_and_shows_their_tasks(visit):
    here = visit("/lessons")
    here.page.wait_for_selector(".lessons")
    here.page.click("#present")
    assert here.page.url.endswith("/lessons?present=yes")
    here.page.click(".lessons a")
    expect(here.settle(present="yes").page.get_by_text(LESSONS[0].caption)).to_be_visible()
    here.page.click("#menu >> text=Lessons")
    here.page.wait_for_selector(".presenting .lessons")
    here.page.keyboard.press("Escape")
    assert here.page.url.endswith("/lessons") and here.page.locator(".presenting").count() == 0


def test_a_shared_link_shows_only_the_chosen_controls_and_embeds(visit, server):
    here = visit(QUICK).settle()
    here.page.click("#share-button")
    for name in ("snr", "N", "L", "b"):
        here.page.uncheck(f"#share-controls [value={name}]")
    here.page.wait_for_function("() => document.querySelector('#share-qr').naturalWidth > 0")
    assert "controls%3DM" in here.page.get_attribute("#share-qr", "src")
    assert "embed=yes" in here.text("#share-embed")
    for phone in (False, True):
        there = visit(here.text("#share-link").removeprefix(server.url) + "&embed=yes", phone=phone).settle()
        expect(there.page.locator("[role=slider]:visible")).to_have_count(1)
        assert not there.page.is_visible("header")
        there.thumb("M").press("ArrowLeft")
        there.settle(M=49, controls="M", embed="yes")
    here.page.keyboard.press("Escape")
    here.follow("data/upload").page.wait_for_selector("#drop")
    here.page.wait_for_function("() => document.title.startsWith('Your data')")
    here.page.click("#share-button")
    assert here.page.is_visible("#share-unframed") and "iframe" not in here.page.text_content("#share")


def test_each_lesson_has_one_slider_and_a_hidden_answer(visit):
    here = visit("/lessons")
    here.page.click(".lessons a")
    for lesson in LESSONS:
        here.page.wait_for_selector(f'h1:has-text("{lesson.title}")')
        before = here.settle().text("#finding")
        assert here.page.locator("[role=slider]").count() == 1 and not here.page.is_visible(".answer p")
        here.thumb(lesson.slider.name).press("ArrowLeft" if lesson.id == "tails" else "ArrowRight")
        here.page.wait_for_function("text => document.querySelector('#finding').innerText !== text", arg=before)
        here.page.click("text=Show the answer")
        assert here.text(".answer p") == lesson.answer
        if lesson is not LESSONS[-1]:
            here.page.click("text=Next →")


def test_the_measurements_lesson_uncovers_its_curves_as_the_slider_falls(visit):
    here = visit("/lessons/measurements?trials=4").settle()
    assert {key: min(trace["x"]) for key, trace in here.traces().items()} == {"gamp": 60, "omp": 60, "genie": 10}
    here.type("M", "20")
    here.page.wait_for_selector("#finding:has-text('M = 20')")
    assert min(here.settle(M=20).traces()["gamp"]["x"]) == 20


def test_on_a_phone_each_lesson_shows_its_slider_and_chart_without_scrolling(visit):
    here = visit("/lessons", phone=True)
    for lesson in LESSONS:
        here.page.wait_for_selector("h1")
        here.follow(f"lessons/{lesson.id}?trials=2").page.wait_for_selector(f'h1:has-text("{lesson.title}")')
        for part in (here.settle().thumb(lesson.slider.name), here.page.locator(".main-card .chart")):
            expect(part).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("scheme", "phone"), [("light", False), ("dark", True)])
def test_no_page_has_a_serious_accessibility_fault(visit, scheme, phone):
    here, faults = visit(QUICK, phone=phone, color_scheme=scheme).settle(), []

    def check(where):
        here.page.wait_for_timeout(300)
        found = Axe().run(here.page).response["violations"]
        faults.extend(
            (where, v["id"], v["nodes"][0]["html"][:150]) for v in found if v["impact"] in ("serious", "critical")
        )

    here.page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    check("Explore")
    here.page.click(".main-card .export:visible")
    here.page.wait_for_selector("#export-table td")
    check("Export")
    here.page.keyboard.press("Escape")
    for address in ("?view=draw", "figures/thesis-table-2.1", "data", "lessons/spikes", "method"):
        here.follow(address).settle()
        check(address)
    here.follow("figures").page.wait_for_selector(".tile")
    check("figures")
    assert not faults, "\n".join(map(str, faults))


def test_an_open_page_recovers_from_a_dropped_request_and_a_restart_under_a_prefix(visit, tmp_path):
    prefixed = {"SPARSEDASH_PREFIX": "/course/cs"}
    with running_server(tmp_path, env=prefixed) as server:
        here = visit("/?trials=4&methods=gamp", origin=server.url + "/course/cs").settle()
        assert fetch(server.url + "/course/cs/healthz") == b"ok"
        here.page.click("#menu >> text=Figures")
        here.page.wait_for_function("() => document.querySelector('.tile img')?.naturalWidth > 0")
        here.page.go_back()
        assert here.settle(trials=4).faults == []

        here.page.route("**/live", lambda route: route.abort(), times=1)
        here.type("M", "40")
        here.settle(M=40).page.click("text=Metric, trials and seed")
        here.type("trials", "2500")
        here.page.wait_for_selector("#status:has-text('of 2,500 trials')")
        server.processes()[1].kill()
    with running_server(tmp_path, port=server.port, env=prefixed):
        assert "2,500 trials per point" in here.settle(trials=2500).text("#evidence")
    # The browser reports each failed request, which is what this test set out to cause.
    here.faults[:] = [
        fault for fault in here.faults if "net::ERR" not in fault and "server did not respond" not in fault
    ]
