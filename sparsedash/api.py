"""`sweep` and `figure`, the parts of the Python interface that run simulations."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sparsedash.charts.mse import mse_chart
from sparsedash.charts.theme import Look, as_figure
from sparsedash.compute.batch import run_demand
from sparsedash.experiment.own_solver import as_solvers
from sparsedash.experiment.results import Results, Row
from sparsedash.experiment.sweep import Sweep
from sparsedash.io.tables import with_scale
from sparsedash.params import split
from sparsedash.study.catalogue.index import find
from sparsedash.study.export import Export, choose_panel

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class SweepResult:
    results: Results

    @property
    def rows(self) -> list[Row]:
        """One dict for each method and point."""
        return with_scale(self.results.rows, self.results.sweep.settings["scale"])

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting. The swept one is a list, as are M and L if they change with it."""
        columns = {name: [point[name] for point in self.results.sweep.points] for name in self.results.sweep.settings}
        return {name: values if len(set(values)) > 1 else values[0] for name, values in columns.items()}

    def figure(self) -> "Figure":
        """The MSE chart, styled as on the page."""
        return as_figure(mse_chart(self.results, Look(standalone=True)))

    def __repr__(self) -> str:
        return f"<sweep against {self.results.sweep.axis}: {len(self.rows)} rows>"


def sweep(*, workers: int | None = None, cache: bool = True, progress: bool = False, **settings: Any) -> SweepResult:
    """Run solvers and bounds over the one of `snr`, `N`, `M`, `L` and `b` that is given as a list.

    With no list, `snr=20` is one point, and no `snr` is the range from −10 to 40 dB. The other keywords are
    those of `sparsedash sweep --help`. `methods` may hold functions of (A, y, noise variance) that return x.
    Bad input raises ValueError.
    """
    listed = settings.get("methods")
    listed = [] if listed is None else [listed] if callable(listed) else split(listed)
    if own := list(filter(callable, listed)):
        settings["methods"] = [method for method in listed if not callable(method)] or None
    plan = Sweep.parse(settings)
    plan = replace(plan, extra=as_solvers(own, plan.settings["model"]))
    if own and settings["methods"] is None:
        points = tuple({**point, "methods": ()} for point in plan.points)
        plan = replace(plan, settings={**plan.settings, "methods": ()}, points=points)
    # Unless asked otherwise, a user's function runs here, where a debugger and its side effects can reach it.
    return SweepResult(Results(plan, run_demand(plan.demand, workers or (1 if own else None), cache, progress)))


def figure(
    id: str,
    *,
    chart: str | None = None,
    workers: int | None = None,
    cache: bool = True,
    progress: bool = False,
    **settings: Any,
) -> Export:
    """Compute a figure of the sources, such as "thesis-4.3", or any view of the page with "explore".

    Keywords change its settings, and `chart` picks one of its panels. The result has `rows`, `figure()` and
    `save(path)`.
    """
    exhibit = find(id)
    view = exhibit.open(exhibit.resolve(settings))
    name = choose_panel(view, chart)
    return Export(exhibit, view, run_demand(view.demand, workers, cache, progress), name)
