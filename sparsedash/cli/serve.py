"""`sparsedash serve`."""

import argparse
import os
from pathlib import Path

from sparsedash.cli.arguments import Parser, Run
from sparsedash.cli.own import add_own, load_function
from sparsedash.params import Number

PORT = Number("port", "Port", 8050, "", (1, 65535), whole=True)


def prepare(parser: Parser) -> Run:
    parser.add_argument("study", nargs="?", type=Path, help="A study file, shown in place of the dashboard.")
    parser.add_argument("--host", default="127.0.0.1", help="Default: 127.0.0.1, this machine only.")
    parser.add_argument("--port", default=os.environ.get("PORT") or PORT.default, help="Default: $PORT, or 8050.")
    add_own(parser)

    def run(arguments: argparse.Namespace) -> None:
        from sparsedash.dashboard import serve
        from sparsedash.web.server import serve_study

        port = PORT.parse(arguments.port)
        if arguments.study is None:
            serve(arguments.host, port, [load_function(text) for text in arguments.own])
        elif arguments.own:
            raise ValueError("--own is for the dashboard; a study names its functions in a block's methods")
        else:
            serve_study(arguments.study, arguments.host, port)

    return run
