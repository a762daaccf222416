"""`sparsedash publish`."""

import argparse

from sparsedash.cli.arguments import Parser, Run


def prepare(parser: Parser) -> Run:
    parser.add_argument("study", nargs="?", help="A study's Markdown file. Without one, the built-in site.")
    parser.add_argument("-o", "--output", default="site", help="The folder to write. Default: site.")
    parser.add_argument("--workers", help="Processes to use. Default: every core, or SPARSEDASH_SCHEDULER's cluster.")
    parser.add_argument(
        "--fresh", action="store_true", help="Run your own code again, as after a change to data that it reads."
    )

    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.cli.process import output_diverted
        from sparsedash.publication import publish

        with output_diverted():
            site = publish(
                arguments.study, arguments.output, workers=arguments.workers, fresh=arguments.fresh, progress=True
            )
        print(site)

    return run
