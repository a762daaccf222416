"""`sparsedash new`."""

import argparse
import os
import re
import shlex
from importlib.resources import files
from pathlib import Path

from sparsedash.cli.arguments import Parser, Run

EXAMPLES = {"direction-finding": "doa.py"}
"""The studies that can be copied out, each with its Python file."""


def _write(study: Path, example: str | None) -> Path:
    """Returns the Python file. The starter's is named after the study, so that a folder can hold several."""
    if study.suffix.lower() != ".md":
        raise ValueError(f"a study is a Markdown file, so its name must end in .md, and {study} does not")
    if example:
        folder, source = files("sparsedash") / "studies" / example, EXAMPLES[example]
        code = study.with_name(source)
    else:
        folder, source = files("sparsedash.study.starter"), "solver.py"
        code = study.with_name(re.sub(r"\W", "_", study.stem) + "_solver.py")
    for path in (study, code):
        if os.path.lexists(path):
            way_out = "folder" if example and path == code else "name"
            raise ValueError(f"{path} exists already, and is left as it is; choose another {way_out} for the study")
    study.parent.mkdir(parents=True, exist_ok=True)
    for path, name in ((code, source), (study, "study.md")):
        text = folder.joinpath(name).read_text(encoding="utf-8")
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace("SOLVER_FILE", code.name))
    return code


def prepare(parser: Parser) -> Run:
    parser.add_argument("study", nargs="?", type=Path, default=Path("study.md"), help="Default: study.md.")
    parser.add_argument("--example", choices=EXAMPLES, help="Copy a finished study, in place of the starter.")

    def run(arguments: argparse.Namespace) -> None:
        code, study = _write(arguments.study, arguments.example), shlex.quote(str(arguments.study))
        print(f"Wrote {arguments.study}, and its {'code' if arguments.example else 'solver'} in {code}.")
        print(f"See it as you edit:  sparsedash serve {study}")
        print(f"Make a static site:  sparsedash publish {study} -o site")

    return run
