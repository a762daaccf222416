"""From a view of Explore to the figure block that gives the same numbers."""

import json
from typing import Any

from sparsedash.experiment.settings import DEFAULT_METHODS, parameters, unusual
from sparsedash.params import PRECISION, Values, spell
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.base import View
from sparsedash.study.views.sweeps import SweepView

_SIZES = {"sparse": ("N", "M", "L"), "compressible": ("model", "target", "N", "M")}
"""Always written, so that the author sees what to change."""


def _toml(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else spell(value)


def _pick(settings: Values, *names: str | None) -> dict[str, Any]:
    return {name: settings[name] for name in names if name and settings[name] is not None}


def _curves(view: SweepView) -> tuple[dict[str, Any], list[str]]:
    """With the methods as they are drawn, since Explore adds and replaces some unasked."""
    own = [method.key for method in view.sweep.methods if method.supplied_by_user]
    keys = tuple(method.key for method in view.sweep.methods if method.key not in own)
    settings: Values = {name: view.settings[name] for name in parameters()} | {"methods": keys or DEFAULT_METHODS}
    axes = "sweep", settings["sweep"], "across", settings["across"]
    sampling = PRECISION.name if settings[PRECISION.name] else "trials"
    named = _pick(settings, *_SIZES[settings["model"]], *axes, "snr", "methods", sampling, "seed")
    notes = [f'Left out: {key}. Add it to the methods as "FILE.py:FUNCTION".' for key in own]
    return named | unusual(settings), notes + ["Left out: the pinned curves."] * bool(view.settings["pin"])


def block_of(exhibit: Exhibit, view: View, panel: str | None) -> str:
    if "view" not in exhibit.parameters():
        raise ValueError("only a view of Explore can be copied as a study block")
    if isinstance(view, SweepView):
        settings, notes = _curves(view)
    else:
        changes = exhibit.changes({**view.settings, "pin": None})
        settings, notes = _pick(view.settings, "view", *_SIZES["sparse"], "snr", "seed") | changes, []
    if panel and panel != view.panel_names[0]:
        settings["show"] = [panel]
    lines = [f"{name} = {_toml(value)}" for name, value in settings.items()]
    return "\n".join(["```figure", *lines, *(f"# {note}" for note in notes), "```", ""])
