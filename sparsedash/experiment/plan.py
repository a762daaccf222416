"""From keywords or flags to sweeps. A setting that is given as a list is swept, and two lists give every pair."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sparsedash.experiment.grids import few_values
from sparsedash.experiment.metrics.own import SQUARED_ERROR, as_metrics
from sparsedash.experiment.own_bound import as_bounds
from sparsedash.experiment.own_problem import ROW_NAMES, OwnProblem
from sparsedash.experiment.own_solver import OwnSolver, as_solvers
from sparsedash.experiment.own_sweep import COMMON, OwnSweep
from sparsedash.experiment.precision import with_trials
from sparsedash.experiment.settings import methods, parameters, resolve
from sparsedash.experiment.sweep import Sweep, moved
from sparsedash.method import Method
from sparsedash.model.matrices import MatrixSource
from sparsedash.params import SNR, Choice, Number, Parameter, Values, listed, parse_values, quote, split
from sparsedash.registry import named

_MOST_POINTS = 1000
_FIXED_BY_A = ("matrix", "condition", "matrices", "M_per_N")
_ON_OUR_PROBLEMS = ("penalty_db", "loss_db", "gain", "rare_failures", "matrix_number", "error", "energy")
"""Columns that rows have only on built-in problems. A user's metric may not take these names."""

Listed = list[tuple[str | None, Any]]
"""Methods as the user gives them: a label or None, and a key or a function."""


def _listed(raw: Any) -> Listed:
    if not isinstance(raw, Mapping):
        items = [] if raw is None else [raw] if callable(raw) else split(raw)
        return [item if isinstance(item, tuple) and len(item) == 2 else (None, item) for item in items]
    if not all(isinstance(label, str) and label.strip() for label in raw):
        raise ValueError("methods must have a name for each key or function")
    return list(raw.items())


def _chosen(asked: Listed) -> tuple[Method, ...]:
    own, known = iter(as_solvers(each for _, each in asked if callable(each))), methods()
    chosen: dict[str, Method] = {}
    for label, each in asked:
        method = next(own) if callable(each) else known[parameters()["methods"].parse([each])[0]]
        method = replace(method, alias=label, label=label) if label else method
        if chosen.setdefault(method.name, method).key != method.key:
            raise ValueError(f"two methods are called {quote(method.name)}")
    return tuple(chosen.values())


def on_own_matrix(given: Values, source: MatrixSource) -> dict[str, Any]:
    """One point. The matrix fixes N, M and the field."""
    fixed = {"N": source.N, "M": source.M, "field": "complex" if source.is_complex else "real"}
    for name, raw in given.items():
        if name in _FIXED_BY_A or (name in fixed and parameters()[name].parse(raw) != fixed[name]):
            raise ValueError(
                f"{name} does not apply with your own A, which is {source.M}×{source.N} and {fixed['field']}"
            )
        if name in ("sweep", "across") and raw in (*fixed, *_FIXED_BY_A):
            raise ValueError(f"{raw} cannot be swept with your own A")
    return with_trials(resolve({**given, "N": source.N, "M": source.M}) | fixed | {"A": source, "matrix": "own"})


def _axes(lists: Mapping[str, list[Any]], given: Values, known: Mapping[str, Parameter]) -> dict[str, str]:
    """`sweep` and `across`. Unless they are given, the longer list goes on the x axis."""
    for name, values in lists.items():
        if not 0 < len(values) <= _MOST_POINTS:
            raise ValueError(f"{name} needs 1 to {_MOST_POINTS} values, not {len(values)}")
    swept = sorted((name for name, values in lists.items() if len(values) > 1), key=lambda name: -len(lists[name]))
    if len(swept) > 2:
        raise ValueError(f"two settings can be swept at once, but {listed(swept)} are lists")
    if len(swept) == 2 and (pairs := len(lists[swept[0]]) * len(lists[swept[1]])) > _MOST_POINTS:
        raise ValueError(f"a sweep may have {_MOST_POINTS} points, but {' and '.join(swept)} make {pairs} pairs")
    axes = {role: known[role].parse(given[role]) for role in ("sweep", "across") if role in given}
    if len(swept) == 1 and swept[0] not in (axes.get("sweep", swept[0]), axes.get("across")):
        raise ValueError(f"sweep is {axes['sweep']}, but the list is given for {swept[0]}")
    free = [role for role in ("sweep", "across") if not axes.get(role)]
    if len(unplaced := [name for name in swept if name not in axes.values()]) > len(free):
        raise ValueError(f"sweep and across are {' and '.join(axes.values())}, but a list is given for {unplaced[-1]}")
    return axes | dict(zip(free, unplaced, strict=False))


def _along(given: Values, values: list[Any], point_at: Callable[[Values], Values]) -> Sweep:
    if len(values) > 1:
        axis = given["sweep"]
        points = {point[axis]: point for point in (point_at({**given, axis: value}) for value in values)}
        return Sweep([*points.values()][-1], tuple(points.values()))
    settings = point_at(given)
    return Sweep(settings, (settings,)) if "snr" in given and "sweep" not in given else Sweep.through(settings)


