"""Two swept settings: each method has a curve for each value of the second one."""

from collections.abc import Sequence
from dataclasses import replace

from sparsedash.charts.curves import Curve, charted, label
from sparsedash.charts.parts import Part, stroke
from sparsedash.charts.text import as_text, position, setting_is, with_minus
from sparsedash.charts.theme import Look
from sparsedash.experiment.results import Results
from sparsedash.experiment.sweep import Sweep
from sparsedash.method import Method, Style
from sparsedash.params import spell
from sparsedash.solvers.base import Solver

_DASHES = ("dot", "dashdot", "dash", "solid")
_PALEST = 0.4
_MOST_ENTRIES = 9
"""A legend with more curves than this names each method and each value once."""
_MOST_VALUES_IN_KEY = 8


def tag_of(sweep: Sweep) -> str:
    return position(sweep.settings, sweep.settings["across"])


class Family:
    """Styles the curves. With several solvers and few values, colour shows the solver, and shade and dash the value.

    Otherwise colour shows the value, and the marker or dash shows the method.
    """

    def __init__(self, members: Sequence[Results], look: Look) -> None:
        self.across, self.look = members[0].sweep.settings["across"], look
        self.members = sorted(members, key=lambda each: each.sweep.settings[self.across])
        self.methods = charted(members[0].sweep)
        self.keeps_hues = len(members[0].sweep.solvers) > 1 and len(members) <= len(_DASHES)

    def _style(self, style: Style, rank: int, is_solver: bool) -> Style:
        place = rank / (len(self.members) - 1)
        if not self.keeps_hues:
            return replace(style, hue=self.look.ramp(place))
        dash = _DASHES[rank - len(self.members) if rank else 0] if is_solver else style.dash
        return replace(style, hue=self.look.paler(style.hue, _PALEST * (1 - place)), dash=dash)

    def _neutral(self, method: Method) -> Style:
        return method.style if self.keeps_hues else replace(method.style, hue="grey")

    def _every_value(self) -> str:
        values = [with_minus(spell(each.sweep.settings[self.across])) for each in self.members]
        return setting_is(self.across, ", ".join(values) if len(values) <= 3 else f"{values[0]} to {values[-1]}")

    def _unaffected(self, curves: Sequence[Curve]) -> bool:
        """Whether the curves have the same points and the same tasks. Runs that agree by chance stay separate."""

        def runs(curve: Curve) -> list[object]:
            sweep = curve.results.sweep
            tasks = ((sweep.trials.get((curve.method.name, n)), point) for n, point in enumerate(sweep.points))
            return [task and (task.key, point["trials"]) for task, point in tasks]

        return all(curve.points == curves[0].points and runs(curve) == runs(curves[0]) for curve in curves[1:])

    def curves(self) -> list[Curve]:
        """A method that the second setting does not touch has one curve for all its values."""
        every = []
        for method in self.methods:
            styles = (self._style(method.style, n, isinstance(method, Solver)) for n in range(len(self.members)))
            curves = [
                Curve(each, method, style, method.name, tag_of(each.sweep))
                for each, style in zip(self.members, styles, strict=True)
            ]
            shared = replace(curves[0], style=self._neutral(method), tag=self._every_value())
            every += [shared] if self._unaffected(curves) else curves
        return every

    def key(self, curves: Sequence[Curve]) -> list[Part]:
        """If there are too many curves to list, legend entries for each method and each value instead."""
        if len(curves) <= _MOST_ENTRIES:
            return []
        entries: list[tuple[str, Style, bool]] = []
        for method in self.methods:
            if own := [curve for curve in curves if curve.method is method]:
                name = label(own[0].results, method)
                name = own[0].named(name) if len(own) == 1 else as_text(name)
                entries.append((name, self._neutral(method), isinstance(method, Solver)))
        last, shown = len(self.members) - 1, min(len(self.members), _MOST_VALUES_IN_KEY)
        for rank in (round(step * last / (shown - 1)) for step in range(shown)):
            entries.append((as_text(tag_of(self.members[rank].sweep)), self._style(Style("ink"), rank, True), False))
        return [
            stroke(style, self.look, 1 if markers or order >= len(entries) - shown else 0.6, markers)
            | {"x": [None], "y": [None], "name": name, "hoverinfo": "skip", "legendrank": order}
            for order, (name, style, markers) in enumerate(entries)
        ]
