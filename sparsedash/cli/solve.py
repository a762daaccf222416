"""`sparsedash solve`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sparsedash.cli.arguments import Parser, Run, add_settings, destination, given
from sparsedash.params import Number, Parameter

_MEANINGS = (
    "The variable of the matrix.",
    "The variable of the measurements, or a table's column, by heading or by number from 1.",
    "The variable of the true x, or '' for none.",
)


def _output(text: str, inputs: Sequence[Path]) -> Path:
    from sparsedash.io.estimates import SUFFIXES
    from sparsedash.io.suffixes import checked_suffix

    path = destination(text)
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ValueError(f"cannot write {text}: it is an input")
    checked_suffix(path.suffix, SUFFIXES)
    return path


def _solver_settings() -> dict[str, Parameter]:
    from sparsedash.recovery import NOISE_VAR, PRIOR_OPTIONS
    from sparsedash.solvers import SOLVERS

    L = Number("L", "", None, "Nonzero entries in x, if known.", (1, float("inf")))
    own = {parameter.name: parameter for solver in SOLVERS.values() for parameter in solver.reads}
    # A sweep's `support` says how much to reveal of a drawn x; here it lists columns.
    own.pop("support", None)
    return {"noise_var": NOISE_VAR, "L": L} | own | {name: PRIOR_OPTIONS[name] for name in ("nu", "lam")}


def _indices(text: str) -> list[int]:
    try:
        return [int(index) for index in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError("list column indices, such as 3,17") from None


def prepare(parser: Parser) -> Run:
    from sparsedash.io.estimates import estimate_bytes
    from sparsedash.io.given import given_variables
    from sparsedash.io.printout import FORMATS
    from sparsedash.io.variables import ROLES, Ambiguous, problem
    from sparsedash.io.writing import write_file
    from sparsedash.recovery import solve
    from sparsedash.recovery.progress import terminal_progress
    from sparsedash.recovery.summary import trouble
    from sparsedash.solvers import SOLVERS

    parser.epilog = "The noise variance and L are learned where they are left out."
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="One file, or one each for A, y and x.")
    parser.add_argument("--solver", help=f"One of: {', '.join(SOLVERS)}.")
    parser.add_argument("--joint", action="store_true", help="The columns of y share one support.")
    parser.add_argument("--nonnegative", action="store_true", help="x is real and not negative.")
    parser.add_argument("--transpose", action="store_true", help="The file holds the transpose of A.")
    for role, meaning in zip(ROLES, _MEANINGS, strict=True):
        parser.add_argument(f"--{role}", dest=f"name_of_{role}", metavar="NAME", help=meaning)
    parser.add_argument("--support", type=_indices, help="Columns known to be in use, counted from 0.")
    parser.add_argument("--no-rescale", action="store_true", help="Take the units of y and of A as given.")
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("-o", "--output", help="Also save the estimate, as .mat, .npz or .csv.")
    known = _solver_settings()
    add_settings(parser, known.values())

    def run(arguments: argparse.Namespace) -> None:
        output = None if arguments.output is None else _output(arguments.output, arguments.files)
        chosen = {role: name for role in ROLES if (name := getattr(arguments, f"name_of_{role}")) is not None}
        try:
            arrays, roles, notes, names = given_variables(arguments.files, chosen, arguments.transpose)
        except Ambiguous as error:
            raise ValueError(f"{error}; choose with --{error.role} NAME") from None
        A, y, truth = problem(arrays, roles, arguments.transpose)
        assert y is not None
        settings = given(arguments, (*known, "solver", "support", "joint", "nonnegative"))
        settings |= {"rescale": not arguments.no_rescale, "names": None if arguments.transpose else names}
        with terminal_progress() as progress:
            estimate = solve(A, y, progress=progress, **settings)
        for note in notes:
            print(f"sparsedash: {note}", file=sys.stderr)
        if output:
            write_file(output, estimate_bytes(estimate, output.suffix))
        sys.stdout.write(FORMATS[arguments.format](estimate, truth, roles))
        if message := trouble(estimate, "max_iter" in settings):
            sys.stdout.flush()
            raise RuntimeError(message)

    return run