def _with_lists(given: Values, known: Mapping[str, Parameter]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The settings with their axes and the first value of each list, and the lists."""
    axis = known["sweep"]
    assert isinstance(axis, Choice)
    lists = {name: split(given[name]) for name in axis.options if name in given}
    return {**given, **_axes(lists, given, known)} | {name: values[0] for name, values in lists.items()}, lists


def _own_parameters(problem: OwnProblem, chosen: tuple[Method, ...]) -> dict[str, Parameter]:
    """The problem's settings, those of any sweep, and those that the chosen solvers read."""
    ours = parameters()
    known = {**problem.parameters, **{name: ours[name] for name in COMMON}}
    known |= {parameter.name: parameter for method in chosen for parameter in method.reads}
    numeric = {name: parameter.label for name, parameter in known.items() if isinstance(parameter, Number)}
    first = "snr" if "snr" in numeric else next(iter(numeric))
    sweep, across = ours["sweep"], ours["across"]
    assert isinstance(sweep, Choice)
    assert isinstance(across, Choice)
    return known | {
        "sweep": replace(sweep, default=first, options=numeric),
        "across": replace(across, options={"none": across.options["none"], **numeric}),
    }


def _on_own_problem(given: Values, chosen: tuple[Method, ...] | None, problem: OwnProblem) -> list[Sweep]:
    if not chosen:
        raise ValueError("your own problem needs methods")
    known = _own_parameters(problem, chosen)
    if foreign := [name for name in given if name not in known]:
        takes = ", ".join(problem.parameters) or "no settings"
        raise ValueError(f"{quote(foreign[0])} does not apply to your own problem, which takes {takes}")
    given, lists = _with_lists(given, known)
    usual = {name: parameter.default for name, parameter in (parameters() | known).items()}
    start: dict[str, Any] = usual | {"problem": problem, "support": "none", "methods": ()} | parse_values(given, known)
    axis, across = start["sweep"], start["across"]
    if across and (across == axis or len(lists.get(across, ())) < 2):
        raise ValueError(f"across must be another setting than {axis}, with a list of values")
    lists.setdefault(axis, list(SNR.grid) if axis == "snr" else [start[axis]])

    def values(name: str) -> list[Any]:
        return list(dict.fromkeys(map(known[name].parse, lists[name])))

    changes = [{across: value} for value in values(across)] if across else [{}]
    lines = [tuple(start | change | {axis: value} for value in values(axis)) for change in changes]
    return [OwnSweep(points[-1], points) for points in lines]


def _on_our_problems(given: Values, chosen: tuple[Method, ...] | None, source: MatrixSource | None) -> list[Sweep]:
    given, lists = _with_lists(given, parameters())

    def point_at(values: Values) -> Values:
        point = on_own_matrix(values, source) if source else resolve(values)
        return point | {"methods": ()} if chosen and "methods" not in given else point

    along, across = lists.get(given.get("sweep", ""), []), given.get("across")
    if not across:
        sweeps = [_along(given, along, point_at)]
    elif len(lists.get(across, ())) > 1:
        distinct = dict.fromkeys(map(parameters()[across].parse, lists[across]))
        sweeps = [_along(given | {across: value}, along, point_at) for value in distinct]
    else:
        sweeps = crossed(_along(given, along, point_at))
    return sweeps


def plan(raw: Values, source: MatrixSource | None = None) -> list[Sweep]:
    """One sweep, or one for each value of a second swept setting."""
    given = {name: value for name, value in raw.items() if value is not None}
    problem = OwnProblem.of(given.pop("problem")) if "problem" in given else None
    if problem and source:
        raise ValueError("A does not apply with your own problem, which makes its own")
    metrics, bounds = given.pop("metrics", {}), given.pop("bounds", {})
    own_metrics = as_metrics(metrics or SQUARED_ERROR, problem.parameters) if problem else as_metrics(metrics)
    is_own = problem or given.get("metric") in [metric.key for metric in own_metrics]
    shown = given.pop("metric", own_metrics[0].key) if is_own else None
    chosen = _chosen(asked) if (asked := _listed(given.get("methods"))) else None
    if chosen:
        del given["methods"]
        if keys := [method.key for method in chosen if not method.supplied_by_user]:
            given["methods"] = keys
    sweeps = _on_own_problem(given, chosen, problem) if problem else _on_our_problems(given, chosen, source)
    taken = {name for metric in sweeps[0].metrics for name in metric.columns} | {*sweeps[0].parameters, *ROW_NAMES}
    taken.update(() if problem else _ON_OUR_PROBLEMS)
    if clash := next((metric.key for metric in own_metrics if metric.key in taken), None):
        raise ValueError(f"a metric cannot be called {quote(clash)}, since rows already have that column")
    sweeps = [replace(sweep, chosen=chosen, own_metrics=own_metrics, shown=shown) for sweep in sweeps]
    first = sweeps[0]
    metric = named("metric", shown, first.chartable) if shown else first.metric
    own_bounds = as_bounds(bounds, metric, problem.parameters if problem else first.settings)
    if clash := next((method.name for method in first.methods if method.name in bounds), None):
        raise ValueError(f"two methods are called {quote(clash)}")
    for solver in first.solvers:
        if problem and isinstance(solver, OwnSolver):
            solver.function.asked(problem.parameters)
    return [replace(sweep, own_bounds=own_bounds) for sweep in sweeps]


def crossed(sweep: Sweep) -> list[Sweep]:
    """The sweep at a few values of the setting that `across` names, the present one among them."""
    if not (across := sweep.settings["across"]):
        return [sweep]

    def at(value: float) -> Sweep:
        points = [moved(point, across, value) for point in sweep.points]
        cursor = points[sweep.points.index(sweep.settings)]
        points = [point for point in points if point["L"] <= min(point["M"], point["N"])]
        return replace(sweep, settings=cursor if cursor in points or not points else points[-1], points=tuple(points))

    return [each for value in few_values(across, sweep.settings) if (each := at(value)).points]
