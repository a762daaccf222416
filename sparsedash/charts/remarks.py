"""The remarks under the main chart: what is missing from it, and what in it needs explaining."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from sparsedash.bounds.base import Bound
from sparsedash.charts.bracket import Bracket, Score
from sparsedash.charts.curves import charted, metric_name, own_bounds, shows_bounds, shows_mean_error
from sparsedash.charts.family import tag_of
from sparsedash.charts.readings import Reading, is_clear, was_run
from sparsedash.charts.text import SYMBOLS, in_sentence, own_unit, plural, position, setting_is, with_minus
from sparsedash.experiment.metrics.error import MEDIAN
from sparsedash.experiment.results import Results, has_collapsed
from sparsedash.params import listed, spell
from sparsedash.solvers.base import Solver

_MOST_RANGES = 3
"""With more solvers' ranges than this, a remark gives one range for all of them."""

Test = Callable[[Results, int, Solver], bool]
"""Whether something is true of a solver that has results at that point number."""


def _extent(axis: str, grid: Collection[float], among: Collection[float], unit: str = "") -> str:
    """Where these values lie, as in "from −10 to 0 dB SNR and at 40 dB SNR"."""
    grouped = groupby(sorted(grid), among.__contains__)
    runs = [[with_minus(spell(value)) + unit for value in run] for inside, run in grouped if inside]
    return listed(
        [
            f"at {setting_is(axis, run[0])}" if len(run) == 1 else f"from {setting_is(axis, f'{run[0]} to {run[-1]}')}"
            for run in runs
        ]
    )


def _places(family: Sequence[Results], test: Test) -> list[tuple[list[str], str]]:
    """The solvers that pass the test somewhere, grouped by where."""
    axis = family[0].sweep.axis
    grid = {point[axis] for each in family for point in each.sweep.points}
    unit = own_unit(family[0].sweep.settings, axis)
    groups: dict[frozenset[float], list[str]] = {}
    solvers = []
    for solver in family[0].sweep.solvers:
        found = [
            frozenset(
                each.sweep.points[number][axis]
                for number, row in each.series[solver.name].items()
                if was_run(row) and test(each, number, solver)
            )
            for each in family
        ]
        names = [solver.label] if len(set(found)) == 1 else [f"{solver.label} ({tag_of(e.sweep)})" for e in family]
        for name, at in zip(names, found, strict=False):
            if at:
                groups.setdefault(at, []).append(name)
        solvers += [solver.label] * any(found)
    if len(groups) > _MOST_RANGES:
        return [(solvers, f"{_extent(axis, grid, frozenset().union(*groups), unit)}, though not each at every point")]
    return [(names, _extent(axis, grid, at, unit)) for at, names in groups.items()]


def _for_each(places: Sequence[tuple[list[str], str]]) -> str:
    return "; ".join(f"for {listed(names)} {where}" for names, where in places)


def _under(family: Sequence[Results], bound: Bound) -> list[str]:
    """Solvers whose whole band is under a bound's, and where. A collapse has a note of its own."""

    def is_under(results: Results, number: int, solver: Solver) -> bool:
        row, level = results.series[solver.name][number], results.series[bound.name].get(number, {})
        if None in (level.get(metric.columns[0]), row.get(metric.columns[0])) or has_collapsed(row):
            return False
        return Reading.of(row, metric).high < Reading.of(level, metric).low

    metric, why = family[0].sweep.metric, f" That can happen: {bound.caveat}." if bound.caveat else ""
    places = _places(family, is_under)
    return [f"{_go_under(places, bound)}.{why}"] if places else []


def _go_under(places: Sequence[tuple[list[str], str]], bound: Bound) -> str:
    (names, first), *others = places
    name = f"“{bound.label}”" if bound.supplied_by_user else f"the {in_sentence(bound.label)}"
    clauses = [f"{listed(names)} {'goes' if len(names) == 1 else 'go'} under {name} {first}"]
    clauses += [f"{listed(more)} {there}" for more, there in others]
    return "; ".join(clauses)


def _under_the_limit(family: Sequence[Results]) -> list[str]:
    """Where solvers that are told the support beat the Bayes limit. Any other beats it only by chance."""
    if not (limit := family[0].sweep.limit):
        return []

    def is_under(results: Results, number: int, solver: Solver) -> bool:
        score, level = Score(results, solver, number), Score(results, limit, number)
        if not (score.is_told and score.is_known and level.is_known and score.reading.value < level.reading.value):
            return False
        return is_clear(score - level)

    places = _places(family, is_under)
    return [f"{_go_under(places, limit)}, as only a solver that is told the support can."] if places else []


