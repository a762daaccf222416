"""`sweep` and `figure`, the parts of the Python interface that run simulations."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparsedash.compute.batch import run_demand
from sparsedash.experiment.own_matrix import own_matrix
from sparsedash.experiment.plan import plan
from sparsedash.experiment.task import merged
from sparsedash.registry import named
from sparsedash.study.sweep_result import SweepResult

if TYPE_CHECKING:
    from sparsedash.study.export import Export


def sweep(
    *, A: Any = None, workers: int | None = None, cache: bool = True, progress: bool = False, **settings: Any
) -> SweepResult:
    """Run solvers and bounds on simulated problems, at every value of the settings that are given as lists.

    Parameters
    ----------
    A : array_like, shape (M, N), optional
        Your own matrix. Its columns are scaled to norm 1, and it fixes N, M and the field.
    workers : int, optional
        The number of processes. By default every core is used, but a sweep with a function of yours runs in the
        calling process.
    cache : bool, default True
        Whether to read and write the disk cache.
    progress : bool, default False
        Whether to show a progress bar on a terminal.
    **settings
        Those of `sparsedash sweep --help`, such as `N`, `M`, `L`, `snr`, `trials` and `seed`. A numeric setting that
        is a list is swept, and two lists give every pair. With no list, `snr=20` is one point, and leaving `snr` out
        sweeps it from −10 to 40 dB. Four settings take your own code:

        - `methods`: a list of keys and of functions (A, y, noise_var) that return x, or a dict of them by label.
        - `metrics`: a dict of functions (x, estimate) that return a number, by name.
        - `problem`: a function (rng, settings...) that returns A, y, the noise variance and the truth.
        - `bounds`: a dict of functions that bound the main chart's metric, by label.

    Returns
    -------
    SweepResult
        It has `rows`, `trials`, `settings`, `figure()` and `save(path)`.

    Raises
    ------
    ValueError
        If a setting is unknown or bad.
    RuntimeError
        If a function of yours fails.

    References
    ----------
    docs/experiments.md describes your own functions, docs/reference.md every setting and column, and
    docs/methods.md the solvers, the bounds and the intervals.

    Examples
    --------
    >>> import sparsedash
    >>> result = sparsedash.sweep(snr=[0, 20], methods=["omp", "genie"], trials=10)
    >>> [(row["method"], row["snr_db"]) for row in result.rows]
    [('omp', 0.0), ('omp', 20.0), ('genie', 0.0), ('genie', 20.0)]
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
) -> "Export":  # noqa: UP037  (for `inspect.signature`)
    """Compute one figure of the thesis, of the slides or of your own study.

    Parameters
    ----------
    id : str
        An id from `sparsedash figure --list`, such as "thesis-4.3", or "explore" for any view of the Explore page.
    study : path, optional
        A study file. `id` then names one of its figures.
    chart : str, optional
        Which of the figure's panels to give, such as "penalty". By default, the main one.
    workers : int, optional
        The number of processes. By default every core is used.
    cache : bool, default True
        Whether to read and write the disk cache.
    progress : bool, default False
        Whether to show a progress bar on a terminal.
    **settings
        Changes to the figure's own settings, such as `trials=10`.

    Returns
    -------
    Export
        It has the numbers in `rows`, a Plotly figure from `figure()`, and `save(path)`.

    Raises
    ------
    ValueError
        If the id, the chart or a setting is unknown or bad.

    References
    ----------
    A. Alhowaish, "Bayesian Framework for Sparse Vector Recovery and Parameter Bounds with Application to Compressive
    Sensing", MS thesis, Arizona State University, 2019.

    R. Prasad, "Cramér Rao-Type Bounds for Sparse Bayesian Learning", slides, 2012.
    """
    # Here, so that `sweep` loads no studies or charts.
    from sparsedash.study.built_in import built_in
    from sparsedash.study.export import Export, choose_panel
    from sparsedash.study.files.reading import read_study

    exhibit = built_in().find(id) if study is None else named("figure", id, read_study(Path(study)).exhibits)
    view = exhibit.open(exhibit.resolve(settings))
    name = choose_panel(view, chart)
    return Export(exhibit, view, run_demand(view.demand, workers, cache, progress), name)
