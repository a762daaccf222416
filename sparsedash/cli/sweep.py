"""`sparsedash sweep`."""

import argparse
import sys

from sparsedash.cli.arguments import Parser, Run, add_settings


def prepare(parser: Parser) -> Run:
    from sparsedash.api import sweep
    from sparsedash.compute.batch import WORKERS
    from sparsedash.experiments.settings import parameters
    from sparsedash.files.tables import FORMATS

    parser.epilog = (
        "Of --snr, -N, -M, -L and -b, the one given as a list (0,10,20) is swept. With no list, --snr 20 is "
        "one point, and no --snr is -10 to 40 dB. Left out, M is N/2 and L is N/20."
    )
    known = [*parameters().values(), WORKERS]
    add_settings(parser, known)
    parser.add_argument("--format", choices=FORMATS, default="table")
    parser.add_argument("--no-cache", action="store_true", help="Neither read nor write the disk cache.")

    def run(arguments: argparse.Namespace) -> None:
        settings = {parameter.name: getattr(arguments, parameter.name) for parameter in known}
        result = sweep(**settings, cache=not arguments.no_cache, progress=True)
        sys.stdout.write(FORMATS[arguments.format](result.rows, result.settings))

    return run