def _open_bracket(family: Sequence[Results]) -> list[str]:
    """Where the best possible is known only as a range, and why, for the first sweep that has such a place."""
    axis = family[0].sweep.axis
    for results in family:
        points = results.sweep.points
        brackets = {n: each for n in range(len(points)) if (each := Bracket.at(results, n)) and each.is_open}
        if brackets:
            shown = brackets.get(results.cursor) or next(iter(brackets.values()))
            grid, tag = [point[axis] for point in points], f" ({tag_of(results.sweep)})" if len(family) > 1 else ""
            where, best = _extent(axis, grid, [grid[number] for number in brackets]), shown.blind[0].method.label
            at = f". At {position(points[shown.limit.number], axis)} it runs" if len(brackets) > 1 else ","
            return [
                f"The best possible is known only as a range {where}{tag}{at} from the Bayes limit up to the MSE of"
                f" {best}: {shown.why_open}."
            ]
    return []


def _collapses(family: Sequence[Results]) -> list[str]:
    if not (places := _places(family, lambda each, n, solver: has_collapsed(each.series[solver.name][n]))):
        return []
    return [
        f"The estimate of {SYMBOLS[family[0].sweep.target]} collapses towards zero {_for_each(places)}."
        " The error there is about that of answering zero, which no bound for unbiased estimators limits."
    ]


def _rare_failures(family: Sequence[Results]) -> list[str]:
    if not shows_mean_error(family[0].sweep):
        return []
    places = _places(family, lambda each, n, solver: each.series[solver.name][n]["rare_failures"])
    why = "failures too rare for these trials to show could carry the mean, though not the median"
    return [f"The band is wide {_for_each(places)}: {why}."] if places else []


def _missing(family: Sequence[Results]) -> list[str]:
    """One remark, in which methods that are missing for one reason share a sentence."""
    sweep, groups = family[0].sweep, dict[tuple[str, str], list[str]]()
    metrics, points = [*filter(None, (sweep.metric, sweep.metric.against))], sum(len(e.sweep.points) for e in family)
    for method in charted(sweep):
        rows = [row for each in family for row in each.series[method.name].values()]
        reasons = [row["note"] for row in rows if "note" in row and row.get("mse_db") is None]
        unscored = [m for row in rows if was_run(row) for m in metrics if row.get(m.columns[0]) is None]
        reasons += [f"it has no {metric_name(metric)}" for metric in unscored]
        if reasons:
            share = "" if len(reasons) >= points else f" at {plural(len(reasons), 'point')}"
            groups.setdefault((share, reasons[0]), []).append(method.label)
    notes = []
    for (share, reason), names in groups.items():
        shared = f"each {reason.removeprefix('it ')}" if reason.startswith("it ") else reason
        verb, why = ("is", reason) if len(names) == 1 else ("are", shared)
        notes.append(f"{listed(names)} {verb} not shown{share}: {why}.")
    return [" ".join(notes)] if notes else []


def remarks(*family: Results) -> list[str]:
    """The remarks on one sweep, or on several that differ in a second setting."""
    sweep, notes = family[0].sweep, []
    if sweep.axis == "snr" and sweep.settings["noise_var"] is not None:
        notes.append("ξ is fixed, so the SNR setting has no effect. Clear “Fixed ξ” to use it.")
    bounds = [method for method in sweep.methods if isinstance(method, Bound) and not method.supplied_by_user]
    if bounds and not (shows_bounds(sweep) or sweep.problem):
        notes.append("Bounds are on the mean error, so only the MSE chart has them.")
    notes += [*_rare_failures(family), *_missing(family), *_collapses(family)]
    notes += [*_open_bracket(family), *_under_the_limit(family)] if shows_bounds(sweep) else []
    passable = [*(bound for bound in bounds if bound.caveat and shows_bounds(sweep)), *own_bounds(sweep)]
    return notes + [note for bound in passable for note in _under(family, bound)]


def offers(*family: Results) -> dict[str, str]:
    """What the remarks suggest: label and query."""
    return {"Show the median": f"metric={MEDIAN.key}"} if _rare_failures(family) else {}
