"""From a bare Python: `python scripts/run.py serve`, or `python scripts/run.py test`.

Both install what they need into .venv first, which is all that `install` does. It gets the Python that
.python-version names, whichever runs this script. Further arguments go to `sparsedash serve` or to pytest.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
VERSION = (ROOT / ".python-version").read_text().strip()
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
CHROMIUM = ("chromium", "chromium-browser", "google-chrome")
PROGRAMS: dict[tuple[str, ...], tuple[str, ...]] = {
    CHROMIUM: ("chromium",),
    ("firefox", "firefox-esr"): ("firefox-esr",),
    ("nginx",): ("nginx-light",),
    ("pdflatex",): ("texlive-latex-base", "texlive-latex-recommended"),
    ("redis-server",): ("redis-server",),
}
"""What the tests run, by the names that it goes by, with its Debian packages."""


def call(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def base_python() -> list[str]:
    if sys.version.startswith(f"{VERSION}."):
        return [sys.executable]
    command = ["py", f"-{VERSION}"] if os.name == "nt" else [f"python{VERSION}"]
    if not shutil.which(command[0]):
        sys.exit(f"sparsedash needs Python {VERSION}, and {command[0]} is not on the PATH. Install it, and try again.")
    return command


def create_venv() -> None:
    """One that another Python made is emptied, since it would go on running that Python."""
    settings = VENV / "pyvenv.cfg"
    is_outdated = settings.exists() and f"= {VERSION}" not in settings.read_text()
    call(*base_python(), "-m", "venv", *["--clear"] * is_outdated, str(VENV))


def install(requirements: str) -> None:
    kernels = *ROOT.glob("sparsedash/chains/*.py"), *ROOT.glob("sparsedash/solvers/compiled/*.py")
    sources = ROOT / requirements, ROOT / "pyproject.toml", ROOT / ".python-version", *sorted(kernels)
    wanted = b"".join(path.read_bytes() for path in sources)
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {requirements} into .venv", flush=True)
    create_venv()
    call(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--requirement", requirements)
    call(PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ".")
    call(PYTHON, "-m", "sparsedash", "compile")
    stamp.touch()


def apt_install(*packages: str) -> None:
    root = [] if os.geteuid() == 0 else ["sudo"]
    call(*root, "apt-get", "update", "-qq")
    options = "-y", "-qq", "--no-install-recommends"
    call(*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", *options, *packages)


def install_programs() -> None:
    """On Debian, whatever is missing. Elsewhere only Chromium can be fetched."""
    # nginx lives in sbin, which a user's PATH may leave out.
    os.environ["PATH"] += os.pathsep + "/usr/sbin"
    missing = [names for names in PROGRAMS if not any(map(shutil.which, names))]
    if os.environ.get("SPARSEDASH_BROWSER") and CHROMIUM in missing:
        missing.remove(CHROMIUM)
    release = Path("/etc/os-release")
    if missing and release.exists() and "ID=debian" in release.read_text().split():
        apt_install(*(package for names in missing for package in PROGRAMS[names]))
    elif others := [names[0] for names in missing if names != CHROMIUM]:
        sys.exit(f"The tests need these on the PATH: {', '.join(others)}.")
    elif missing:
        call(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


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
    elif command == "install":
        install("requirements-dev.txt")
    elif command == "test":
        install("requirements-dev.txt")
        install_programs()
        call(PYTHON, "-m", "ruff", "check")
        call(PYTHON, "-m", "ruff", "format", "--check")
        call(PYTHON, "-m", "mypy")
        call(PYTHON, "-m", "pytest", "--numprocesses", "2", "--dist", "worksteal", *arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
