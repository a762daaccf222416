"""`sparsedash sweep`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from sparsedash.cli import printouts
from sparsedash.cli.arguments import Parser, Run, add_settings, destination, given
from sparsedash.cli.own import add_own, add_own_experiment, labelled, load_function, own_experiment
from sparsedash.cli.process import output_diverted
from sparsedash.params import split


def _methods(listed: Any, own: list[str]) -> list[tuple[str | None, Any]]:
    keys = [(label, load_function(each) if ".py:" in each else each) for label, each in map(labelled, split(listed))]
    return [*((label, load_function(each)) for label, each in map(labelled, own)), *keys]


def _reads_a_file(arguments: argparse.Namespace) -> bool:
    """Every function of the user's is given as FILE.py:FUNCTION, whichever flag takes it."""
    return any(isinstance(value, Path) or ".py:" in str(value) for value in vars(arguments).values())


def prepare(parser: Parser) -> Run:
    from sparsedash.api import sweep
    from sparsedash.compute.batch import WORKERS
    from sparsedash.experiment.plan import plan
    from sparsedash.experiment.settings import parameters
    from sparsedash.io.suffixes import checked_suffix
    from sparsedash.io.tables import FORMATS, as_text
    from sparsedash.study.sweep_result import SUFFIXES

    parser.epilog = (
        "Any number given as a list (0,10,20) is swept, and two lists give every pair. With no list, --snr 20 is one"
        " point, and no --snr is -10 to 40 dB. Left out, M is N/2 and L is N/20. In --methods and --own, LABEL= before"
        " a method names it."
    )
    known = {parameter.name: parameter for parameter in (*parameters().values(), WORKERS)}
    add_settings(parser, known.values())
    parser.add_argument("-A", "--A", type=Path, metavar="FILE", help="Your own matrix. It fixes N, M and the field.")
    add_own(parser)
    add_own_experiment(parser)
    parser.add_argument("--format", choices=FORMATS, default="table", help="CSV and JSON have every column.")
    parser.add_argument("--per-trial", action="store_true", help="Print one row for each trial.")
    parser.add_argument("-o", "--output", help=f"Also save the chart or the rows, as .{', .'.join(SUFFIXES)}.")
    parser.add_argument("--no-cache", action="store_true", help="Neither read nor write the disk cache.")

    def run(arguments: argparse.Namespace) -> None:
        settings = given(arguments, known)
        if arguments.output:
            checked_suffix(destination(arguments.output).suffix, SUFFIXES)
        with output_diverted():
            settings |= own_experiment(arguments)
            if arguments.own and "methods" not in settings:
                settings["methods"] = (
                    () if arguments.problem else plan(settings | {"workers": None})[0].settings["methods"]
                )
            if "methods" in settings:
                settings["methods"] = _methods(settings["methods"], arguments.own)
            if arguments.A:
                from sparsedash.io.matrix import load_matrix

                settings["A"] = load_matrix(arguments.A)
            result = sweep(**settings, cache=not arguments.no_cache, progress=True)
        rows = (
            result.trials if arguments.per_trial else result.brief_rows if arguments.format == "table" else result.rows
        )
        sys.stdout.write(text := as_text(rows, result.settings, arguments.format))
        if arguments.output:
            result.save(arguments.output)
        elif arguments.printout_key and not _reads_a_file(arguments):
            printouts.remember(arguments.printout_key, text)

    return run
