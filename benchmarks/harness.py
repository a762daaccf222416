"""A real command, server and browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager

import psutil

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch_browser(playwright):
    """The system's Chromium if there is one, else Playwright's own. With neither, this raises."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("SPARSEDASH_BROWSER") or next(filter(None, found), None)
    return playwright.chromium.launch(executable_path=path, args=QUIET)


def command(*words, cache=None):
    environment = os.environ | ({"SPARSEDASH_CACHE_DIR": cache} if cache else {})
    subprocess.run([sys.executable, "-m", "sparsedash", *words], env=environment, check=True, stdout=subprocess.DEVNULL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=20) as response:
        return response.read()


class Server:
    def __init__(self, process, port):
        self.process, self.port, self.url = process, port, f"http://127.0.0.1:{port}"

    def processes(self):
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def megabytes(self):
        """Resident memory summed over all its processes, so shared pages count more than once."""
        return sum(process.memory_info().rss for process in self.processes()) / 2**20

    def wait_until_up(self):
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if fetch(self.url + "/healthz") == b"ok":
                    return
            except OSError:
                time.sleep(0.05)
        raise RuntimeError("the server did not start")


@contextmanager
def running_server(cache, command=(sys.executable, "-m", "sparsedash", "serve"), port=None, env=(), **options):
    port = port or free_port()
    environment = os.environ | {"PORT": str(port), "SPARSEDASH_CACHE_DIR": str(cache)} | dict(env)
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, **options)
    try:
        server = Server(process, port)
        server.wait_until_up()
        yield server
    finally:
        process.terminate()
        process.wait(20)
