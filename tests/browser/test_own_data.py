import sys

import numpy as np
from scipy.io import loadmat, savemat

from benchmarks.harness import running_server
from sparsedash.estimate import DEFAULT_SOLVER
from tests.helpers import planted, relative_error


def test_uploading_a_file_and_downloading_the_result(visit, tmp_path):
    A, x, y = planted(field=complex)
    savemat(tmp_path / "<b>scan.mat", {"Phi": A, "b": y, "x_true": x})
    here = visit("/data", permissions=["clipboard-write"]).settle()
    with here.page.expect_file_chooser() as chooser:
        here.page.click("text=Choose files")
    chooser.value.set_files(tmp_path / "<b>scan.mat")
    here.page.wait_for_selector("h1:has-text('<b>scan.mat')")
    here.settle().page.wait_for_selector("#matrix-table:has-text('Coherence')")
    assert "finds 3 likely nonzeros" in here.text("#finding") and "Phi" in here.text("#select-A option:checked")
    with here.page.expect_download() as download:
        here.page.click(f"[data-download='estimate-{DEFAULT_SOLVER}.mat']")
    assert relative_error(np.ravel(loadmat(download.value.path())["x"]), x) < 0.02

    here.page.click("#copy-link")
    assert "not your file" in here.text("#notes")
    visit("/data/upload").page.wait_for_selector("text=No file yet")

    here.page.select_option("#select-y", "none")
    here.page.wait_for_selector("#mse-chart .trace")
    assert "genie" in here.settle().traces()
    here.page.click("text=Delete my file now")
    here.page.wait_for_selector("text=No file yet")


def test_the_lecture_examples_follow_their_sliders(visit):
    here = visit("/data/mri").settle()
    for name, value, address in (("sampling", 0.35, "data/radar"), ("separation", 4, "data/compare")):
        before = here.text("#finding")
        here.thumb(name).press("ArrowRight")
        here.settle(**{name: value}).page.wait_for_function(
            "text => document.querySelector('#finding').innerText !== text", arg=before
        )
        here.follow(address).settle()
    assert "gamp" in here.traces()


def test_a_local_function_joins_the_dashboard(visit, tmp_path):
    (tmp_path / "mine.py").write_text("def matched(A, y, noise_var):\n    return A.conj().T @ y\n")
    command = [sys.executable, "-m", "sparsedash", "serve", "--own", f"{tmp_path / 'mine.py'}:matched"]
    with running_server(tmp_path, command) as server:
        here = visit("/?methods=matched,genie&trials=4", origin=server.url).settle()
        assert len(here.traces()["matched"]["y"]) == 11 and "matched is" in here.text("#finding")
