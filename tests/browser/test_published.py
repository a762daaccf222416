import csv
from pathlib import Path
from urllib.parse import quote

import pytest

import sparsedash
from benchmarks.harness import command
from benchmarks.static_host import hosted

SOLVER = "def matched(A, y, noise_var):\n    return A.conj().T @ y\n"
STUDY = r"""# Greed against $\ell_0$
```figure
title = "OMP against noise"
N = 20
trials = 6
snr = [0, 10, 20]
methods = ["omp", "genie", "mine.py:matched"]
show = ["mse", "penalty"]
sliders = { snr = [0, 10, 20], L = [2, 3], M = [10, 14] }
```
"""
LEGEND_IS_INSIDE = """() => {
  const box = (name) => document.querySelector(name).getBoundingClientRect();
  const [chart, legend, last] = ['.js-plotly-plot', '.legend .bg', '.traces:last-child .legendtext'].map(box);
  return legend.left >= chart.left && legend.right <= chart.right && last.bottom <= chart.bottom;
}"""


def swept(**settings):
    def matched(A, y, noise_var):
        return A.conj().T @ y

    return sparsedash.sweep(N=20, trials=6, snr=[0, 10, 20], methods=["omp", "genie", matched], **settings).rows


def assert_shows(visit, **settings):
    curve = visit.traces("figure-1--mse-chart")["matched"]
    assert curve["y"] == pytest.approx([row["mse_db"] for row in swept(**settings)[-3:]], abs=1e-3)
    return curve


def settled(visit):
    visit.page.wait_for_selector("[data-part=status][data-state=done]", state="attached")
    return visit


def press(visit, name, key):
    visit.page.press(f"[data-setting={name}] [role=slider]", key)
    settled(visit)


def download(page, suffix):
    with page.expect_download() as started:
        page.click(f"#export [data-format={suffix}]")
    return Path(started.value.path()).read_bytes()


def test_a_study_with_its_own_solver_is_read_from_a_sub_path_and_from_disk(tmp_path, visit):
    (tmp_path / "mine.py").write_text(SOLVER)
    (tmp_path / "study.md").write_text(STUDY)
    command("publish", str(tmp_path / "study.md"), "-o", str(site := tmp_path / "my site"), "--workers", "2")
    assert (site / ".nojekyll").exists()

    with hosted(site) as url:
        page = (reader := settled(visit("/", origin=url.rstrip("/")))).page
        assert page.locator("script[src^='assets/']:not([src*=vendor])").count() == 2
        light = assert_shows(reader, L=2, M=10)["line"]["color"]
        sentence = reader.text("[data-part=finding]")
        press(reader, "L", "ArrowRight")
        press(reader, "M", "ArrowRight")
        press(reader, "snr", "End")
        assert_shows(reader, L=3, M=14)
        assert sentence != (sentence := reader.text("[data-part=finding]"))
        assert "20 dB" in reader.text("[data-part=penalty-title]")
        assert "seed 1" in reader.text("[data-part=evidence]")

        page.click("#figure-1 [data-action=share]")
        page.wait_for_function("document.querySelector('#share-qr').naturalWidth > 0")
        link = reader.text("#share-link")
        assert link == page.url
        page.keyboard.press("Escape")
        page.click("#present")
        page.wait_for_function("document.querySelector('.js-plotly-plot').layout.font.size === 20")

    # The same link, on a phone in the dark, with the host gone.
    address = "/index.html" + link.removeprefix(url)
    page = (reader := settled(visit(address, True, "file://" + quote(site.as_posix()), color_scheme="dark"))).page
    assert assert_shows(reader, L=3, M=14)["line"]["color"] != light
    assert reader.text("[data-part=finding]") == sentence
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(LEGEND_IS_INSIDE)
    page.set_viewport_size({"width": 740, "height": 844})
    page.wait_for_function("document.querySelector('.js-plotly-plot').layout.width > 700")
    page.wait_for_function(LEGEND_IS_INSIDE)
    press(reader, "M", "ArrowLeft")
    assert_shows(reader, L=3, M=10)

    page.click("[data-action=export][value=mse]")
    rows = list(csv.DictReader(download(page, "csv").decode().splitlines()))
    assert [float(row["mse_db"]) for row in rows] == [row["mse_db"] for row in swept(L=3, M=10)]
    assert rows[0]["version"] == sparsedash.__version__
    assert download(page, "png").startswith(b"\x89PNG")
    assert b"matched" in download(page, "svg")
    assert all(words in reader.text("#export-recipe") for words in ("sparsedash sweep", "-L 3", "mine.py:matched"))
