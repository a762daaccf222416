import sys

import numpy as np
from scipy.io import loadmat, savemat

from benchmarks.harness import running_server
from sparsedash.recovery import DEFAULT_SOLVER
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
    assert "found 3 of" in here.text("#finding") and "Phi" in here.text("#select-A option:checked")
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


def test_two_tabs_a_busy_server_and_requests_that_fail(visit, server, tmp_path):
    A, _, y = planted()
    for name, sign in (("first", 1), ("second", -1)):
        np.savez(tmp_path / f"{name}.npz", A=A, y=sign * y)
    here = visit("/data/upload")
    busy = {"status": 503, "headers": {"Retry-After": "1"}}
    here.page.route("**/upload?chosen*", lambda route: route.fulfill(**busy), times=1)
    here.page.wait_for_selector("#drop")
    here.page.set_input_files("input[type=file]", tmp_path / "first.npz")
    here.page.wait_for_selector("h1:has-text('first.npz')")
    here.settle()

    # A chart that resizes asks again, and would learn of the second upload before the download does.
    here.page.route("**/live", lambda route: route.abort())
    file = {"name": "second.npz", "mimeType": "application/zip", "buffer": (tmp_path / "second.npz").read_bytes()}
    here.page.request.post(server.url + "/upload", headers={"X-Sparsedash": "1"}, multipart={"files": file})
    here.page.click(f"[data-download='estimate-{DEFAULT_SOLVER}.mat']")
    here.page.wait_for_selector("#notes:has-text('download failed'):has-text('replaced by second.npz')")
    here.page.unroute("**/live")
    here.page.select_option("#select-joint", "yes")
    here.page.wait_for_selector("h1:has-text('second.npz')")
    assert "replaced by second.npz" in here.settle().text("#notes")

    here.page.route("**/upload?path*", lambda route: route.abort())
    here.page.click("text=Delete my file now")
    here.page.wait_for_selector("#notes:has-text('Nothing was deleted')")
    here.page.route("**/export/**", lambda route: route.fulfill(status=502, content_type="text/html", body="<p>"))
    here.page.click("button.export[value=spikes]")
    here.page.wait_for_selector("#export-table:has-text('502')")
    here.page.click("[data-format=pdf]")
    here.page.wait_for_selector("#export-note:has-text('The download failed: The server answered 502')")
    here.faults[:] = [fault for fault in here.faults if not fault.startswith("Failed to load resource")]


def test_nothing_of_earlier_settings_stays_once_the_page_waits_or_fails(visit):
    here = visit("/?methods=sbl,genie&trials=4").settle()
    here.page.evaluate("sparsedash.live.load('methods=sbl,genie&N=400&trials=5000')")
    here.settle("waiting", N=400)
    assert "sbl" not in here.traces()

    here.page.route("**/live", lambda route: route.fulfill(status=500, body="It broke."))
    here.page.click("#run")
    here.settle("error").page.wait_for_function("() => !document.querySelector('#finding').innerText.trim()")
    assert here.page.locator("#mse-chart .trace").count() == 0
    here.page.unroute("**/live")
    here.page.evaluate("sparsedash.live.load('methods=sbl,genie&trials=4')")
    assert "sbl" in here.settle(N=100).traces()
    here.faults[:] = [fault for fault in here.faults if not fault.startswith("Failed to load resource")]
