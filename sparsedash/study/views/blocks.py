"""The views of a study's figure blocks, which show only the panels that the author chose."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace

from sparsedash.experiment.results import Results, details
from sparsedash.experiment.sweep import Sweep
from sparsedash.experiment.task import Demand, Samples, merged
from sparsedash.io.tables import with_scale, without
from sparsedash.params import Values, quote
from sparsedash.study.views.base import Canvas, Drawing, Panel, View
from sparsedash.study.views.phase import Phase
from sparsedash.study.views.sweeps import CurvesWithCursor, SweepView

NUMBERS = "numbers"
"""The table of the numbers behind the main panel."""


def _chosen(view: View, show: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The charts and the tables."""
    offered = dict.fromkeys([*view.panel_names, NUMBERS])
    if wrong := [name for name in show if name not in offered]:
        raise ValueError(f"show takes {', '.join(offered)} in this figure, not {quote(wrong[0])}")
    return tuple(name for name in show if name in view.charts), tuple(name for name in show if name not in view.charts)


def _only(names: Sequence[str], drawing: Drawing, whole: View) -> Drawing:
    """Without its offers of other settings too, since a block has only its sliders."""
    panels = dict(drawing.panels)
    if NUMBERS in names and (main := panels.get(whole.main_table or whole.panel_names[0])):
        rows = main.table()
        if isinstance(whole, SweepView):
            rows = without(with_scale(rows, whole.sweep.settings["scale"]), details(whole.sweep, rows))
        panels.setdefault(NUMBERS, Panel("The numbers", None, rows))
    return replace(drawing, panels={name: panels[name] for name in names if name in panels}, offers={}, tops={})


class Selection(View):
    """Some panels of another view."""

    def __init__(self, whole: View, show: Sequence[str], recipe: str) -> None:
        self.whole, self.settings, self.demand, self._recipe = whole, whole.settings, whole.demand, recipe
        self.charts, self.tables = _chosen(whole, show)
        if isinstance(whole, Phase):
            whole.invitation = ""

    @property
    def demand_first(self) -> Demand:
        return self.whole.demand_first

    def recipe(self) -> str:
        return self._recipe

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        return _only(self.panel_names, self.whole.draw(samples, canvas, running), self.whole)


class PlannedCurves(CurvesWithCursor):
    """Sweeps as `plan` made them, with nothing added or replaced. `sweep` is the one with the cursor."""

    def __init__(self, state: Values, family: Sequence[Sweep], sweep: Sweep, show: Sequence[str], recipe: str) -> None:
        matrix = {"A": str(sweep.settings["A"])} if "A" in sweep.settings else {}
        self.settings = {**sweep.applying(sweep.settings), **matrix, **state}
        self.family, self.sweep, self.variants, self.replaced_oracle = family, sweep, [], None
        self.demand = self._first = merged(sweep.demand, *(each.demand for each in family))
        self.charts, self.tables = self.panels_of(sweep.settings)
        self.charts, self.tables = _chosen(self, show or self.charts[:1])
        self._recipe = recipe
        has_slider = bool({sweep.axis, sweep.settings["across"]} & state.keys())
        self.has_cursor = has_slider or not {"mse", NUMBERS}.issuperset(self.panel_names)

    def recipe(self) -> str:
        return self._recipe

    def panels(self, results: Results, canvas: Canvas) -> dict[str, Panel]:
        return super().panels(results, canvas) if set(self.panel_names) - {"mse", NUMBERS} else {}

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        # The table of numbers is made from the main chart, even where that is not shown.
        whole = copy(self)
        whole.charts = tuple(dict.fromkeys(["mse", *self.charts]))
        return _only(self.panel_names, CurvesWithCursor.draw(whole, samples, canvas, running), whole)
