"""From a bare Python 3.11 or newer: `python scripts/run.py serve`, or `python scripts/run.py test`.

Both install what they need into .venv first. Further arguments go to `sparsedash serve` or to pytest.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def call(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install(requirements: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in (requirements, "pyproject.toml"))
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {requirements} into .venv", flush=True)
    venv.create(VENV, with_pip=True)
    call(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", requirements)
    call(PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ".")
    stamp.touch()


def apt_install(package: str) -> None:
    root = [] if os.geteuid() == 0 else ["sudo"]
    call(*root, "apt-get", "update", "-qq")
    call(*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", package)


def install_browser() -> None:
    if os.environ.get("SPARSEDASH_BROWSER") or any(map(shutil.which, BROWSERS)):
        return
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split():
        apt_install("chromium")
    else:
        call(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def install_redis() -> None:
    if shutil.which("redis-server"):
        return
    if not shutil.which("apt-get"):
        sys.exit("The tests need redis-server on the PATH; Homebrew and conda-forge both have it.")
    apt_install("redis-server")


def main(command: str = "", *arguments: str) -> None:
    # Packages are installed uncompiled, so without saved bytecode every process would compile them afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if command == "serve":
        install("requirements.txt")
        server = [PYTHON, "-m", "sparsedash", "serve", *arguments]
        if os.name == "nt":
            call(*server)
        else:
            os.execv(PYTHON, server)
    elif command == "test":
        install("requirements-dev.txt")
        install_browser()
        install_redis()
        call(PYTHON, "-m", "ruff", "check")
        call(PYTHON, "-m", "ruff", "format", "--check")
        call(PYTHON, "-m", "mypy")
        call(PYTHON, "-m", "pytest", "--numprocesses", "2", "--dist", "worksteal", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
