"""What a figure block can be of: a sweep of its own, or a figure that we already have."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from sparsedash.experiment.own_problem import OwnProblem
from sparsedash.experiment.plan import plan
from sparsedash.experiment.settings import parameters, sizes_at
from sparsedash.experiment.sweep import Sweep
from sparsedash.model.matrices import MatrixSource
from sparsedash.params import Choice, Parameter, Values, split
from sparsedash.study.exhibit import Exhibit
from sparsedash.study.recipe import recipe, sweep_recipe
from sparsedash.study.views.base import View
from sparsedash.study.views.blocks import PlannedCurves, Selection


class Subject(Protocol):
    """A state holds a value for each slider."""

    def parameters(self) -> Mapping[str, Parameter]: ...

    def check(self, state: Values) -> None:
        """Quickly, since every state is checked. A bad one raises ValueError."""

    def open(self, state: Values, show: tuple[str, ...]) -> View:
        """With nothing in `show`, only the main panel."""


def _is_swept(value: Any) -> bool:
    """Whether it lists several numbers, as [0, 10] and "0,10" do."""
    try:
        return len([float(item) for item in split(value)]) > 1
    except TypeError, ValueError:
        return False


def _at_cursor(sweeps: list[Sweep], cursor: Values) -> tuple[list[Sweep], Sweep] | None:
    """The sweeps with their cursor moved, and the one that it is on. None if they do not pass through it."""
    axis, across = sweeps[0].axis, sweeps[0].settings["across"]
    moved, chosen = [], None
    for sweep in sweeps:
        point = next((p for p in sweep.points if p[axis] == cursor.get(axis, sweep.settings[axis])), None)
        moved.append(replace(sweep, settings=point) if point else sweep)
        if point and (across not in cursor or point[across] == cursor[across]):
            chosen = moved[-1]
    return (moved, chosen) if chosen else None


@dataclass(frozen=True, eq=False)
class Planned:
    """It goes through `plan`, so it takes what `sweep` takes and gives the same numbers."""

    settings: Values
    source: MatrixSource | None
    written: Values
    """The settings as the author wrote them, with files by name."""
    _last: dict[str, list[Sweep]] = field(default_factory=dict)
    """The latest plan, which serves again while only the cursor moves."""

    def parameters(self) -> Mapping[str, Parameter]:
        own = OwnProblem.of(self.settings["problem"]).parameters if "problem" in self.settings else {}
        known, metrics = parameters() | dict(own), self.settings.get("metrics")
        if isinstance(metrics, dict) and isinstance(metric := known["metric"], Choice):
            labels = {
                name: str(each.get("label", name)) if isinstance(each, dict) else name for name, each in metrics.items()
            }
            known["metric"] = replace(metric, options={**metric.options, **labels})
        return known

    def _plan(self, changes: Values) -> list[Sweep]:
        if sweeps := self._last.get(repr(changes)):
            return sweeps
        sweeps = plan({**self.settings, **changes}, self.source)
        self._last.clear()
        self._last[repr(changes)] = sweeps
        return sweeps

    def _swept(self) -> set[Any]:
        """The settings whose sliders move the cursor. With no list and no SNR, a sweep is over the usual SNRs."""
        lists = {name for name, value in self.settings.items() if _is_swept(value)}
        named = {str(self.settings[role]) for role in ("sweep", "across") if role in self.settings}
        is_usual = not lists - named and not self.settings.keys() & {"sweep", "snr"}
        return lists | named | ({"snr"} if is_usual else set())

    def _planned(self, state: Values) -> tuple[Values, list[Sweep], Sweep]:
        """The changes to the block's settings, the sweeps, and the one with the cursor."""
        swept = self._swept()
        changes = {name: value for name, value in state.items() if name not in swept}
        cursor = {name: value for name, value in state.items() if name in swept}
        sweeps = self._plan(changes)
        if (across := sweeps[0].settings["across"]) in self.settings and len(own := split(self.settings[across])) == 1:
            cursor.setdefault(across, float(own[0]))
        if not (found := _at_cursor(sweeps, cursor)):
            # As on Explore, a cursor between the points of a curve adds its own.
            changes |= {"sweep": sweeps[0].axis} | ({"across": across} if across else {})
            for name, value in cursor.items():
                listed = split(self.settings.get(name, []))
                changes[name] = sorted({*map(float, listed), value}) if len(listed) > 1 else value
            if sweeps[0].axis == "N" and changes.get("N") == cursor.get("N", 0) and not sweeps[0].problem:
                # This curve keeps M/N and L/N, so those that the block fixes follow the cursor.
                sizes = sizes_at(cursor["N"], sweeps[0].settings)
                changes |= {size: count for size, count in sizes.items() if size in (*self.settings, *state)}
            found = _at_cursor(self._plan(changes), cursor)
        if not found:
            raise ValueError("L must not exceed M or N at the cursor")
        return changes, *found

    def check(self, state: Values) -> None:
        self._planned(state)

    def open(self, state: Values, show: tuple[str, ...]) -> View:
        changes, family, sweep = self._planned(state)
        command = sweep_recipe({**self.written, **changes}, sweep)
        return PlannedCurves(state, family, sweep, show, command)


@dataclass(frozen=True, eq=False)
class Borrowed:
    exhibit: Exhibit
    settings: Values

    def parameters(self) -> Mapping[str, Parameter]:
        return self.exhibit.parameters()

    def resolve(self, state: Values) -> dict[str, Any]:
        settings = self.exhibit.resolve(given := {**self.settings, **state})
        if "view" in given and settings["view"] != self.parameters()["view"].parse(given["view"]):
            raise ValueError(f"view = {given['view']} does not apply here, with the {settings['model']} model")
        return settings

    def check(self, state: Values) -> None:
        self.resolve(state)

    def open(self, state: Values, show: tuple[str, ...]) -> View:
        view = self.exhibit.open(self.resolve(state))
        return Selection(view, show or view.panel_names[:1], recipe(self.exhibit, view, None))
