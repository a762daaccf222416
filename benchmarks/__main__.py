"""`python -m benchmarks [PART ...]` prints the tables of the docs. Run it on an idle machine."""

import argparse
import compileall
import os
import platform
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.practice import KINDS

PARTS = (
    "listing",
    "peers",
    "methods",
    "commands",
    "interfaces",
    "files",
    "page",
    "published",
    "load",
    "default_solver",
    "coverage",
    "limit",
    "real_problems",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    choices = f"Any of {', '.join(PARTS)}. Default: all. real_problems can be followed by any of {', '.join(KINDS)}."
    choices += " published can be followed by a study's .md file."
    parser.add_argument("parts", nargs="*", metavar="PART", help=choices)
    words = parser.parse_args().parts or PARTS
    following = {
        "real_problems": [word for word in words if word in KINDS],
        "published": [word for word in words if word.endswith(".md")],
    }
    parts = [word for word in words if not any(word in following.get(part, ()) for part in words)]
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")
    # An installed package has its bytecode, so start-up is timed with it.
    compileall.compile_dir(Path(__file__).parents[1] / "sparsedash", quiet=1)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    # No time should include a compiler.
    subprocess.run([sys.executable, "-m", "sparsedash", "compile"], check=True, stdout=subprocess.DEVNULL)
    modules = [import_module(f"benchmarks.{part}") for part in parts]
    from threadpoolctl import threadpool_limits

    with tempfile.TemporaryDirectory() as cache, threadpool_limits(1):
        os.environ["SPARSEDASH_CACHE_DIR"] = cache
        for part, module in zip(parts, modules, strict=True):
            module.report(*following.get(part, ()))


if __name__ == "__main__":
    main()
