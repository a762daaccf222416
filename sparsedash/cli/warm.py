"""`sparsedash warm`."""

import argparse

from sparsedash.cli.arguments import Parser, Run


def prepare(parser: Parser) -> Run:
    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.compute.batch import run_demand
        from sparsedash.study.built_in import built_in

        results = run_demand(built_in().everything(), progress=True)
        print(f"The cache holds all {len(results):,} results that one tap can reach.")

    return run
