"""The sentences around the charts, worded from the numbers."""

from collections.abc import Collection
from itertools import groupby

from sparsedash.bounds.base import Bound
from sparsedash.charts.text import SYMBOLS, db, in_sentence, listed, plural, position, with_minus
from sparsedash.experiment.results import COLLAPSED_SHARE, Results, Row, has_collapsed
from sparsedash.experiment.sweep import Sweep
from sparsedash.params import spell
from sparsedash.solvers.base import Solver

_MOST_RANGES = 3
"""With more solvers' ranges than this, a remark gives one range for all of them."""


def _gap(difference: float, name: str) -> str:
    if abs(difference) < 0.05:
        return f"level with the {name}"
    return f"{db(abs(difference))} dB {'above' if difference > 0 else 'below'} the {name}"


def _versus(row: Row, rival: Row, name: str) -> str:
    difference = row["mse_db"] - rival["mse_db"]
    better, worse = (rival, row) if difference > 0 else (row, rival)
    if None not in (better["ci_high_db"], worse["ci_low_db"]) and better["ci_high_db"] >= worse["ci_low_db"]:
        return f"too close to {name} to call"
    return f"{db(abs(difference))} dB {'behind' if difference > 0 else 'ahead of'} {name}"


def _clause(results: Results, solver: Solver, row: Row, comparisons: list[str], beside_penalties: bool) -> str:
    name, bound = solver.label_at(results.sweep.settings), results.sweep.own_bound(solver, results.cursor)
    subject = name + "," * ("," in name)
    if has_collapsed(row):
        return (
            f"{subject} has collapsed towards zero, with under {COLLAPSED_SHARE:.0%} of the true"
            f" {SYMBOLS[row['target']]} in {row['collapsed']:,} of {plural(row['trials'], 'trial')}"
        )
    shown = row["penalty_db"] is not None and (beside_penalties or bound in results.sweep.methods)
    own = [_gap(row["penalty_db"], in_sentence(bound.label))] if shown else []
    if own and row["penalty_db"] < 0 and row.get("collapsed"):
        own[0] += f" (it collapses towards zero in {row['collapsed']:,} of {plural(row['trials'], 'trial')})"
    facts = [*own, *comparisons] or [f"at {db(row['mse_db'])} dB"]
    return f"{subject} is {' and '.join(facts)}"


def finding(results: Results, beside_penalties: bool = True) -> str | None:
    """Two solvers at the cursor, of different priors if possible; before they report, the bounds.

    Without a chart of penalties beside it, it names only the bounds that are drawn.
    """
    sweep, cursor = results.sweep, results.cursor
    noise = "snr" if sweep.settings["noise_var"] is None else "noise_var"
    axes = dict.fromkeys([noise if sweep.axis == "snr" else sweep.axis, noise])
    where = " and ".join(position(sweep.settings, axis) for axis in axes)
    rows = {s: row for s in sweep.solvers if (row := results.series[s.name].get(cursor, {})).get("trials")}
    if rows:
        first, *others = rows
        genie = results.bound_db("genie", cursor)
        above_genie = [] if genie is None else [_gap(rows[first]["mse_db"] - genie, "genie")]
        clauses = [_clause(results, first, rows[first], above_genie, beside_penalties)]
        for second in sorted(others, key=lambda solver: solver.bound == first.bound)[:1]:
            versus = [] if has_collapsed(rows[first]) else [_versus(rows[second], rows[first], first.label)]
            clauses.append(_clause(results, second, rows[second], versus, beside_penalties))
        return f"At {where}, {'; '.join(clauses)}."
    levels = [
        f"the {in_sentence(method.label)} is at {db(value)} dB"
        for method in sweep.methods
        if isinstance(method, Bound) and (value := results.bound_db(method.key, cursor)) is not None
    ]
    return f"At {where}, {', '.join(levels[:3])}." if levels else None


