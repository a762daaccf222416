"""`sparsedash warm`."""

import argparse

from sparsedash.cli.arguments import Parser, Run


def prepare(parser: Parser) -> Run:
    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.compute.batch import run_demand
        from sparsedash.study.catalogue.index import everything

        print(f"The cache holds all {len(run_demand(everything(), progress=True)):,} results that one tap can reach.")

    return run
