"""The flags that bring in the user's own files: solvers, metrics, bounds and a problem."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sparsedash.cli.arguments import Parser
from sparsedash.params import quote


def add_own(parser: Parser) -> None:
    summary = "Adds your function of (A, y, noise variance), which returns x. May be repeated."
    parser.add_argument("--own", action="append", default=[], metavar="FILE.py:FUNCTION", help=summary)


_METRIC_STYLE = {
    "label": "The name of your metric on its chart.",
    "unit": "Its unit.",
    "pool": "How its trials are pooled: mean or rms.",
    "scale": "Its axis: linear or log.",
}


def add_own_experiment(parser: Parser) -> None:
    function = "FILE.py:FUNCTION"
    summary = "Your function of (rng, settings...), which returns A, y, the noise variance and the truth."
    parser.add_argument("--problem", metavar=function, help=summary)
    for flag, metavar, summary in (
        ("--set", "NAME=VALUE", "A setting of your problem. A list is swept."),
        ("--own-metric", function, "Adds a column: the mean of your function of (x, estimate)."),
        ("--own-bound", function, "Adds your bound on the main chart's metric."),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{summary} May be repeated.")
    for key, summary in _METRIC_STYLE.items():
        parser.add_argument(f"--metric-{key}", metavar=key.upper(), help=summary)


def _by_name(own: list[str], kind: str) -> dict[str, Any]:
    functions = [(label, load_function(each)) for label, each in map(labelled, own)]
    named = {label or function.__name__: function for label, function in functions}
    if len(named) < len(functions):
        raise ValueError(f"two {kind} have the same name; give one another, as NAME=FILE.py:FUNCTION")
    return named


def own_experiment(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `sweep` that those flags stand for. The style is that of --metric, or else of the first."""
    metrics = _by_name(arguments.own_metric, "metrics")
    if style := {key: value for key in _METRIC_STYLE if (value := getattr(arguments, f"metric_{key}"))}:
        if not metrics:
            raise ValueError(f"--metric-{next(iter(style))} needs --own-metric")
        name = arguments.metric if arguments.metric in metrics else next(iter(metrics))
        metrics[name] = {"function": metrics[name], **style}
    keywords = {"metrics": metrics, "bounds": _by_name(arguments.own_bound, "bounds")}
    settings = {}
    for text in arguments.set:
        name, equals, value = text.partition("=")
        if not (equals and arguments.problem) or name in (*keywords, "problem", "A", "cache", "progress"):
            raise ValueError(f"--set takes NAME=VALUE for a setting of --problem, not {quote(text)}")
        settings[name] = value
    return settings | keywords | {"problem": arguments.problem and load_function(arguments.problem)}


def _is_function(text: str) -> bool:
    file = text.rpartition(":")[0]
    return file.endswith(".py") and Path(file).is_file()


def load_function(text: str) -> Callable[..., Any]:
    from sparsedash.experiment.own_file import FileFunction

    if not _is_function(text):
        raise ValueError(f"a function of your own is FILE.py:FUNCTION with a file that exists, not {quote(text)}")
    file, _, name = text.rpartition(":")
    return FileFunction(Path(file), name)


def labelled(text: str) -> tuple[str | None, str]:
    """The two parts of [LABEL=]METHOD. A label may hold "=" itself, and so may the path of a file."""
    label, _, method = text.rpartition("=")
    return (label.strip(), method.strip()) if label.strip() and not _is_function(text) else (None, text)
