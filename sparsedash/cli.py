"""The command line. A command imports what it needs only once it is chosen, so that `--help` is instant."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from sparsedash.params import Choice, Number, Parameter, flag, spell
from sparsedash.version import __version__

Run = Callable[[argparse.Namespace], None]
PORT = Number("port", "Port", 8050, "", (1, 65535), whole=True)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _add_settings(parser: Parser, parameters: Iterable[Parameter]) -> None:
    for parameter in parameters:
        name = parameter.name
        options = f" One of: {', '.join(parameter.options)}." if isinstance(parameter, Choice) else ""
        default = "" if parameter.default is None else f" Default: {spell(parameter.default)}."
        flags = dict.fromkeys((flag(name), f"--{name}"))
        parser.add_argument(*flags, dest=name, help=(parameter.help + options + default).replace("%", "%%"))


def _serve(parser: Parser) -> Run:
    parser.add_argument("--host", default="127.0.0.1", help="Default: 127.0.0.1, this machine only.")
    parser.add_argument("--port", default=os.environ.get("PORT") or PORT.default, help="Default: $PORT, or 8050.")

    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.web.server import serve

        serve(arguments.host, PORT.parse(arguments.port))

    return run


def _sweep(parser: Parser) -> Run:
    from sparsedash.api import sweep
    from sparsedash.compute.batch import WORKERS
    from sparsedash.experiments.settings import parameters
    from sparsedash.files.tables import FORMATS

    parser.epilog = (
        "Of --snr, -N, -M, -L and -b, the one given as a list (0,10,20) is swept. With no list, --snr 20 is "
        "one point, and no --snr is -10 to 40 dB. Left out, M is N/2 and L is N/20."
    )
    known = [*parameters().values(), WORKERS]
    _add_settings(parser, known)
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--no-cache", action="store_true", help="Neither read nor write the disk cache.")

    def run(arguments: argparse.Namespace) -> None:
        settings = {parameter.name: getattr(arguments, parameter.name) for parameter in known}
        result = sweep(**settings, cache=not arguments.no_cache, progress=True)
        sys.stdout.write(FORMATS[arguments.format](result.rows, result.settings))

    return run


def _destination(text: str) -> Path:
    """Checked before the work starts, so that none is lost to a typing slip."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"cannot write {text}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
    return path


def _figure(parser: Parser) -> Run:
    from sparsedash.api import figure
    from sparsedash.catalogue.explore import EXPLORE
    from sparsedash.catalogue.index import EXHIBITS
    from sparsedash.files.export import MEDIA_TYPES, check_format
    from sparsedash.files.tables import FORMATS

    parser.add_argument("id", nargs="?", help="Such as thesis-4.3, or `explore` for any view of that page.")
    parser.add_argument("--list", action="store_true", help="Print each id with its title.")
    parser.add_argument(
        "-o", "--output", help=f"A file ending in .{', .'.join(MEDIA_TYPES)}. Without it, numbers print."
    )
    parser.add_argument("--chart", help="Which chart, where a figure has several.")
    parser.add_argument("--format", choices=FORMATS, default="table")
    known = {name: p for exhibit in (*EXHIBITS.values(), EXPLORE) for name, p in exhibit.parameters().items()}
    _add_settings(parser, known.values())

    def run(arguments: argparse.Namespace) -> None:
        if arguments.list:
            width = max(map(len, EXHIBITS))
            print(*(f"{key:{width}}  {exhibit.title}" for key, exhibit in EXHIBITS.items()), sep="\n")
            return
        if not arguments.id:
            raise ValueError("name a figure, such as thesis-4.3, or give --list")
        if arguments.output:
            check_format(_destination(arguments.output).suffix)
        given = {name: value for name in known if (value := getattr(arguments, name)) is not None}
        result = figure(arguments.id, chart=arguments.chart, progress=True, **given)
        if arguments.output:
            result.save(arguments.output)
        else:
            sys.stdout.write(FORMATS[arguments.format](result.rows, result.settings))

    return run


def _report(parser: Parser) -> Run:
    parser.add_argument("-o", "--output", default="report.html", help="Default: report.html.")
    parser.add_argument("--trials", help="At most this many trials per point, for a quick draft.")

    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.compute.batch import run_demand
        from sparsedash.files.report import Report

        path, report = _destination(arguments.output), Report(arguments.trials)
        path.write_text(report.html(run_demand(report.demand, progress=True)), encoding="utf-8")

    return run


def _warm(parser: Parser) -> Run:
    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.catalogue.index import everything
        from sparsedash.compute.batch import run_demand

        print(f"The cache holds all {len(run_demand(everything(), progress=True)):,} results that one tap can reach.")

    return run


COMMANDS: dict[str, tuple[str, Callable[[Parser], Run]]] = {
    "serve": ("Serve the dashboard.", _serve),
    "sweep": ("Print the MSE of solvers, and bounds, over a range of one setting.", _sweep),
    "figure": ("Compute a figure of the sources, and save it or print its numbers.", _figure),
    "report": ("Write every figure into one HTML file that opens offline.", _report),
    "warm": ("Fill the cache for every figure and question.", _warm),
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


def main(argv: Sequence[str] | None = None) -> int:
    words = _attach_negatives(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="sparsedash", description="See how close sparse recovery comes to its limits.")
    parser.add_argument("--version", action="version", version=f"sparsedash {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, prepare) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words[:1] == [name]:
            command.set_defaults(run=prepare(command))
    try:
        arguments = parser.parse_args(words)
        arguments.run(arguments)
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
