"""The command line. A command imports what it needs only once it is chosen, so that `--help` is instant."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial

from sparsedash.cli import compile, figure, new, printouts, publish, report, serve, solve, sweep, warm
from sparsedash.cli.arguments import Parser, Run
from sparsedash.cli.process import current_folder_last, print_in_utf8
from sparsedash.compute.loading import loading_for_good
from sparsedash.version import __version__

COMMANDS: dict[str, tuple[str, Callable[[Parser], Run]]] = {
    "serve": ("Serve the dashboard.", serve.prepare),
    "publish": ("Write a study, or the built-in site, as static files that need no server.", publish.prepare),
    "sweep": ("Print the MSE of solvers, and bounds, over a range of one setting.", sweep.prepare),
    "solve": ("Estimate a sparse x from your own A and y.", solve.prepare),
    "figure": ("Compute a figure of the sources, and save it or print its numbers.", figure.prepare),
    "new": ("Start a study of your own: a Markdown file, and a solver beside it.", new.prepare),
    "report": ("Write every figure into one HTML file that opens offline.", report.prepare),
    "warm": ("Fill the cache for every figure and question.", warm.prepare),
    "compile": ("Compile the solvers' kernels ahead of their first use.", compile.prepare),
}


def _attach_negatives(words: Sequence[str]) -> list[str]:
    """argparse would take the `-10,0` of `--snr -10,0` for a flag."""
    joined: list[str] = []
    for word in words:
        if joined and re.match(r"-[\d.]", word) and re.fullmatch(r"--?[A-Za-z][\w-]*", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser(words: Sequence[str]) -> Parser:
    """With the flags of the chosen command only."""
    parser = Parser(prog="sparsedash", description="See how close sparse recovery comes to its limits.")
    parser.add_argument("--version", action="version", version=f"sparsedash {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, prepare) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words[:1] == [name]:
            command.set_defaults(run=prepare(command))
    return parser


def _load(words: Sequence[str]) -> Callable[[], object]:
    """Imports what the command needs, and returns its work."""
    if (key := printouts.key_of(words)) and (text := printouts.recall(key)):
        return partial(sys.stdout.write, text)
    arguments = _parser(words).parse_args(words)
    arguments.printout_key = key
    return partial(arguments.run, arguments)


@current_folder_last()
def main(argv: Sequence[str] | None = None) -> int:
    print_in_utf8()
    try:
        # With `argv`, the process is a caller's.
        with loading_for_good() if argv is None else nullcontext():
            work = _load(_attach_negatives(sys.argv[1:] if argv is None else argv))
        work()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, RuntimeError) as error:
        print(f"sparsedash: {error}", file=sys.stderr)
        return 1 if isinstance(error, RuntimeError) else 2
    except KeyboardInterrupt:
        return 130
    return 0
