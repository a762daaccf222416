"""Response times of the Explore page in Chromium, beside their targets."""

import tempfile
import time
from functools import partial
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.harness import launch_browser, running_server
from benchmarks.timing import table

FOUR_G = {"offline": False, "latency": 170, "downloadThroughput": 9e6 / 8, "uploadThroughput": 1.5e6 / 8}
# Runs in the page. It makes one move, then notes when each thing has been drawn.
WATCH = """async ([action, patience]) => {
  const plot = document.querySelector('#mse-chart .js-plotly-plot');
  const fresh = (key) => plot.data.find((trace) => trace.meta === key && trace.opacity === undefined);
  const solvers = sparsedash.live.state.methods.split(',').filter((key) => /sbl|amp/.test(key));
  const marks = {};
  const mark = (name, reached) => { if (reached) marks[name] ??= performance.now() - start; };
  performance.clearResourceTimings();
  const start = performance.now();
  const widest = () => Math.max(...plot.data.filter((t) => t.fill && solvers.includes(t.legendgroup))
    .flatMap((t) => t.y.map((y, i) => (y - t.y[t.y.length - 1 - i]) / 2)));
  const banded = (key) => plot.data.some((t) => t.fill && t.legendgroup === key && t.opacity === undefined);
  const drawn = () => {
    mark('bounds', true);
    mark('first', solvers.some(fresh));
    mark('all', solvers.every(fresh));
    mark('settled', solvers.every(fresh) && solvers.every(banded) && widest() <= 0.55);
  };
  plot.on('plotly_afterplot', drawn);
  eval(action);
  const status = document.querySelector('#status');
  await new Promise((resolve) => {
    const timer = setInterval(() => {
      if (status.dataset.state !== 'running' || (patience && marks[patience])) resolve(clearInterval(timer));
    }, 10);
  });
  mark('done', true);
  plot.removeListener('plotly_afterplot', drawn);
  const call = performance.getEntriesByType('resource').find((entry) => entry.name.endsWith('/live'));
  return { ...marks, server: call.responseStart - call.requestStart };
}"""


def press(name, key):
    thumb = f"document.querySelector('#control-{name} [role=slider]')"
    event = f"new KeyboardEvent('keydown', {{key: '{key}', bubbles: true}})"
    return f"{thumb}.focus(); {thumb}.dispatchEvent({event})"


def move(page, action, until=None):
    page.wait_for_timeout(400)
    return page.evaluate(WATCH, [action, until])


def appears(page, selector):
    """Playwright's own wait looks only every half second after the first few tries."""
    page.wait_for_function("selector => !!document.querySelector(selector)", arg=selector, polling=10, timeout=120_000)


def visit(browser, url, state="done"):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    appears(page, f"#status[data-state={state}]")
    return page


def summary(name, values, target, unit="ms"):
    known = [value for value in values if value is not None]
    if not known:
        return name, "", "not reached", ""
    missing = f" (not reached in {len(values) - len(known)} of {len(values)})" if len(known) < len(values) else ""
    return name, f"{target} {unit}", f"{median(known):.0f} {unit}{missing}", f"{max(known):.0f}" * (len(known) > 1)


def curves(browser, url, title, steps, settles_in):
    page = visit(browser, url)
    uncached = [move(page, press(name, "Arrow" + side)) for name, side in steps]
    for key, name, target in (
        ("server", "bounds, server time", 100),
        ("first", "first simulated curve drawn", 400),
        ("all", "every simulated curve drawn", 400),
        ("settled", "every band within ±0.55 dB", settles_in),
        ("done", "all trials done", settles_in),
    ):
        yield summary(f"{title}, uncached: {name}", [marks.get(key) for marks in uncached], target)
    cached = [move(page, press("M", key)) for key in ("ArrowRight", "ArrowLeft") * 4][2:]
    yield summary(f"{title}, cached: every chart drawn", [marks["done"] for marks in cached], 200)
    return page


def until_drawn(page, action, ready="#status[data-state=done]"):
    started = time.perf_counter()
    action()
    appears(page, ready)
    return 1e3 * (time.perf_counter() - started)


def follow(page, address):
    """Milliseconds until all is drawn. A page that waits for Run gets it."""
    go = partial(page.evaluate, "address => sparsedash.page.go(address)", address)
    waited = until_drawn(page, go, "#status:is([data-state=done], [data-state=waiting])")
    return waited + (until_drawn(page, partial(page.click, "#run")) if page.is_visible("#run") else 0)


def first_visit_on_4g(browser, url):
    page = browser.new_context(viewport={"width": 390, "height": 844}).new_page()
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", FOUR_G)
    return until_drawn(page, lambda: page.goto(url, wait_until="commit"), "#mse-chart .trace")


def rows():
    steps = [("M", "Right")] * 3 + [("N", "Right"), ("M", "Left"), ("N", "Left"), ("M", "Left")]
    with tempfile.TemporaryDirectory() as cache, sync_playwright() as playwright:
        browser = launch_browser(playwright)
        first, started = browser.new_page(), time.perf_counter()
        with running_server(cache) as server:
            first.goto(server.url, wait_until="commit")
            yield summary("First page served after starting the server", [1e3 * (time.perf_counter() - started)], 3000)
            appears(first, "#mse-chart .trace")
            yield summary(
                "First chart drawn after that start, in a cold browser", [1e3 * (time.perf_counter() - started)], 3000
            )
            page = yield from curves(browser, server.url, "Sparse", steps, 1500)
            yield summary("Server memory at the default size", [server.megabytes()], 1024, "MB")
            yield from curves(browser, server.url + "/?model=compressible", "Compressible", steps[:4], 3000)
            yield summary(
                "First visit on 4G (9 Mbit/s, 170 ms)", [first_visit_on_4g(browser, server.url) for _ in range(3)], 4000
            )
            yield summary("Phase diagram, 16 × 16, uncached", [follow(first, "?view=phase")], 10_000)
            figures = [f"figures/thesis-{number}" for number in ("4.3", "4.14", "table-2.1", "3.3")]
            opening = [follow(first, address) for address in figures * 2]
            yield summary("A cached figure opens", opening[len(figures) :], 1000)

            yield summary("N = 1000, uncached: all trials done", [follow(first, "?N=1000&seed=2")], 20_000)
            large = visit(browser, server.url + "/?N=1000&trials=100", "waiting")
            large.wait_for_selector("#mse-chart .js-plotly-plot")
            marks = move(large, "document.querySelector('#run').click()", until="all")
            yield summary("N = 1000, 100 trials: first curve after Run", [marks["first"]], 10_000)
            yield summary("N = 1000, 100 trials: every curve after Run", [marks["all"]], 10_000)
            meanwhile = [move(page, press("L", "ArrowRight")) for _ in range(3)]
            yield summary(
                "Another visitor meanwhile: bounds, server time", [marks["server"] for marks in meanwhile], 100
            )
            yield summary(
                "Another visitor meanwhile: first simulated curve", [marks["first"] for marks in meanwhile], 400
            )


def report():
    table("The page", ("", "Target", "Median", "Worst"), rows())
