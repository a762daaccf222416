"""The curves of Explore, with the ghosts of an earlier setting to compare with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sparsedash.charts.curves import charted, drawable
from sparsedash.charts.mse import Overlay
from sparsedash.charts.readings import Reading, has_trials
from sparsedash.experiment.results import Results
from sparsedash.experiment.settings import RATIOS, parameters, resolve, unusual
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Samples, merged
from sparsedash.params import PRECISION, Number, Parameter, Values, listed, quote, spell
from sparsedash.study.views.base import Canvas, Drawing
from sparsedash.study.views.sweeps import CurvesWithCursor, differences, with_own_oracle

Answer = Callable[[Results, Results], str]
"""Words a finding from the results and the pinned results."""
_FOLLOW_THE_PAGE = ("sweep", "across", "metric", "scale")


def pin_text(settings: Values) -> str:
    """Settings in a form that fits inside one value of a link: `N:100;M:30;L:5;support:none`."""
    kept = {"N": settings["N"]} | unusual(settings)
    return ";".join(f"{name}:{spell(value)}" for name, value in kept.items() if name not in _FOLLOW_THE_PAGE)


def _pinned_settings(text: str) -> dict[str, Any]:
    return resolve({name: value for name, _, value in (item.partition(":") for item in text.split(";"))})


@dataclass(frozen=True, eq=False)
class Pin(Parameter):
    def parse(self, raw: Any) -> Any:
        try:
            settings = _pinned_settings(str(raw))
        except ValueError as error:
            raise ValueError(f"pin {quote(raw)} is not valid: {error}") from None
        for name, parameter in parameters().items():
            limits = parameter.page_limits if isinstance(parameter, Number) else None
            if limits and settings[name] is not None and not limits[0] <= settings[name] <= limits[1]:
                raise ValueError(f"pin has {name} = {spell(settings[name])}, which is outside the page's range")
        return pin_text(settings)


PIN = Pin("pin", "Pinned", None, "Settings whose curves are drawn as ghosts, such as 'M:30;support:none'.")


def _has_every_band(results: Results) -> bool:
    rows, sweep = results.rows, results.sweep
    complete = len(rows) == len(sweep.methods) * len(sweep.points)
    return complete and all(Reading.of(row).has_band for row in rows if has_trials(row))


class PinnedCurves(CurvesWithCursor):
    def __init__(self, settings: Values, answer: Answer | None = None) -> None:
        super().__init__(settings)
        self.answer, self.pinned = answer, None
        ghost = _pinned_settings(settings["pin"]) if settings["pin"] else {}
        # Errors in different things, or of different models, do not share axes.
        if all(ghost.get(name) == settings[name] for name in ("model", "target")):
            self.pinned = with_own_oracle(Sweep.through(ghost | {name: settings[name] for name in _FOLLOW_THE_PAGE}))
            self._first, self.demand = self.demand, merged(self.demand, self.pinned.demand)

    def pin_differences(self) -> str:
        """At a point that both sweeps have, since M and L move with the cursor in a sweep of N."""
        assert self.pinned
        axis, points = self.sweep.axis, (self.sweep.settings, *self.sweep.points)
        pairs = [(now, then) for now in points for then in self.pinned.points if now[axis] == then[axis]]
        now, then = next(iter(pairs), (self.sweep.settings, self.pinned.settings))
        ignored = {axis, *(ratio.name for ratio in RATIOS.values())}
        # A precision and the trials that it sets are one difference, or none.
        ignored.add("trials" if then[PRECISION.name] else PRECISION.name)
        return differences({name: value for name, value in then.items() if name not in ignored and value != now[name]})

    def overlays(self, samples: Mapping[str, Samples]) -> list[Overlay]:
        return [Overlay(Results(self.pinned, samples), "pinned")] if self.pinned else []

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        drawing = super().draw(samples, canvas, running)
        if self.pinned:
            named = self.pin_differences()
            drawing.evidence += f" Ghosts: {named}." if named else " Pinned: move a slider to compare."
            earlier = Results(self.pinned, samples)
            if named and (absent := [method.label for method in charted(self.pinned) if not drawable(earlier, method)]):
                drawing.remarks.append(f"Not computed yet for the pin: {listed(absent)}.")
        if self.settings["pin"] and not self.pinned:
            drawing.remarks.append("The pinned curves are of another model or target, so they are not shown.")
        if self.answer and all(task.key in samples for task in self.demand):
            both = Results(self.sweep, samples), Results(self.pinned or self.sweep, samples)
            if all(_has_every_band(results) for results in both):
                drawing.finding = self.answer(*both)
        return drawing
