import sys

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.harness import launch_browser, running_server
from tests.browser.visit import Visit
from tests.helpers import ROOT


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    command = sys.executable, "-m", "tests.fixed_pace"
    with running_server(tmp_path_factory.mktemp("served"), command, cwd=ROOT) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_browser(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens pages. Any console error, or any request to another host, fails the test."""
    visits = []

    def open_page(address="/", phone=False, origin=server.url, **options):
        viewport = {"width": 390, "height": 844} if phone else {"width": 1440, "height": 900}
        context = browser.new_context(viewport=viewport, has_touch=phone, **options)
        visits.append(Visit(context.new_page(), origin))
        visits[-1].page.goto(origin + address)
        return visits[-1]

    yield open_page
    faults = [fault for each in visits for fault in each.faults]
    for each in visits:
        each.page.context.close()
    assert faults == []
