"""`sparsedash compile`."""

import argparse

from sparsedash.cli.arguments import Parser, Run


def prepare(parser: Parser) -> Run:
    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.compute.compiling import compile_all

        compile_all()
        print("The kernels are compiled.")

    return run
