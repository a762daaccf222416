"""`sparsedash solve`."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sparsedash.cli.arguments import Parser, Run, add_settings, destination, given
from sparsedash.params import Number, Parameter


def _output(text: str, inputs: Sequence[Path]) -> Path:
    from sparsedash.files.estimates import SUFFIXES
    from sparsedash.files.suffixes import checked_suffix

    path = destination(text)
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ValueError(f"cannot write {text}: it is an input")
    checked_suffix(path.suffix, SUFFIXES)
    return path


def _variables(paths: Sequence[Path], chosen: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, str | None]]:
    """The arrays, and the one that has each role."""
    from sparsedash.files.arrays import read_arrays
    from sparsedash.files.variables import ROLES, assign, is_vector, listing, sole_variable

    if len(paths) > len(ROLES):
        raise ValueError("give one file, or one each for A, y and the true x")
    contents = [read_arrays(path) for path in paths]
    shapes = [{name: array.shape for name, array in content.items()} for content in contents]
    if len(paths) == 1:
        roles = assign(shapes[0], {role: name or None for role, name in chosen.items()})
        if roles["y"] is None:
            raise ValueError(f"there is no y among {listing(shapes[0])}; name it with --y, or give its file too")
        return contents[0], roles
    if len(paths) == 2 and chosen.get("x"):
        raise ValueError("with separate files, --x needs a third")
    arrays, roles = {}, {}
    for role, path, content, shape in zip(ROLES, paths, contents, shapes, strict=False):
        name = sole_variable(role, shape, chosen.get(role) or None)
        roles[role] = label = str(path) if len(content) == 1 else f"{name} in {path}"
        arrays[label] = content[name]
    if [is_vector(array.shape) for array in arrays.values()][:2] == [True, False]:
        raise ValueError(f"{roles['A']} is a vector and {roles['y']} a matrix; give the file of A first")
    return arrays, roles


def _solver_settings() -> dict[str, Parameter]:
    from sparsedash.estimate import NOISE_VAR, PRIOR_OPTIONS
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
    from sparsedash.estimate import solve
    from sparsedash.files.estimates import estimate_bytes, per_problem
    from sparsedash.files.printout import FORMATS
    from sparsedash.files.variables import ROLES, Ambiguous, problem
    from sparsedash.solvers import SOLVERS

    parser.epilog = "The noise variance and L are learned where they are left out."
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="One file, or one each for A, y and x.")
    parser.add_argument("--solver", help=f"One of: {', '.join(SOLVERS)}.")
    parser.add_argument("--joint", action="store_true", help="The columns of y share one support.")
    parser.add_argument("--transpose", action="store_true", help="The file holds the transpose of A.")
    for role, meaning in zip(ROLES, ("matrix", "measurements", "true x, or '' for none"), strict=True):
        parser.add_argument(f"--{role}", dest=f"name_of_{role}", metavar="NAME", help=f"The variable of the {meaning}.")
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
            arrays, roles = _variables(arguments.files, chosen)
        except Ambiguous as error:
            raise ValueError(f"{error}; choose with --{error.role} NAME") from None
        A, y, truth = problem(arrays, roles, arguments.transpose)
        assert y is not None
        settings = given(arguments, (*known, "solver", "support", "joint"))
        estimate = solve(A, y, rescale=not arguments.no_rescale, **settings)
        if output:
            output.write_bytes(estimate_bytes(estimate, output.suffix))
        if "diverged" in per_problem(estimate)["status"]:
            print(f"sparsedash: {estimate.solver} diverged, so do not trust x; try another --solver", file=sys.stderr)
        sys.stdout.write(FORMATS[arguments.format](estimate, truth, roles))

    return run
