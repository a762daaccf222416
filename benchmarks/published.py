"""A published site: the time to build it, its size, and how quickly it answers on 4G."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import command, launch_browser
from benchmarks.page import FOUR_G, appears, summary
from benchmarks.static_host import hosted
from benchmarks.timing import table

SCREENS = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1440, "height": 900}}
# These run in the page. Each time ends with the frame that shows the chart.
NOTE_FIRST_CHART = """window.firstChart = new Promise((resolve) => {
  const shown = () => resolve(performance.now());
  const look = () => requestAnimationFrame(document.querySelector('.chart .trace') ? shown : look);
  look();
})"""
MOVE = """async ([slider, by]) => {
  const figure = slider.closest('[data-figure]');
  const plot = figure.querySelector('.js-plotly-plot');
  const start = performance.now();
  const drawn = new Promise((resolve) => figure.addEventListener('sparsedash-drawn', resolve, { once: true }));
  const main = Promise.race([drawn, new Promise((resolve) => plot.once('plotly_afterplot', resolve))]);
  slider.value = +slider.value + by;
  slider.dispatchEvent(new Event('input', { bubbles: true }));
  const since = (event) => event.then(() => new Promise(requestAnimationFrame)).then(() => performance.now() - start);
  return Promise.all([since(main), since(drawn)]);
}"""


def visit(browser, url, screen):
    """With nothing cached."""
    page = browser.new_page(viewport=SCREENS[screen])
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", FOUR_G)
    page.add_init_script(NOTE_FIRST_CHART)
    page.goto(url, wait_until="commit")
    return page


def first_chart(browser, url, screen):
    with visit(browser, url, screen) as page:
        return page.evaluate("firstChart")


def moves(browser, url, screen):
    """Each slider of the first figure that has any, to every stop in turn, a second apart."""
    with visit(browser, url, screen) as page:
        appears(page, "[data-state=done]")
        for slider in page.locator("[data-figure]:has([role=slider])").first.locator("[role=slider]").element_handles():
            place, last = int(slider.input_value()), int(slider.get_attribute("max"))
            for by in ([1] * (last - place) + [-1] * last)[:6]:
                page.wait_for_timeout(1000)
                yield page.evaluate(MOVE, [slider, by])


def rows(study):
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "site")
        for name, target in (("Build, with nothing cached", 900), ("Build again, unchanged", 10)):
            started = time.perf_counter()
            command("publish", *study, "-o", str(site), cache=str(Path(folder, "cache")))
            yield summary(name, [time.perf_counter() - started], target, "s")
        yield summary("Size", [sum(path.stat().st_size for path in site.rglob("*")) / 1e6], 50, "MB")
        with hosted(site) as url, sync_playwright() as playwright:
            browser = launch_browser(playwright)
            first_chart(browser, url, "phone")  # The host compresses each file once.
            for screen in SCREENS:
                yield summary(f"First chart, {screen}", [first_chart(browser, url, screen) for _ in range(5)], 1500)
                times = list(moves(browser, url, screen))
                yield summary(f"Slider to main chart, {screen}", [main for main, _ in times], 100)
                yield summary(f"Slider to every chart, {screen}", [every for _, every in times], 200)


def report(*study):
    title = f"Publishing {study[0] if study else 'the built-in site'}, read on 4G (9 Mbit/s, 170 ms)"
    table(title, ("", "Target", "Median", "Worst"), rows(study))
