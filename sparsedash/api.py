"""`sweep` and `figure`, the parts of the Python interface that run simulations."""

from os import PathLike
from pathlib import Path
from typing import Any

from sparsedash.compute.batch import run_demand
from sparsedash.experiment.own_matrix import own_matrix
from sparsedash.experiment.plan import plan
from sparsedash.experiment.task import merged
from sparsedash.registry import named
from sparsedash.study.built_in import built_in
from sparsedash.study.export import Export, choose_panel
from sparsedash.study.files.reading import read_study
from sparsedash.study.sweep_result import SweepResult


def sweep(
    *, A: Any = None, workers: int | None = None, cache: bool = True, progress: bool = False, **settings: Any
) -> SweepResult:
    """Run solvers and bounds on simulated problems, over the numeric settings that are given as lists.

    Parameters
    ----------
    A
        Your own matrix, whose columns are scaled to norm 1. It fixes N, M and the field.
    workers, cache, progress
        Processes to use, whether to use the disk cache, and whether to show a bar on a terminal.
    settings
        Those of `sparsedash sweep --help`. Two lists give every pair. With no list, `snr=20` is one point, and no
        `snr` is the range from −10 to 40 dB. `methods` holds keys and functions of (A, y, noise variance) that
        return x, or is a dict of them by label. `metrics` is a dict of functions of (x, estimate) by name.
        `problem` is your own function of (rng, settings...) that returns A, y, the noise variance and the truth, and
        `bounds` is a dict of your own bounds on the main chart's metric. docs/experiments.md describes both.

    Returns
    -------
    SweepResult
        With `rows`, `trials`, `figure()` and `save(path)`. Bad input raises ValueError.
    """
    sweeps = plan(settings, None if A is None else own_matrix(A))
    if problem := sweeps[0].problem:
        # A mistake in it is then told once, and is not laid to each solver in turn.
        problem.draw(sweeps[0].settings, 0)
    demand = merged(*(each.demand for each in sweeps))
    # Unless asked otherwise, a user's function runs here, where a debugger and its side effects can reach it.
    workers = workers or (1 if any(task.supplied_by_user for task in demand) else None)
    return SweepResult(sweeps, run_demand(demand, workers, cache, progress))


def figure(
    id: str,
    *,
    study: str | PathLike[str] | None = None,
    chart: str | None = None,
    workers: int | None = None,
    cache: bool = True,
    progress: bool = False,
    **settings: Any,
) -> Export:
    """Compute a figure of the sources, such as "thesis-4.3", or any view of the page with "explore".

    With `study`, the id is that of a figure in that file. Keywords change its settings, and `chart` picks one of its
    panels. The result has `rows`, `figure()` and `save(path)`.
    """
    exhibit = built_in().find(id) if study is None else named("figure", id, read_study(Path(study)).exhibits)
    view = exhibit.open(exhibit.resolve(settings))
    name = choose_panel(view, chart)
    return Export(exhibit, view, run_demand(view.demand, workers, cache, progress), name)
