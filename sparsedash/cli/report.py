"""`sparsedash report`."""

import argparse

from sparsedash.cli.arguments import Parser, Run, destination


def prepare(parser: Parser) -> Run:
    parser.add_argument("-o", "--output", default="report.html", help="Default: report.html.")
    parser.add_argument("--trials", help="At most this many trials per point, for a quick draft.")

    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.compute.batch import run_demand
        from sparsedash.io.writing import write_file
        from sparsedash.study.built_in import built_in
        from sparsedash.study.report import Report

        path, report = destination(arguments.output), Report(built_in(), arguments.trials)
        write_file(path, report.html(run_demand(report.demand, progress=True)).encode())

    return run
