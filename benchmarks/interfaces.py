"""Every method, view and export through Python, the command line and the page."""

import os
import tempfile
from itertools import count
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import sparsedash
from benchmarks.harness import command, fetch, launch_browser, running_server
from benchmarks.page import follow, visit
from benchmarks.timing import ms, once, table, timed
from sparsedash.experiment.settings import methods
from sparsedash.params import flag
from sparsedash.study.built_in import built_in
from sparsedash.study.explore import VIEWS

TRIALS = {10: 10, 100: 10, 370: 10, 1000: 2}
"""By N, up to the largest that the page takes."""
NEEDS = {"bcrb-gamma": {"variances": "random"}, "bcrb-noise": {"noise": "random"}}
"""Settings without which a method does not apply."""
FORMATS = ("csv", "json", "tex", "svg", "pdf", "png")


def flags(settings):
    return [word for name, value in settings.items() for word in (flag(name), str(value))]


def query(settings):
    return "?" + "&".join(f"{name}={value}" for name, value in settings.items())


def method_row(key, page, seeds):
    """Each run has its own seed, so none finds another's results in the cache."""
    cells = []
    for N, trials in TRIALS.items():
        settings = {"methods": key, "N": N, "trials": trials, **NEEDS.get(key, {})}
        in_python, result = once(sparsedash.sweep, **settings, seed=next(seeds))
        if all(row["mse_db"] is None for row in result.rows):
            cells.append("n/a")
            continue
        in_shell = once(command, "sweep", *flags(settings | {"seed": next(seeds)}))[0]
        on_page = follow(page, query(settings | {"seed": next(seeds)})) / 1e3
        cells.append(" / ".join(map(ms, (in_python, in_shell, on_page))))
    return f"`{key}`", *cells


def view_rows(page):
    groups = {
        "Explore's views": [(view, "explore", {"view": view}, f"?view={view}") for view in VIEWS],
        "Figures and tables": [(key, key, {}, f"figures/{key}") for key in built_in().exhibits],
        "Lessons": [(lesson.id, lesson.id, {}, f"lessons/{lesson.id}") for lesson in built_in().lessons],
        "Examples": [(key, key, {}, f"data/{key}") for key in ("mri", "radar", "deconvolution")],
    }
    for title, views in groups.items():
        measured = {}
        for name, key, settings, address in views:
            first, again = (once(lambda: sparsedash.figure(key, **settings).rows)[0] for _ in range(2))  # noqa: B023
            in_shell = once(command, "figure", key, *flags(settings))[0]
            measured[name] = first, again, in_shell, follow(page, address) / 1e3
        cells = []
        for column in zip(*measured.values(), strict=True):
            cells.append(f"{ms(median(column))} ({ms(max(column))}, `{list(measured)[column.index(max(column))]}`)")
        yield f"{title} ({len(views)})", *cells


def export_row(suffix, url, folder):
    path, export = folder / f"figure.{suffix}", sparsedash.figure("thesis-4.3")
    in_shell = timed(command, "figure", "thesis-4.3", "-o", str(path))[0]
    on_page = timed(fetch, f"{url}/export/figures/thesis-4.3/mse.{suffix}")[0]
    return f"`.{suffix}`", ms(timed(export.save, path)[0]), ms(in_shell), ms(on_page)


def report():
    cache = os.environ["SPARSEDASH_CACHE_DIR"]
    with sync_playwright() as playwright, running_server(cache) as server, tempfile.TemporaryDirectory() as folder:
        page, seeds = visit(launch_browser(playwright), server.url), count(1000)
        table(
            "A sweep of one method over 11 SNRs, uncached: ms in Python / the shell / the page",
            ("Key", *(f"N = {N}, {trials} trials" for N, trials in TRIALS.items())),
            (method_row(key, page, seeds) for key, method in methods().items() if method.listed),
        )
        header = "", "Python, first time", "Python, cached", "Shell, cached", "Page, cached"
        table("Views: median ms (and the slowest)", header, view_rows(page))
        rows = [export_row(suffix, server.url, Path(folder)) for suffix in FORMATS]
        rows.append(("`report`", "", ms(once(command, "report", "-o", f"{folder}/report.html")[0]), ""))
        table("Exports of a cached figure: ms", ("", "Python", "Shell", "Page"), rows)
