import sys

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness import running_server
from tests.browser.visit import Visit

FIGURE = """```figure
caption = "As $L$ grows."
N = 20
M = 10
snr = [0, 20]
trials = 4
methods = ["omp", "mine.py:solver"]
sliders = { L = [1, 2, 3] }
```
"""
STUDY = "# A study\n$$y = Ax \\tag{1}$$\n\n" + FIGURE + "\nSome text.\n" * 60 + FIGURE + "\nMore text.\n" * 30


def test_a_study_is_read_moved_and_reloaded(browser, tmp_path):
    study, code = tmp_path / "study.md", tmp_path / "mine.py"
    study.write_text(STUDY)
    code.write_text("def solver(A, y, noise_var):\n    return 0 * A[0]\n")
    command = [sys.executable, "-m", "sparsedash", "serve", str(study)]
    with running_server(tmp_path / "cache", command) as server, browser.new_context() as context:
        here = Visit(page := context.new_page(), server.url)
        slider = page.locator("#figure-2 [role=slider]")

        def curve(key):
            page.wait_for_function("() => document.querySelectorAll('.status[data-state=done]').length === 2")
            return here.traces("figure-2--mse-chart")[key]["y"]

        def place():
            return page.locator("#figure-2").bounding_box()["y"]

        page.goto(f"{server.url}/?figure-1.L=9")
        before = curve("omp")  # Far below the screen, and drawn all the same.
        assert "L does not stop at “9”; using 3" in here.text("#notes")
        expect(page.locator(".katex")).to_have_count(3, timeout=60_000)
        found = Axe().run(page).response["violations"]
        assert not [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")]

        slider.press("ArrowRight")
        assert curve("omp") != before
        assert page.url == f"{server.url}/?figure-1.L=3&figure-2.L=2#figure-2"

        page.click("#notes button")
        page.locator("#figure-2").evaluate("figure => scrollBy(0, figure.getBoundingClientRect().top + 120)")
        before, top = curve("solver"), place()
        with page.expect_event("load"):
            code.write_text("def solver(A, y, noise_var):\n    return 0 * A[0] + 100\n")
        assert min(curve("solver")) > max(before) + 30
        expect(slider).to_have_attribute("aria-valuetext", "2")
        assert abs(place() - top) < 3

        study.write_text(STUDY.replace("N = 20", "N = -1", 1))
        expect(page.locator("#mistake")).to_contain_text("study.md:6: N must be", timeout=60_000)
        before = curve("omp")
        slider.press("End")
        assert curve("omp") != before
        with page.expect_event("load"):
            study.write_text(STUDY.replace("A study", "Mended"))
        assert (here.text("h1"), here.text("#mistake")) == ("Mended", "")

        page.click("#figure-2 .lead > [data-action=present]")
        page.keyboard.press("p")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#figure-2")).to_be_hidden()
        page.keyboard.press("q")
        assert here.text("#share-link") == f"{server.url}/?figure-1.L=2&figure-2.L=3#figure-1"
        page.wait_for_function("() => document.querySelector('#share-qr').naturalWidth")
        assert here.faults == []
