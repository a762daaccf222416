import getpass
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np

from benchmarks.harness import Server, fetch, free_port, running_server
from sparsedash.recovery import DEFAULT_SOLVER
from tests.helpers import ROOT, planted, relative_error

PREFIX = "/course/cs"


@contextmanager
def behind_nginx(server, folder):
    """With the documented configuration, and all of its files in `folder`."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert program, "this test needs nginx"
    port, location = free_port(), (ROOT / "docs/nginx.conf").read_text().replace("http://127.0.0.1:8050", server.url)
    scratch = " ".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; user {getpass.getuser()}; pid nginx.pid; events {{}}\n"
        f"http {{ access_log off; {scratch} server {{ listen 127.0.0.1:{port};\n{location}}} }}"
    )
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            proxy = Server(process, port)
            proxy.url += PREFIX
            proxy.wait_until_up()
            yield proxy
        finally:
            process.terminate()


def test_nginx_serves_the_site_under_a_prefix_with_an_upload(visit, tmp_path):
    A, x, y = planted()
    np.savez(tmp_path / "scan.npz", A=A, y=y, past_the_default_limit=np.zeros((300, 300, 3)))
    env = {"SPARSEDASH_PREFIX": PREFIX, "SPARSEDASH_PROXIES": "1"}
    with running_server(tmp_path, env=env) as server, behind_nginx(server, tmp_path) as proxy:
        assert f'og:image" content="{proxy.url}/' in fetch(proxy.url + "/").decode()
        # A request that leaves the prefix fails the visit.
        here = visit("/data", origin=proxy.url).settle()
        here.page.set_input_files("input[type=file]", tmp_path / "scan.npz")
        here.page.wait_for_selector("h1:has-text('scan.npz')")
        with here.settle().page.expect_download() as download:
            here.page.click(f"[data-download='estimate-{DEFAULT_SOLVER}.npz']")
        assert download.value.suggested_filename == f"upload-estimate-{DEFAULT_SOLVER}.npz"
        assert relative_error(np.load(download.value.path())["x"], x) < 0.03
        assert here.page.url.startswith(proxy.url + "/data/upload")
        assert {cookie["path"] for cookie in here.page.context.cookies()} == {PREFIX + "/"}
