"""What every view is, whether the page, the command line or a report shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from sparsedash.charts.lines import chart_rows
from sparsedash.charts.theme import Chart, Look
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import parameters
from sparsedash.experiment.task import Demand, Samples
from sparsedash.params import Parameter, Values


@dataclass(frozen=True)
class Panel:
    """A chart with the numbers behind it or, with no chart, a table."""

    title: str
    chart: Chart | None
    rows: list[Row] | None = None

    def table(self) -> list[Row]:
        return chart_rows(self.chart) if self.rows is None and self.chart else self.rows or []


@dataclass
class Drawing:
    """While work is running, what is left out stays on screen as it was, dimmed."""

    panels: dict[str, Panel] = field(default_factory=dict)
    finding: str | None = None
    evidence: str = ""
    remarks: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    """Methods whose old curves stay, dimmed, in a chart that is otherwise new."""
    tops: dict[str, int] = field(default_factory=dict)
    """Upper ends of sliders that only the results can tell."""
    offers: dict[str, str] = field(default_factory=dict)
    """Changes of setting that the remarks suggest: label and query."""


@dataclass(frozen=True)
class Canvas:
    """The look of each panel: they share a theme, and differ in size."""

    look: Look = field(default_factory=Look)
    sizes: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def __getitem__(self, panel: str) -> Look:
        width, height = self.sizes.get(panel, (self.look.width, self.look.height))
        return replace(self.look, width=width, height=height)


class View:
    charts: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    """The names of its panels, the main one first."""
    main_table: str | None = None
    """The panel whose numbers are exported when none is named, if not the main one."""

    controls: tuple[str, ...] = ()
    """Settings to offer beyond those that its exhibit names."""

    def __init__(self, settings: Values, **options: Any) -> None:
        self.settings = settings
        self.demand: Demand = {}

    @property
    def demand_first(self) -> Demand:
        """The part of the demand that should run even when the rest waits for Run."""
        return self.demand

    @property
    def panel_names(self) -> tuple[str, ...]:
        return (*self.charts, *self.tables)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return parameters()

    def recipe(self) -> str | None:
        """How to make it again, if not with `sparsedash figure`."""
        return None

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        raise NotImplementedError


class Illustration(View):
    """A view with a few `inputs` of its own, in place of the settings of a sweep."""

    inputs: ClassVar[tuple[Parameter, ...]] = ()

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in cls.inputs}
