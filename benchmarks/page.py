"""Response times of the Explore page in Chromium, beside their targets: `python -m benchmarks.page`."""

import tempfile
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.harness import launch_browser, running_server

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
  const drawn = () => {
    mark('bounds', true);
    mark('first', solvers.some(fresh));
    mark('all', solvers.every(fresh));
    mark('settled', solvers.every(fresh) && widest() <= 0.55);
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
  const call = performance.getEntriesByType('resource').find((entry) => entry.name.includes('_dash-update'));
  return { ...marks, server: call.responseStart - call.requestStart };
}"""


def press(name, key):
    thumb = f"document.querySelector('#control-{name} [role=slider]')"
    event = f"new KeyboardEvent('keydown', {{key: '{key}', bubbles: true}})"
    return f"{thumb}.focus(); {thumb}.dispatchEvent({event})"


def move(page, action, until=None):
    page.wait_for_timeout(400)
    return page.evaluate(WATCH, [action, until])


def visit(browser, url, state="done"):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(url)
    page.wait_for_selector(f"#status[data-state={state}]", state="attached", timeout=120_000)
    return page


def report(name, values, target, unit="ms"):
    known = [value for value in values if value is not None]
    missing = f"  (not reached in {len(values) - len(known)} of {len(values)})" if len(known) < len(values) else ""
    figures = f"median {median(known):6.0f} {unit}, worst {max(known):6.0f}, {median(known) / target:4.2f}× target"
    print(f"{name:52}{figures}{missing}")


def main():
    with (
        tempfile.TemporaryDirectory() as cache,
        running_server(cache) as server,
        sync_playwright() as playwright,
    ):
        browser = launch_browser(playwright)
        page = visit(browser, server.url)
        steps = [("M", "Right")] * 4 + [
            ("N", "Right"),
            ("L", "Right"),
            ("M", "Left"),
            ("N", "Left"),
            ("M", "Left"),
        ]
        uncached = [move(page, press(name, "Arrow" + side)) for name, side in steps]
        for key, name, target in (
            ("server", "bounds, server time", 100),
            ("bounds", "bounds drawn", 400),
            ("first", "first simulated curve drawn", 400),
            ("all", "every simulated curve drawn", 400),
            ("settled", "every band within about ±0.5 dB", 3000),
            ("done", "all trials done", 3000),
        ):
            report(f"Uncached: {name}", [marks.get(key) for marks in uncached], target)
        cached = [move(page, press("M", key)) for key in ("ArrowRight", "ArrowLeft") * 4]
        report("Cached: MSE chart drawn", [marks["all"] for marks in cached], 200)
        report("Cached: all three charts drawn", [marks["done"] for marks in cached], 200)
        report("Server memory at the default size", [server.megabytes()], 512, "MB")

        large = visit(browser, server.url + "/?N=1000", "waiting")
        large.wait_for_selector("#mse-chart .js-plotly-plot")
        marks = move(large, "document.querySelector('#run').click()", until="all")
        report("N = 1000: first curve after Run", [marks["first"]], 10_000)
        report("N = 1000: every curve after Run", [marks["all"]], 10_000)
        meanwhile = [move(page, press("M", "ArrowLeft")) for _ in range(4)]
        report("Another visitor meanwhile: bounds, server time", [marks["server"] for marks in meanwhile], 100)
        report("Another visitor meanwhile: first simulated curve", [marks["first"] for marks in meanwhile], 400)
        report("Server memory meanwhile", [server.megabytes()], 1024, "MB")


if __name__ == "__main__":
    main()
