import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from packaging.requirements import Requirement
from plotly.offline import get_plotlyjs_version

from benchmarks.harness import fetch, running_server
from scripts import run
from sparsedash.web.static import PLOTLY_PATH
from tests.helpers import ROOT
from tests.hosting.servers import WAITRESS, survivors, upload

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(("name", "extras"), [("requirements.txt", []), ("requirements-dev.txt", ["dev"])])
def test_pins_satisfy_pyproject(name, extras):
    pins = dict(re.findall(r"^([\w.-]+)==([^\s;]+)", (ROOT / name).read_text(), re.MULTILINE))
    wanted = PROJECT["dependencies"] + [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    for requirement in map(Requirement, wanted):
        assert requirement.name == "sparsedash" or pins[requirement.name] in requirement.specifier


@pytest.mark.parametrize("arguments", [["app.py"], ["-m", "gunicorn", "app:server"], WAITRESS[1:]], ids=str)
def test_each_way_to_serve_is_local_warms_the_cache_and_leaves_no_process(arguments, tmp_path):
    with running_server(tmp_path, [sys.executable, *arguments], cwd=ROOT) as server:
        assert b"<title>sparsedash</title>" in fetch(server.url)
        listening = [c.laddr.ip for c in server.processes()[0].net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        while not any(tmp_path.glob("*/*")):
            assert fetch(server.url + "/healthz") == b"ok"
        processes = server.processes()
    assert survivors(processes) == []


def test_the_wheel_serves_the_page_with_its_assets(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    (site / "sparsedash/assets/marker.css").write_text("/* only in the wheel */")
    with running_server(tmp_path, env={"PYTHONPATH": os.fspath(site)}, cwd=tmp_path) as server:
        index = fetch(server.url).decode()
        assert "marker.css" in index and "base.css" in index
        for path in filter(lambda path: path.is_file(), (ROOT / "assets").rglob("*")):
            assert fetch(f"{server.url}/{path.relative_to(ROOT).as_posix()}") == path.read_bytes()


def test_the_bundled_plotly_has_the_major_version_that_the_tests_validate_charts_against():
    assert f"-{get_plotlyjs_version().split('.')[0]}." in PLOTLY_PATH


def test_the_container_works_under_an_imposed_user_and_so_does_its_health_check(tmp_path):
    steps = dict(re.findall(r"^(\w+) (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.MULTILINE))
    assert steps["USER"].split(":")[0] not in ("root", "0")
    check = [sys.executable, *json.loads(steps["HEALTHCHECK"].partition("CMD")[2])[1:]]
    # Such a user can write to /tmp, for which `tmp_path` stands, and has no home.
    image = dict(re.sub("=/(tmp|app)/", f"={tmp_path}/", pair).split("=") for pair in steps["ENV"].split())
    del image["PORT"]
    homeless = {"HOME": os.devnull, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "SPARSEDASH_CACHE_DIR": ""}
    command = [sys.executable, "-m", "gunicorn", "app:server"]
    with running_server(tmp_path, command, env=homeless | image, cwd=ROOT) as server:
        upload(server)
        assert list(tmp_path.glob("*/sparsedash-cells"))
        environment = os.environ | {"PORT": str(server.port)}
        assert subprocess.run(check, env=environment).returncode == 0
    assert subprocess.run(check, env=environment, capture_output=True).returncode == 1


def test_compose_starts_on_one_core_and_trusts_the_proxy_that_it_needs():
    defaults = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", (ROOT / "compose.yaml").read_text())
    dashboard = yaml.safe_load(defaults)["services"]["dashboard"]
    assert dashboard["cpus"] <= 1 and dashboard["environment"]["SPARSEDASH_PROXIES"] == 1
    # With a port open to the network, visitors could then forge their address.
    assert all(port.startswith("127.0.0.1:") for port in dashboard["ports"])


def test_every_file_that_names_a_python_names_the_same_one():
    version = (ROOT / ".python-version").read_text().strip()
    assert PROJECT["requires-python"] == f">={version}"
    for name in "Dockerfile", "docs/github-pages.yml", "requirements.txt", "requirements-dev.txt":
        assert re.findall(r"python(?:-version)?[: \"]+(3\.\d+)", (ROOT / name).read_text()) == [version], name


@pytest.mark.parametrize(("made_by", "is_kept"), [("3.11.7", False), (f"{run.VERSION}.0", True), (run.VERSION, True)])
def test_only_an_environment_of_another_python_is_emptied(made_by, is_kept, tmp_path, monkeypatch):
    (tmp_path / "pyvenv.cfg").write_text(f"version = {made_by}\n")
    (added := tmp_path / "added.txt").touch()
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "call", lambda *command: subprocess.run([*command, "--without-pip"], check=True))
    run.create_venv()
    assert added.exists() == is_kept and f"version = {run.VERSION}." in (tmp_path / "pyvenv.cfg").read_text()


def test_a_missing_python_is_named(monkeypatch):
    monkeypatch.setattr(run, "VERSION", "3.99")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match=r"needs Python 3\.99"):
        run.base_python()
