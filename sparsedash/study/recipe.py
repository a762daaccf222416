"""The shell command and the Python that make a view again."""

import shlex
from typing import Any

from sparsedash.experiment.settings import DEFAULT_METHODS, methods, parameters
from sparsedash.experiment.sweep import Sweep
from sparsedash.params import Values, flag, spell
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.base import View
from sparsedash.study.views.pinned import PinnedCurves
from sparsedash.version import __version__


def _flags(settings: Values) -> str:
    return "".join(f" {flag(name)} {shlex.quote(spell(value))}" for name, value in settings.items())


def _keywords(settings: Values) -> list[str]:
    return [f"{name}={list(value) if isinstance(value, tuple) else value!r}" for name, value in settings.items()]


def _changes(exhibit: Exhibit, view: View) -> dict[str, Any]:
    known = exhibit.parameters() if exhibit.study else view.settings
    settings = {name: value for name, value in view.settings.items() if name in known}
    changes = exhibit.changes(settings) | ({"seed": settings["seed"]} if "seed" in settings else {})
    if own := _own_solvers(view):
        changes["methods"] = tuple(key for key in changes["methods"] if key not in own) or DEFAULT_METHODS
    return {"study": exhibit.study, **changes} if exhibit.study else changes


def _own_solvers(view: View) -> list[str]:
    """Functions that the server's owner added. Nobody else's sparsedash knows their keys."""
    return [key for key in view.settings.get("methods", ()) if methods()[key].supplied_by_user]


def _figure_command(exhibit: Exhibit, changes: Values) -> str:
    return f"sparsedash figure {exhibit.id}{_flags(changes)} -o figure.pdf"


def local_command(exhibit: Exhibit, view: View) -> str:
    """What computes this view on one's own machine."""
    return (view.recipe() or _figure_command(exhibit, _changes(exhibit, view))).strip()


def recipe(exhibit: Exhibit, view: View, panel: str | None) -> str:
    if own := view.recipe():
        return own
    changes = _changes(exhibit := exhibit.original, view)
    if panel and (view.main_table or panel != view.panel_names[0]):
        changes["chart"] = panel
    commands = [_figure_command(exhibit, changes)]
    calls = [f"sparsedash.figure({', '.join([repr(exhibit.id), *_keywords(changes)])}).save('figure.pdf')"]
    if isinstance(view, PinnedCurves) and not exhibit.study:
        plain = {n: v for n, v in changes.items() if n in parameters()} | {"sweep": view.settings["sweep"]}
        # Explore shows the limit unasked, and `sweep` does not.
        plain |= {"methods": view.settings["methods"]} if view.sweep.limit and "methods" not in plain else {}
        commands.append(f"sparsedash sweep{_flags(plain)} --format csv")
        calls.append(f"rows = sparsedash.sweep({', '.join(_keywords(plain))}).rows")
    commands += [f"# Left out: {key}. Add it to sweep with --own FILE.py:FUNCTION." for key in _own_solvers(view)]
    return "\n".join(
        [f"# Shell (sparsedash {__version__})", *commands, "", "# Python", "import sparsedash", *calls, ""]
    )


def _named_flags(flag: str, named: Values) -> str:
    return "".join(f" {flag} {shlex.quote(f'{name}={spell(each)}')}" for name, each in named.items())


def _metric_flags(metrics: Values, shown: str) -> str:
    """Only the metric of the chart can have a style on the command line, so others that have one are left out."""
    style = dict(metrics[shown]) if isinstance(metrics.get(shown), dict) else {}
    plain = {name: each for name, each in metrics.items() if isinstance(each, str)}
    plain |= {shown: style.pop("function")} if style else {}
    return _named_flags("--own-metric", plain) + _flags({f"metric_{key}": value for key, value in style.items()})


def sweep_recipe(written: Values, sweep: Sweep) -> str:
    """The command for the settings of a figure block, in which files go by name."""
    plain = {**written, "seed": written.get("seed", sweep.settings["seed"])}
    metrics, bounds = plain.pop("metrics", {}), plain.pop("bounds", {})
    own = {name: plain.pop(name) for name in written if name in sweep.parameters and name not in parameters()}
    if isinstance(labels := plain.get("methods"), dict):
        # A comma would end the item.
        plain["methods"] = [f"{label.replace(',', ';')}={method}" for label, method in labels.items()]
    plain |= {"metric": sweep.metric.key} if sweep.metric.key in metrics else {}
    flags = _flags(plain) + _named_flags("--set", own) + _metric_flags(metrics, sweep.metric.key)
    command = f"sparsedash sweep{flags}{_named_flags('--own-bound', bounds)} --format csv"
    return f"# Shell (sparsedash {__version__}), in the study's folder\n{command}\n"
