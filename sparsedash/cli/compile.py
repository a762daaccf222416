"""`sparsedash compile`."""

import argparse

from sparsedash.cli.arguments import Parser, Run


def prepare(parser: Parser) -> Run:
    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.experiment.kernels import load_all

        load_all()
        print("The posterior chains are compiled.")

    return run
