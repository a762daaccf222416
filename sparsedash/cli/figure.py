"""`sparsedash figure`."""

import argparse
import sys
from pathlib import Path

from sparsedash.cli.arguments import Parser, Run, add_settings, destination, given


def prepare(parser: Parser) -> Run:
    from sparsedash.api import figure
    from sparsedash.io.suffixes import checked_suffix
    from sparsedash.io.tables import FORMATS, as_text
    from sparsedash.study.built_in import built_in
    from sparsedash.study.export import MEDIA_TYPES
    from sparsedash.study.files.reading import read_study

    exhibits, explore = built_in().exhibits, built_in().explore
    parser.epilog = "The defaults above are those of `explore`. A figure starts from its own settings."
    parser.add_argument("id", nargs="?", help="Such as thesis-4.3, or `explore` for any view of that page.")
    parser.add_argument("--list", action="store_true", help="Print each id with its title.")
    parser.add_argument(
        "-o",
        "--output",
        help=f"A file ending in .{', .'.join(MEDIA_TYPES)}. (.txt is the recipe). Without it, numbers print.",
    )
    parser.add_argument("--study", metavar="FILE", help="Take the figure from this study, whose code is then run.")
    parser.add_argument("--chart", help="Which chart, where a figure has several.")
    parser.add_argument("--format", choices=FORMATS, default="table")
    known = {name: p for exhibit in (*exhibits.values(), explore) for name, p in exhibit.parameters().items()}
    add_settings(parser, known.values())

    def run(arguments: argparse.Namespace) -> None:
        if arguments.list:
            listed = read_study(Path(arguments.study)).exhibits if arguments.study else exhibits
            width = max(map(len, listed), default=0)
            print(*(f"{key:{width}}  {exhibit.title}" for key, exhibit in listed.items()), sep="\n")
            return
        if not arguments.id:
            raise ValueError("name a figure, such as thesis-4.3, or give --list")
        if arguments.output:
            checked_suffix(destination(arguments.output).suffix, MEDIA_TYPES)
        result = figure(
            arguments.id, study=arguments.study, chart=arguments.chart, progress=True, **given(arguments, known)
        )
        if arguments.output:
            result.save(arguments.output)
        else:
            sys.stdout.write(
                as_text(
                    result.brief_rows if arguments.format == "table" else result.rows, result.settings, arguments.format
                )
            )

    return run
