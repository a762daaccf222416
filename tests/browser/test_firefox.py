"""Playwright drives only its own build of Firefox, so the stock one is driven through Marionette."""

import shutil
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

import sparsedash
from benchmarks.harness import free_port

SETTLED = "return document.querySelector('#status')?.dataset.state === 'done' && location.search"
CURVE = "return document.querySelector('#mse-chart .js-plotly-plot').data.find((trace) => trace.meta === 'gamp').y"
LINES = "return [...document.querySelectorAll('#mse-chart .js-line')].map((line) => line.getAttribute('d'))"


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    assert program, "This test needs Firefox on the PATH."
    port = free_port()
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    with subprocess.Popen([program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]) as process:
        try:
            client = Marionette(port=port)
            client.start_session(timeout=90)
            client.set_window_rect(width=1440, height=900)
            yield client
            client.delete_session()
        finally:
            process.terminate()


def test_in_firefox_the_chart_follows_a_dragged_slider(firefox, server):
    def read(script):
        return firefox.execute_script(script, sandbox=None)

    firefox.navigate(server.url + "/?trials=4&methods=gamp,genie")
    wait = Wait(firefox, timeout=90)
    wait.until(lambda _: read(SETTLED) and read(LINES))
    before = read(LINES)

    thumb = wait.until(lambda _: firefox.find_elements(By.CSS_SELECTOR, "#control-M [role=slider]"))[0]
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=thumb).pointer_down().pointer_move(60, 0, origin="pointer").pointer_up().perform()
    wait.until(lambda _: (link := read(SETTLED)) and "M=50" not in link)

    M = int(firefox.find_element(By.ID, "box-M").get_property("value"))
    rows = sparsedash.sweep(M=M, trials=4, methods="gamp").rows
    assert M > 60 and f"M={M}" in firefox.get_url()
    assert read(CURVE) == pytest.approx([row["mse_db"] for row in rows], abs=1e-3)
    assert read(LINES) != before
