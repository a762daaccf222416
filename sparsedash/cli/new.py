"""`sparsedash new`."""

import argparse
import os
import re
import shlex
from importlib.resources import files
from pathlib import Path

from sparsedash.cli.arguments import Parser, Run


def _write_starter(study: Path) -> Path:
    """Returns the solver's file. It is named after the study, so that a folder can hold several."""
    if study.suffix.lower() != ".md":
        raise ValueError(f"a study is a Markdown file, so its name must end in .md, and {study} does not")
    solver = study.with_name(re.sub(r"\W", "_", study.stem) + "_solver.py")
    for path in (study, solver):
        if os.path.lexists(path):
            raise ValueError(f"{path} exists already, and is left as it is; choose another name for the study")
    study.parent.mkdir(parents=True, exist_ok=True)
    for path, name in ((solver, "solver.py"), (study, "study.md")):
        text = files("sparsedash.study.starter").joinpath(name).read_text(encoding="utf-8")
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("SOLVER_FILE", solver.name))
    return solver


def prepare(parser: Parser) -> Run:
    parser.add_argument("study", nargs="?", type=Path, default=Path("study.md"), help="Default: study.md.")

    def run(arguments: argparse.Namespace) -> None:
        solver, study = _write_starter(arguments.study), shlex.quote(str(arguments.study))
        print(f"Wrote {arguments.study}, and its solver in {solver}.")
        print(f"See it as you edit:  sparsedash serve {study}")
        print(f"Make a static site:  sparsedash publish {study} -o site")

    return run
