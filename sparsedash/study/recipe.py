"""The shell command and the Python that make a view again."""

import shlex
from typing import Any

from sparsedash.experiment.settings import DEFAULT_METHODS, methods, parameters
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
    changes = exhibit.changes(view.settings) | ({"seed": view.settings["seed"]} if "seed" in view.settings else {})
    if own := _own_solvers(view):
        changes["methods"] = tuple(key for key in changes["methods"] if key not in own) or DEFAULT_METHODS
    return changes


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
    changes = _changes(exhibit, view)
    if panel and (view.main_table or panel != view.panel_names[0]):
        changes["chart"] = panel
    commands = [_figure_command(exhibit, changes)]
    calls = [f"sparsedash.figure({', '.join([repr(exhibit.id), *_keywords(changes)])}).save('figure.pdf')"]
    if isinstance(view, PinnedCurves):
        plain = {n: v for n, v in changes.items() if n in parameters()} | {"sweep": view.settings["sweep"]}
        # Explore shows the limit unasked, and `sweep` does not.
        plain |= {"methods": view.settings["methods"]} if view.sweep.limit and "methods" not in plain else {}
        commands.append(f"sparsedash sweep{_flags(plain)} --format csv")
        calls.append(f"rows = sparsedash.sweep({', '.join(_keywords(plain))}).rows")
    commands += [f"# Left out: {key}. Add it to sweep with --own FILE.py:FUNCTION." for key in _own_solvers(view)]
    return "\n".join(
        [f"# Shell (sparsedash {__version__})", *commands, "", "# Python", "import sparsedash", *calls, ""]
    )


def _own_flags(flag: str, functions: Any) -> str:
    return "".join(f" {flag} {shlex.quote(f'{name}={each}')}" for name, each in functions.items())


def sweep_recipe(written: Values) -> str:
    """The command for the settings of a figure block, in which files go by name."""
    plain = dict(written)
    own_metrics, own_bounds = dict(plain.pop("metrics", {})), plain.pop("bounds", {})
    shown = plain.get("metric") if plain.get("metric") in own_metrics else next(iter(own_metrics), None)
    for name, table in own_metrics.items():
        if isinstance(table, dict):
            own_metrics[name] = table["function"]
            plain |= {f"metric_{key}": value for key, value in table.items() if key != "function" and name == shown}
    ours = {*parameters(), "A", "problem", *(name for name in plain if name.startswith("metric_"))}
    own_settings = {name: spell(plain.pop(name)) for name in [*plain] if name not in ours}
    if isinstance(labels := plain.get("methods"), dict):
        plain["methods"] = [f"{label}={method}" for label, method in labels.items()]
    own = _own_flags("--set", own_settings) + _own_flags("--own-metric", own_metrics)
    command = f"sparsedash sweep{_flags(plain)}{own}{_own_flags('--own-bound', own_bounds)} --format csv"
    return f"# Shell (sparsedash {__version__}), in the study's folder\n{command}\n"
