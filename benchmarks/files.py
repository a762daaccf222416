"""Every file reader: reading alone in Python, and from a file to its estimate in the shell and on the page."""

import os
import tempfile
from pathlib import Path

import h5py
import numpy as np
import scipy.io
from playwright.sync_api import sync_playwright

from benchmarks.harness import command, launch_browser, running_server
from benchmarks.page import until_drawn, visit
from benchmarks.timing import Batch, ms, once, table, timed
from sparsedash.io.arrays import read_arrays
from sparsedash.web.uploading import MOST_UPLOAD_BYTES

SIZES = (10, 100, 1000, 4000)
SOLVED_UP_TO = 1000
"""Past this the solver takes nearly all the time, whatever the format, so only one format goes on to it."""


def save_v73(path, arrays):
    with h5py.File(path, "w") as file:
        for name, array in arrays.items():
            stored = np.ascontiguousarray(array.T)
            if array.dtype.kind == "c":
                stored = stored.view([("real", float), ("imag", float)])
            file.create_dataset(name, data=stored, compression="gzip").attrs["MATLAB_class"] = np.bytes_("double")


FORMATS = {
    "`.mat` v7": ("mat", lambda path, arrays: scipy.io.savemat(path, arrays, do_compression=True)),
    "`.mat` v7.3": ("mat", save_v73),
    "`.npz`": ("npz", lambda path, arrays: np.savez(path, **arrays)),
    "`.npy`": ("npy", lambda path, arrays: np.save(path, *arrays.values())),
    "`.csv`": ("csv", lambda path, arrays: np.savetxt(path, *arrays.values(), "%.8g", ",")),
}


def written(batch, name, folder):
    suffix, save = FORMATS[name]
    arrays = {"A": batch.A, "y": batch.Y}
    files = {"problem": arrays} if suffix in ("mat", "npz") else {key: {key: array} for key, array in arrays.items()}
    for stem, content in files.items():
        save(folder / f"{stem}.{suffix}", content)
    return [folder / f"{stem}.{suffix}" for stem in files]


def uploaded(browser, url, paths):
    page = visit(browser, url + "/data")
    with page.expect_file_chooser() as chooser:
        page.click("text=Choose files")

    def upload():
        chooser.value.set_files(paths)
        opened = "name => document.querySelector('h1')?.textContent.includes(name)"
        page.wait_for_function(opened, arg=paths[0].name, polling=10, timeout=120_000)

    seconds = until_drawn(page, upload) / 1e3
    page.close()
    return seconds


def cell(name, N, field, browser, url):
    with tempfile.TemporaryDirectory() as folder:
        paths = written(Batch.draw(N, field, 1), name, Path(folder))
        seconds = [timed(lambda: [read_arrays(path, path.name) for path in paths])[0]]
        if N <= SOLVED_UP_TO or name == "`.npz`":
            assert sum(path.stat().st_size for path in paths) < MOST_UPLOAD_BYTES
            seconds += [once(command, "solve", *map(str, paths))[0], uploaded(browser, url, paths)]
    return " / ".join(map(ms, seconds))


def report():
    with sync_playwright() as playwright, running_server(os.environ["SPARSEDASH_CACHE_DIR"]) as server:
        browser = launch_browser(playwright)
        cases = ((name, field) for name in FORMATS for field in ("real", "complex"))
        table(
            "Files: ms to read in Python / to solve in the shell / to upload, solve and draw",
            ("Format", "Data", *(f"N = {N}" for N in SIZES)),
            ((name, field, *(cell(name, N, field, browser, server.url) for N in SIZES)) for name, field in cases),
        )
