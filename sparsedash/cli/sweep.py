"""`sparsedash sweep`."""

import argparse
import sys

from sparsedash.cli.arguments import Parser, Run, add_settings
from sparsedash.cli.own import add_own, load_function
from sparsedash.cli.process import output_diverted
from sparsedash.params import split


def prepare(parser: Parser) -> Run:
    from sparsedash.api import sweep
    from sparsedash.compute.batch import WORKERS
    from sparsedash.experiment.plan import plan
    from sparsedash.experiment.settings import parameters
    from sparsedash.io.tables import FORMATS, as_text

    parser.epilog = (
        "Of --snr, -N, -M, -L, -b, --nu, --tau and -T, the one given as a list (0,10,20) is swept. With no list, --snr"
        " 20 is one point, and no --snr is -10 to 40 dB. Left out, M is N/2 and L is N/20."
    )
    known = [*parameters().values(), WORKERS]
    add_settings(parser, known)
    add_own(parser)
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--no-cache", action="store_true", help="Neither read nor write the disk cache.")

    def run(arguments: argparse.Namespace) -> None:
        settings = {parameter.name: getattr(arguments, parameter.name) for parameter in known}
        with output_diverted():
            if arguments.own:
                named = settings["methods"] or plan(settings | {"workers": None})[0].settings["methods"]
                settings["methods"] = [*split(named), *map(load_function, arguments.own)]
            result = sweep(**settings, cache=not arguments.no_cache, progress=True)
        sys.stdout.write(as_text(result.rows, result.settings, arguments.format))

    return run