def evidence(results: Results, *others: Results) -> str:
    """The trials, the seed and the runs that went wrong."""
    settings = results.sweep.settings
    rows = [row for each in (results, *others) for row in each.rows if "trials" in row]
    model = results.sweep.model.describe(settings)
    if not rows:
        return f"Seed {settings['seed']}. {model}"
    fewest, failed = min(row["trials"] for row in rows), sum(row["failed"] for row in rows)
    asked = [point["trials"] for point in results.sweep.points]
    so_far = "" if fewest == max(asked) else f"{fewest:,} {'of' if min(asked) == max(asked) else 'to'} "
    trials = so_far + plural(max(asked), "trial")
    runs = f"{failed:,} of {sum(row['trials'] for row in rows):,} runs failed"
    if failed:
        runs += " (hollow markers; scored as an estimate of zero)"
    if unsettled := sum(row["unsettled"] for row in rows):
        runs += f", {unsettled:,} hit the iteration limit"
    return f"{trials} per point, seed {settings['seed']}; {runs}. Bands are 95% intervals. {model}"


def _extent(sweep: Sweep, numbers: Collection[int]) -> str:
    """Where these points lie, as in "from −10 to 0 dB SNR and at 40 dB SNR"."""
    before, after = ("", " dB SNR") if sweep.axis == "snr" else (f"{SYMBOLS.get(sweep.axis, sweep.axis)} = ", "")
    order = sorted((point[sweep.axis], number in numbers) for number, point in enumerate(sweep.points))
    runs = [[with_minus(spell(value)) for value, _ in run] for among, run in groupby(order, lambda p: p[1]) if among]
    return listed(
        [
            f"at {before}{run[0]}{after}" if len(run) == 1 else f"from {before}{run[0]} to {run[-1]}{after}"
            for run in runs
        ]
    )


def _under(results: Results, bound: Bound) -> list[str]:
    """Solvers whose whole interval is under a bound, and where. A collapse has a note of its own."""
    sweep = results.sweep
    places = {
        solver.label: frozenset(
            number
            for number, row in results.series[solver.name].items()
            if row.get("ci_high_db") is not None
            and (level := results.bound_db(bound.key, number)) is not None
            and row["ci_high_db"] < level
            and not has_collapsed(row)
        )
        for solver in sweep.solvers
    }
    groups = {at: [name for name in places if places[name] == at] for at in places.values() if at}
    if not groups:
        return []
    where = [(names, _extent(sweep, at)) for at, names in groups.items()]
    if len(groups) > _MOST_RANGES:
        anywhere = _extent(sweep, frozenset().union(*groups))
        where = [([name for name in places if places[name]], f"{anywhere}, though not each at every point")]
    (names, first), *others = where
    clauses = [f"{listed(names)} {'goes' if len(names) == 1 else 'go'} under the {in_sentence(bound.label)} {first}"]
    clauses += [f"{listed(more)} {there}" for more, there in others]
    return [f"{'; '.join(clauses)}. That can happen: {bound.caveat}."]


def _collapses(results: Results) -> list[str]:
    places = {
        solver.label: [number for number, row in results.series[solver.name].items() if has_collapsed(row)]
        for solver in results.sweep.solvers
    }
    clauses = [f"for {name} {_extent(results.sweep, numbers)}" for name, numbers in places.items() if numbers]
    if not clauses:
        return []
    return [
        f"The estimate of {SYMBOLS[results.sweep.settings['target']]} collapses towards zero {'; '.join(clauses)}."
        " The error there is about that of answering zero, which no bound for unbiased estimators limits."
    ]


def remarks(results: Results) -> list[str]:
    """Why a method is missing, where an estimate collapses, and why a curve lies under its bound."""
    sweep, notes = results.sweep, []
    if sweep.axis == "snr" and sweep.settings["noise_var"] is not None:
        notes.append("ξ is fixed, so the SNR setting has no effect. Clear “Fixed ξ” to use it.")
    for method in sweep.methods:
        missing = [row["note"] for row in results.series[method.name].values() if "note" in row]
        if missing:
            share = "" if len(missing) == len(sweep.points) else f" at {plural(len(missing), 'point')}"
            notes.append(f"{method.label} is not shown{share}: {missing[0]}.")
    bounds = [method for method in sweep.methods if isinstance(method, Bound) and method.caveat]
    return [*notes, *_collapses(results), *(note for bound in bounds for note in _under(results, bound))]
